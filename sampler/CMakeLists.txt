option(HWSCOPE_CPU "CPU counters through perf events" ON)
option(HWSCOPE_GPU "Mali GPU counters" ON)
option(HWSCOPE_SYSTEM "Utilisation, memory, clocks, heat, power and processes" ON)
option(HWSCOPE_ANDROID "Frames, heat and CPU counters through Android's tools" ON)
option(HWSCOPE_ANNOTATE "A program's own spans, markers and counters, and OpenCL kernels" ON)
option(HWSCOPE_NAMES "Descriptions of counters, and the names of Arm's CPU events and cores" ON)
option(HWSCOPE_SIM "The simulated Mali driver" ${HWSCOPE_PROGRAM})

file(GLOB core_sources CONFIGURE_DEPENDS core/*.c os/*.c)
add_library(libhwscope ${core_sources})
add_library(hwscope::hwscope ALIAS libhwscope)
set_target_properties(libhwscope PROPERTIES
  OUTPUT_NAME hwscope EXPORT_NAME hwscope C_STANDARD 99 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON)
target_include_directories(libhwscope
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_options(libhwscope PUBLIC -pthread)
hwscope_warnings(libhwscope)

# Each part adds its sources to libhwscope, and its row to core/registry.c through HWS_WITH_<PART>.
foreach(part cpu gpu system android annotate names sim)
  string(TOUPPER ${part} PART)
  if(HWSCOPE_${PART} AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/part.cmake)
    target_compile_definitions(libhwscope PRIVATE HWS_WITH_${PART})
    include(${part}/part.cmake)
  endif()
endforeach()
