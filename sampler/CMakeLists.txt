# libhwscope. This folder builds alone, and can be another project's subdirectory.
cmake_minimum_required(VERSION 3.18)
if(NOT PROJECT_NAME STREQUAL "hwscope")
  project(hwscope VERSION 0.2.0 LANGUAGES C)
  if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE MinSizeRel CACHE STRING "" FORCE)
  endif()
  add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
  add_compile_options(-ffunction-sections -fdata-sections)
  function(hwscope_warnings target)
  endfunction()
endif()
include(GNUInstallDirs)

option(HWSCOPE_CPU "CPU counters through perf events" ON)
option(HWSCOPE_GPU "GPU clock, load and memory, and Mali's counters" ON)
option(HWSCOPE_SYSTEM "Utilisation, memory, clocks, heat, power and processes" ON)
option(HWSCOPE_ANDROID "Frames, heat and CPU counters through Android's tools" ON)
option(HWSCOPE_ANNOTATE "A program's own spans, markers and counters, and OpenCL kernels" ON)
option(HWSCOPE_NAMES "Descriptions of counters, and the names of Arm's CPU events and cores" ON)
option(HWSCOPE_SIM "The simulated Mali driver" ${HWSCOPE_PROGRAM})
option(HWSCOPE_ADRENO "Adreno's counters" ${HWSCOPE_PROGRAM})
option(HWSCOPE_V3D "The counters of the Raspberry Pi's GPU" ${HWSCOPE_PROGRAM})
option(HWSCOPE_STACKS "Call stacks, as raw samples" ${HWSCOPE_PROGRAM})
option(HWSCOPE_SCHED "Threads' states, and who else had the CPUs" ${HWSCOPE_PROGRAM})
option(HWSCOPE_EXAMPLES "Build the examples" ${HWSCOPE_TESTS})

if(HWSCOPE_SIM AND NOT HWSCOPE_GPU)
  message(FATAL_ERROR "HWSCOPE_SIM needs HWSCOPE_GPU. Turn both on or both off.")
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.c os/*.c proc/*.c perf/*.c frames/*.c)
if(NOT HWSCOPE_ANDROID AND NOT HWSCOPE_ANNOTATE)
  list(FILTER core_sources EXCLUDE REGEX "/frames/[^/]*$")
endif()
# Every part but the GPU's measures processes.
if(NOT (HWSCOPE_CPU OR HWSCOPE_SYSTEM OR HWSCOPE_ANDROID OR HWSCOPE_ANNOTATE OR HWSCOPE_STACKS OR HWSCOPE_SCHED))
  list(FILTER core_sources EXCLUDE REGEX "/(perf|proc/target|proc/schedule)/[^/]*$|/(proc/cgroup|os/keeper)\\.c$")
endif()
add_library(libhwscope ${core_sources})
add_library(hwscope::hwscope ALIAS libhwscope)
set_target_properties(libhwscope PROPERTIES
  OUTPUT_NAME hwscope EXPORT_NAME hwscope C_STANDARD 99 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(libhwscope
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_options(libhwscope PUBLIC -pthread)
# Built for size, it goes without unwind tables, which are an eighth of it: no exception may cross it anyway.
target_compile_options(libhwscope PRIVATE
  "$<$<CONFIG:MinSizeRel>:-fno-asynchronous-unwind-tables;-fno-unwind-tables>")
target_link_options(libhwscope PRIVATE -Wl,--gc-sections -Wl,-Bsymbolic)
hwscope_warnings(libhwscope)

# Each part adds its sources to libhwscope, and its row to core/registry.c through HWS_WITH_<PART>.
foreach(part cpu gpu system android annotate stacks sched names)
  string(TOUPPER ${part} PART)
  if(HWSCOPE_${PART})
    target_compile_definitions(libhwscope PRIVATE HWS_WITH_${PART})
    include(${part}/part.cmake)
  endif()
endforeach()

if(HWSCOPE_EXAMPLES)
  add_subdirectory(examples)
endif()
if(NOT HWSCOPE_STATIC)
  include(cmake/Install.cmake)
endif()
