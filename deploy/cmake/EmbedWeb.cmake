# Adds the pages, their libraries and the API's description to hwscope_server (see support/embedded.h).
include(NpmPackage)
npm_package(chart.js chart_folder)
npm_package(chartjs-plugin-zoom zoom_folder)

# Pairs of a name and its file.
set(embedded
  /vendor/chart.js ${chart_folder}/dist/chart.umd.min.js
  /vendor/chartjs-plugin-zoom.js ${zoom_folder}/dist/chartjs-plugin-zoom.min.js
  openapi.json ${PROJECT_SOURCE_DIR}/server/http/openapi.json)
file(GLOB_RECURSE pages RELATIVE ${PROJECT_SOURCE_DIR}/web CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/*)
list(FILTER pages EXCLUDE REGEX "(^|/)[.#]|~$|\\.d\\.ts$")
foreach(page ${pages})
  list(APPEND embedded /${page} ${PROJECT_SOURCE_DIR}/web/${page})
endforeach()

set(inputs "")
set(remaining ${embedded})
while(remaining)
  list(POP_FRONT remaining name input)
  list(APPEND inputs ${input})
endwhile()

set(table ${CMAKE_CURRENT_BINARY_DIR}/embedded/table.c)
add_custom_command(OUTPUT ${table}
  COMMAND ${CMAKE_COMMAND} "-DEMBEDDED=${embedded}" -DTABLE=${table} -P ${CMAKE_CURRENT_LIST_DIR}/WriteEmbedded.cmake
  DEPENDS ${inputs} ${CMAKE_CURRENT_LIST_DIR}/WriteEmbedded.cmake
  COMMENT "Embedding the pages" VERBATIM)
target_sources(hwscope_server PRIVATE ${table})
