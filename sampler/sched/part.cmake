file(GLOB sched_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(libhwscope PRIVATE ${sched_sources})
