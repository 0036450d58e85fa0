file(GLOB names_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(libhwscope PRIVATE ${names_sources})
