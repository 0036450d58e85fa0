# libhwscope-opencl.so, which needs only OpenCL's headers. It goes beside the hwscope program.
find_path(HWSCOPE_OPENCL_HEADERS CL/cl_layer.h DOC "The folder that holds Khronos' CL/ headers")
if(NOT HWSCOPE_OPENCL_HEADERS)
  message(STATUS "No CL/cl_layer.h (Debian: opencl-c-headers), so the OpenCL tracer is left out")
  return()
endif()

add_library(hwscope-opencl MODULE dispatch.c kernels.c memory.c objects.c queues.c ../annotate/writer.c)
set_target_properties(hwscope-opencl PROPERTIES
  C_STANDARD 11 C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(hwscope-opencl PRIVATE .. ../include)
target_include_directories(hwscope-opencl SYSTEM PRIVATE ${HWSCOPE_OPENCL_HEADERS})
target_link_libraries(hwscope-opencl PRIVATE ${CMAKE_DL_LIBS})
hwscope_warnings(hwscope-opencl)
# It is loaded into programs that have no sanitizer's runtime.
target_compile_options(hwscope-opencl PRIVATE -fno-sanitize=all)
# -Bsymbolic: the layer's table must hold the tracer's functions, and not the loader's of the same names.
# nodelete: the driver may call back after the loader has closed its layers.
target_link_options(hwscope-opencl PRIVATE -fno-sanitize=all -pthread -Wl,-Bsymbolic -Wl,-z,nodelete)
install(TARGETS hwscope-opencl LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
