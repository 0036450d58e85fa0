file(GLOB annotate_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(libhwscope PRIVATE ${annotate_sources})

file(RELATIVE_PATH library_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/opencl_counters.c PROPERTIES
  COMPILE_DEFINITIONS HWS_LIBRARY_FROM_PROGRAM="${library_from_program}")
