# Run with -P. Writes TABLE, a C file that holds each name and file in EMBEDDED, plain and gzipped.
cmake_minimum_required(VERSION 3.18)
get_filename_component(folder ${TABLE} DIRECTORY)
file(MAKE_DIRECTORY ${folder})

set(index 0)
while(EMBEDDED)
  list(POP_FRONT EMBEDDED name plain)
  set(gzipped ${folder}/${index}.gz)
  file(ARCHIVE_CREATE OUTPUT ${gzipped} PATHS ${plain} FORMAT raw COMPRESSION GZip)
  file(SIZE ${plain} plain_size)
  file(SIZE ${gzipped} gzipped_size)
  file(MD5 ${plain} digest)
  string(APPEND plain_data "INCLUDE(plain_${index}, \"${plain}\");\n")
  string(APPEND gzipped_data "INCLUDE(gzipped_${index}, \"${gzipped}\");\n")
  string(APPEND rows
    "    {\"${name}\", plain_${index}, ${plain_size}, gzipped_${index}, ${gzipped_size}, \"${digest}\"},\n")
  math(EXPR index "${index} + 1")
endwhile()

# The two kinds lie apart, so that serving one does not page the other in.
file(WRITE ${TABLE} [[
#include "support/embedded.h"

#define INCLUDE(symbol, path) \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin " #path "\n.byte 0\n.popsection"); \
    extern const char symbol[] __attribute__((visibility("hidden")))

]] "${plain_data}${gzipped_data}\nconst embedded_file embedded_files[] = {\n${rows}    {0},\n};\n")
