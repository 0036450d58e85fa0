file(GLOB_RECURSE android_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(libhwscope PRIVATE ${android_sources})
