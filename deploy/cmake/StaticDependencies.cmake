# Compiles civetweb, cJSON and SQLite into the program, and links it statically.
set(HWSCOPE_DEPENDENCY_SOURCES "" CACHE PATH "Holds civetweb/, cjson/ and sqlite3/. Empty to download them.")
include(FetchContent)
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()

# No unwinder gets through musl, so tables would only add to the size.
set(no_tables -fno-asynchronous-unwind-tables -fno-unwind-tables)
add_compile_options(${no_tables})
# The library's time goes to system calls.
target_compile_options(libhwscope PRIVATE ${no_tables} -Os)

function(hwscope_source_library name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "FOLDER;URL;SHA256;SOURCE;INCLUDE" DEFINE)
  set(folder ${HWSCOPE_DEPENDENCY_SOURCES}/${_FOLDER})
  if(NOT HWSCOPE_DEPENDENCY_SOURCES)
    FetchContent_Declare(${name} URL ${_URL} URL_HASH SHA256=${_SHA256} SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${name})
    set(folder ${${name}_SOURCE_DIR})
  endif()
  add_library(${name} STATIC ${folder}/${_SOURCE})
  add_library(dependency::${name} ALIAS ${name})
  target_include_directories(${name} SYSTEM PUBLIC ${folder}/${_INCLUDE})
  target_compile_definitions(${name} PRIVATE ${_DEFINE})
  target_compile_options(${name} PRIVATE -Os -w)
endfunction()

# NO_FILES also leaves out a known hole, as does going without USE_ZLIB and USE_HTTP2.
hwscope_source_library(civetweb FOLDER civetweb SOURCE src/civetweb.c INCLUDE include
  URL https://github.com/civetweb/civetweb/archive/v1.16.tar.gz
  SHA256 f0e471c1bf4e7804a6cfb41ea9d13e7d623b2bcc7bc1e2a4dd54951a24d60285
  DEFINE USE_WEBSOCKET USE_IPV6 NO_SSL NO_CGI NO_FILES NO_CACHING)
hwscope_source_library(cjson FOLDER cjson SOURCE cJSON.c INCLUDE .
  URL https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.18.tar.gz
  SHA256 3aa806844a03442c00769b83e99970be70fbef03735ff898f4811dd03b9f5ee5
  DEFINE CJSON_NESTING_LIMIT=64)
# Android has no folder for temporary files.
hwscope_source_library(sqlite FOLDER sqlite3 SOURCE sqlite3.c INCLUDE .
  URL https://www.sqlite.org/2024/sqlite-amalgamation-3460100.zip
  SHA256 77823cb110929c2bcb0f5d48e4833b5c59a8a6e40cdea3936b99e199dbbe5784
  DEFINE SQLITE_OMIT_LOAD_EXTENSION SQLITE_OMIT_DEPRECATED SQLITE_OMIT_JSON
    SQLITE_TEMP_STORE=3 SQLITE_DQS=0 HAVE_USLEEP HAVE_FDATASYNC)

# Segments aligned to 64 KB load on every page size. musl's own thread stacks are too small.
set(HWSCOPE_STATIC_LINK_OPTIONS -static -s -Wl,-z,max-page-size=65536 -Wl,-z,stack-size=1048576)
