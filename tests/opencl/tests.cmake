# The traced program. It has no sanitizer, since the tracer is preloaded ahead of one.
find_package(OpenCL QUIET)
if(OpenCL_FOUND AND TARGET hwscope-opencl)
  hwscope_test_executable(opencl/known_work.c target)
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
  target_link_libraries(${target} PRIVATE OpenCL::OpenCL)
  add_dependencies(${target} hwscope-opencl)
endif()
