file(GLOB gpu_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c ${CMAKE_CURRENT_LIST_DIR}/gauges/*.c
  ${CMAKE_CURRENT_LIST_DIR}/mali/*.c ${CMAKE_CURRENT_LIST_DIR}/mali/catalog/*.c)
target_sources(libhwscope PRIVATE ${gpu_sources})
include(${CMAKE_CURRENT_LIST_DIR}/mali/catalog/tables.cmake)

if(HWSCOPE_SIM)
  file(GLOB sim_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/mali/sim/*.c)
  target_sources(libhwscope PRIVATE ${sim_sources})
endif()
