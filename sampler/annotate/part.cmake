file(GLOB annotate_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(libhwscope PRIVATE ${annotate_sources})

# The shim makes its own system calls, so it exists for these architectures alone.
include(CheckSymbolExists)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
check_symbol_exists(__aarch64__ "" HWSCOPE_IS_ARM64)
check_symbol_exists(__arm__ "" HWSCOPE_IS_ARM)
check_symbol_exists(__x86_64__ "" HWSCOPE_IS_X86_64)
unset(CMAKE_TRY_COMPILE_TARGET_TYPE)
if(HWSCOPE_IS_ARM64 OR HWSCOPE_IS_ARM OR HWSCOPE_IS_X86_64)
  include(${CMAKE_CURRENT_LIST_DIR}/../inject/shim.cmake)
  set(shim_file ${CMAKE_CURRENT_BINARY_DIR}/inject/libhwscope-shim.so)
  add_dependencies(libhwscope hwscope-shim)
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/injection.c PROPERTIES
    COMPILE_DEFINITIONS HWS_SHIM_FILE="${shim_file}" OBJECT_DEPENDS ${shim_file})
endif()
