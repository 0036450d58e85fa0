# Part of hwscope's build with -DHWSCOPE_EXAMPLES=ON, and also a project of its own over an installed library.
cmake_minimum_required(VERSION 3.18)
if(NOT TARGET hwscope::hwscope)
  project(hwscope_examples C)
  find_package(hwscope 0.1 REQUIRED)
endif()

foreach(example annotate describe_device list_counters measure_code sample_gpu)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE hwscope::hwscope)
endforeach()
