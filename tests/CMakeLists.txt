# Tests are found by name, so a new file needs no line here:
#   */*_test.c          a Check suite                   api/*.test.mjs      the real binary, through node:test
#   */*_conformance.c   the same, on reference data     web/*.test.mjs      the pages' logic
#   programs/*.c        a program that tests run        browser/*.test.mjs  the pages in Chromium
#   bench/*.c           a benchmark                     */tests.cmake       anything else
#   fuzz/*.c            a libFuzzer target, with its seeds in fuzz/seeds/NAME
find_package(PkgConfig REQUIRED)
pkg_check_modules(check IMPORTED_TARGET check)
if(NOT check_FOUND)
  message(FATAL_ERROR "Check is missing. Install the package check, or pass -DHWSCOPE_TESTS=OFF.")
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC EXCLUDE_FROM_ALL ${support_sources})
target_include_directories(test_support PUBLIC
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/sampler ${PROJECT_BINARY_DIR}/sampler ${PROJECT_SOURCE_DIR}/storage)
target_compile_definitions(test_support PUBLIC
  HWSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" HWSCOPE_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC hwscope_server PkgConfig::check)
hwscope_warnings(test_support)

# Builds FOLDER/NAME.c as tests/FOLDER/NAME in the build folder, and gives its target's name.
function(hwscope_test_executable source target_variable)
  string(REGEX REPLACE "\\.c$" "" path ${source})
  string(REPLACE "/" "." target ${path})
  get_filename_component(folder ${path} DIRECTORY)
  get_filename_component(name ${path} NAME)
  add_executable(${target} ${source})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  hwscope_warnings(${target})
  set(${target_variable} ${target} PARENT_SCOPE)
endfunction()

include(fuzz/targets.cmake)
if(HWSCOPE_SANITIZE MATCHES fuzzer)
  return()
endif()

file(GLOB_RECURSE suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.c *_conformance.c)
foreach(source ${suites})
  hwscope_test_executable(${source} target)
  target_link_libraries(${target} PRIVATE test_support)
  add_test(NAME ${target} COMMAND ${target})
  string(REGEX REPLACE ".*_test$" "unit" label ${target})
  string(REGEX REPLACE ".*_conformance$" "conformance" label ${label})
  set_tests_properties(${target} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()

file(GLOB programs RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS programs/*.c)
foreach(source ${programs})
  hwscope_test_executable(${source} target)
  target_link_libraries(${target} PRIVATE libhwscope)
endforeach()

file(GLOB benchmarks RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS bench/*.c)
foreach(source ${benchmarks})
  hwscope_test_executable(${source} target)
  target_link_libraries(${target} PRIVATE test_support)
endforeach()

# Tests compile these themselves, in several ways. This only tells clang-tidy how.
file(GLOB compiled_by_tests CONFIGURE_DEPENDS inject/*.c profile/*.c)
add_library(compiled_by_tests OBJECT EXCLUDE_FROM_ALL ${compiled_by_tests})
target_link_libraries(compiled_by_tests PRIVATE test_support)

file(GLOB scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*.test.mjs)
foreach(script ${scripts})
  string(REGEX REPLACE "^(.*)/(.*)\\.test\\.mjs$" "\\1.\\2" name ${script})
  get_filename_component(label ${script} DIRECTORY)
  add_test(NAME ${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES
    LABELS ${label} ENVIRONMENT HWSCOPE_BUILD=${PROJECT_BINARY_DIR} SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()

file(GLOB extras CONFIGURE_DEPENDS */tests.cmake)
foreach(extra ${extras})
  include(${extra})
endforeach()
