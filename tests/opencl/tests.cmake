find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  hwscope_test_executable(opencl/known_work.c target)
  # It has no sanitizer, which would report the driver's own leaks and races.
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
  target_link_libraries(${target} PRIVATE OpenCL::OpenCL)
endif()
