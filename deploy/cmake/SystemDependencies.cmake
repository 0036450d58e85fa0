# Defines dependency::civetweb, dependency::cjson and dependency::sqlite.

function(hwscope_system_library name header library package)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name})
  find_library(${name}_LIBRARY ${library})
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    message(FATAL_ERROR "${name} is missing. Install ${package}, or run deploy/build, which does that.")
  endif()
  add_library(dependency::${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(dependency::${name} PROPERTIES
    IMPORTED_LOCATION "${${name}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
endfunction()

hwscope_system_library(civetweb civetweb.h civetweb libcivetweb-dev)
hwscope_system_library(cjson cJSON.h cjson libcjson-dev)
hwscope_system_library(sqlite sqlite3.h sqlite3 libsqlite3-dev)
