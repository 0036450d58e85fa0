add_library(hwscope_storage INTERFACE)
target_link_libraries(hwscope_storage INTERFACE dependency::sqlite)
