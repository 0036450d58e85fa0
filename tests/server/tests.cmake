# It writes sessions through the real writer.
target_link_libraries(programs.store_described PRIVATE hwscope_server)
