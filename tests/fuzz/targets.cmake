# With libFuzzer each target is a test. Other builds only compile them, so that they keep up with the code.
file(GLOB fuzzers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS fuzz/*.c)
if(NOT HWSCOPE_SANITIZE MATCHES fuzzer)
  add_library(fuzz_targets OBJECT ${fuzzers})
  target_link_libraries(fuzz_targets PRIVATE test_support)
  hwscope_warnings(fuzz_targets)
  return()
endif()

foreach(source ${fuzzers})
  hwscope_test_executable(${source} target)
  target_link_libraries(${target} PRIVATE test_support -fsanitize=fuzzer)
  get_filename_component(name ${source} NAME_WE)
  set(corpus ${CMAKE_CURRENT_BINARY_DIR}/fuzz/corpus/${name})
  file(MAKE_DIRECTORY ${corpus})
  file(GLOB seeds ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds/${name})
  add_test(NAME ${target} COMMAND sh -c "exec \"$@\" -max_total_time=\${FUZZ_SECONDS:-5}" -
    $<TARGET_FILE:${target}> -seed=1 -timeout=60 -verbosity=0 ${corpus} ${seeds})
endforeach()
