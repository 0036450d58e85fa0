file(GLOB gpu_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c ${CMAKE_CURRENT_LIST_DIR}/gauges/*.c
  ${CMAKE_CURRENT_LIST_DIR}/mali/*.c ${CMAKE_CURRENT_LIST_DIR}/mali/catalog/*.c)
target_sources(libhwscope PRIVATE ${gpu_sources})
include(${CMAKE_CURRENT_LIST_DIR}/mali/catalog/tables.cmake)

if(HWSCOPE_SIM)
  file(GLOB sim_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/mali/sim/*.c)
  target_sources(libhwscope PRIVATE ${sim_sources})
endif()

# Each further vendor adds its sources, and its row to vendors.c through HWS_WITH_<VENDOR>.
foreach(vendor adreno v3d)
  string(TOUPPER ${vendor} VENDOR)
  if(HWSCOPE_${VENDOR})
    file(GLOB vendor_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/${vendor}/*.c)
    target_sources(libhwscope PRIVATE ${vendor_sources})
    target_compile_definitions(libhwscope PRIVATE HWS_WITH_${VENDOR})
  endif()
endforeach()
if(HWSCOPE_ADRENO)
  include(${CMAKE_CURRENT_LIST_DIR}/adreno/tables.cmake)
endif()
