include(ProfileDependencies)

file(GLOB_RECURSE server_sources CONFIGURE_DEPENDS *.c)
list(FILTER server_sources EXCLUDE REGEX "/main\\.c$")
add_library(hwscope_server STATIC ${server_sources})
set_target_properties(hwscope_server PROPERTIES C_STANDARD 11)
target_include_directories(hwscope_server PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(hwscope_server PUBLIC HWSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(hwscope_server PUBLIC libhwscope hwscope_storage dependency::cjson dependency::civetweb
  dependency::sqlite dependency::profile m)
hwscope_warnings(hwscope_server)
# What runs once for a command or a request is built for size, which keeps a static program under 3 MB.
if(HWSCOPE_STATIC)
  list(FILTER server_sources INCLUDE REGEX "/server/(check|cli|compare|diagnosis|explain|export|http|measure|stat|versus)/")
  set_source_files_properties(${server_sources} PROPERTIES COMPILE_OPTIONS -Os)
endif()
include(EmbedWeb)

add_executable(hwscope main.c)
set_target_properties(hwscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(hwscope PRIVATE hwscope_server)
target_link_options(hwscope PRIVATE ${HWSCOPE_STATIC_LINK_OPTIONS} -Wl,--gc-sections)
hwscope_warnings(hwscope)
