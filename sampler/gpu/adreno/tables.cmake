# Makes the C table of countables.txt. Names are offsets into one pool, which need no relocation.
function(adreno_make_countables)
  set(file ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/countables.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(STRINGS ${file} lines REGEX "^[^#]")
  set(offset 0)
  set(pool "")
  set(rows "")
  foreach(line IN LISTS lines)
    string(REPLACE " -" " ABSENT" line "${line}")
    if(NOT line MATCHES "^([A-Z]+) ([A-Za-z0-9_]+) ([0-9]+|ABSENT) ([0-9]+|ABSENT)$")
      message(FATAL_ERROR "countables.txt: cannot read \"${line}\"")
    endif()
    string(APPEND pool "\"${CMAKE_MATCH_2}\\0\"\n")
    string(APPEND rows "{${offset}, GROUP_${CMAKE_MATCH_1}, {${CMAKE_MATCH_3}, ${CMAKE_MATCH_4}}},\n")
    string(LENGTH ${CMAKE_MATCH_2} length)
    math(EXPR offset "${offset} + ${length} + 1")
  endforeach()
  file(CONFIGURE OUTPUT gpu/adreno/countables.inc CONTENT "/* Made by tables.cmake. */
static const char pool[] =\n${pool};
static const countable countables[] = {\n${rows}};\n")
endfunction()

adreno_make_countables()
