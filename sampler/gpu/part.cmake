file(GLOB gpu_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(libhwscope PRIVATE ${gpu_sources})
include(${CMAKE_CURRENT_LIST_DIR}/catalog/tables.cmake)
