cmake_minimum_required(VERSION 3.18)

# Before project(), so that a machine with no compiler gets this message too.
if(NOT CMAKE_TOOLCHAIN_FILE AND NOT CMAKE_SYSTEM_NAME AND NOT CMAKE_HOST_SYSTEM_NAME MATCHES "Linux|Android"
   OR CMAKE_SYSTEM_NAME AND NOT CMAKE_SYSTEM_NAME MATCHES "Linux|Android")
  message(FATAL_ERROR "hwscope's target is Linux or Android: it reads their kernel's counters. "
                      "Build on Linux (WSL will do), or pass the Android NDK's toolchain file.")
endif()

project(hwscope VERSION 0.2.0 LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
if(is_top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ${is_top_level})

include(CMakeDependentOption)
option(HWSCOPE_PROGRAM "Build the hwscope program, and not only the library" ${is_top_level})
cmake_dependent_option(HWSCOPE_STATIC "Build one static binary, from the dependencies' sources" OFF
  HWSCOPE_PROGRAM OFF)
cmake_dependent_option(HWSCOPE_TESTS "Build the tests" ON
  "HWSCOPE_PROGRAM;NOT CMAKE_CROSSCOMPILING;NOT HWSCOPE_STATIC" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/deploy/cmake")
include(CompilerOptions)

add_subdirectory(sampler)
if(HWSCOPE_PROGRAM)
  if(HWSCOPE_STATIC)
    include(StaticDependencies)
  else()
    include(SystemDependencies)
  endif()
  add_subdirectory(storage)
  add_subdirectory(server)
  include(Package)
endif()
if(HWSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
