# Defines dependency::profile: libunwind's remote unwinder, liblzma's decoder and libiberty's demanglers. Every build
# compiles them from source, since only a part of each is wanted, and packaged libunwinds lack pointer authentication.
include(FetchContent)
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()

set(mirror "$ENV{DEBIAN_MIRROR}")
if(NOT mirror)
  execute_process(COMMAND apt-get indextargets --no-release-info --format "$(REPO_URI)" OUTPUT_VARIABLE mirrors ERROR_QUIET)
  string(REGEX MATCH "[^\n]*/debian/\n" mirror "${mirrors}")
  string(STRIP "${mirror}" mirror)
endif()

# Debian's patched source where deploy/build has put it, or else the upstream archive as Debian keeps it.
function(hwscope_profile_source package archive hash out)
  set(folder ${PROJECT_SOURCE_DIR}/build/cache/sources-${package}/${package})
  if(NOT EXISTS ${folder})
    set(urls https://deb.debian.org/debian/pool/main/${archive})
    if(mirror)
      list(PREPEND urls ${mirror}/pool/main/${archive})
    endif()
    FetchContent_Declare(${package} URL ${urls} URL_HASH SHA256=${hash} SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${package})
    set(folder ${${package}_SOURCE_DIR})
  endif()
  set(${out} ${folder} PARENT_SCOPE)
endfunction()

hwscope_profile_source(libunwind libu/libunwind/libunwind_1.8.1.orig.tar.gz
  ddf0e32dd5fafe5283198d37e4bf9decf7ba1770b6e7e006c33e6df79e6a6157 unwind)
hwscope_profile_source(xz-utils x/xz-utils/xz-utils_5.8.1.orig.tar.xz
  0b54f79df85912504de0b14aec7971e3f964491af1812d83447005807513cd9e xz)
hwscope_profile_source(libiberty libi/libiberty/libiberty_20250315.orig.tar.xz
  5b510b5e0918dcb00a748900103365a00411855f202089ff81dc5ef99d8beeaa iberty)

add_library(profile_dependencies INTERFACE)
add_library(dependency::profile ALIAS profile_dependencies)
set(generated ${PROJECT_BINARY_DIR}/profile-dependencies)

# SOURCES are below FOLDER, without ".c". Sanitizers stay out: libunwind reads unaligned words on purpose.
function(hwscope_profile_library name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "FOLDER;LEVEL" "SOURCES;INCLUDE;DEFINE")
  list(TRANSFORM _SOURCES REPLACE ".+" "${_FOLDER}/\\0.c")
  add_library(${name} STATIC ${_SOURCES})
  target_include_directories(${name} PRIVATE ${_INCLUDE})
  target_compile_definitions(${name} PRIVATE NDEBUG ${_DEFINE})
  target_compile_options(${name} PRIVATE ${_LEVEL} -w -fno-sanitize=all)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(profile_dependencies INTERFACE ${name})
endfunction()

set(lzma_folders api common check lz lzma rangecoder delta simple ../common)
list(TRANSFORM lzma_folders PREPEND ${xz}/src/liblzma/)
set(lzma_has STDBOOL_H STDINT_H INTTYPES_H DECODERS DECODER_LZMA1 DECODER_LZMA2 CHECK_CRC32 CHECK_CRC64 SMALL
  FUNC_ATTRIBUTE_CONSTRUCTOR)
list(TRANSFORM lzma_has PREPEND HAVE_)
hwscope_profile_library(lzma_decoder FOLDER ${xz}/src/liblzma LEVEL -Os INCLUDE ${lzma_folders} DEFINE ${lzma_has}
  SOURCES common/common common/stream_buffer_decoder common/stream_decoder common/block_decoder
    common/block_header_decoder common/block_util common/filter_common common/filter_decoder
    common/filter_flags_decoder common/index_hash common/stream_flags_common common/stream_flags_decoder
    common/vli_decoder common/vli_size check/check check/crc32_small check/crc64_small lz/lz_decoder
    lzma/lzma_decoder lzma/lzma2_decoder)

# The two demanglers may be linked into any program. libiberty's table of character classes may not, so libc's serve.
file(CONFIGURE OUTPUT ${generated}/demangle/safe-ctype.h CONTENT [[
#include <ctype.h>
#define ISALNUM(c) isalnum((unsigned char)(c))
#define ISDIGIT(c) isdigit((unsigned char)(c))
#define ISLOWER(c) islower((unsigned char)(c))
#define ISUPPER(c) isupper((unsigned char)(c))
]])
hwscope_profile_library(demanglers FOLDER ${iberty}/libiberty LEVEL -Os SOURCES cp-demangle rust-demangle
  INCLUDE ${generated}/demangle ${iberty}/include
  DEFINE HAVE_STDLIB_H HAVE_STRING_H HAVE_LIMITS_H HAVE_ALLOCA_H HAVE_DECL_BASENAME=1)
foreach(header demangle.h libiberty.h ansidecl.h)
  configure_file(${iberty}/include/${header} ${generated}/include/${header} COPYONLY)
endforeach()

set(PKG_MAJOR 1)
set(PKG_MINOR 8)
set(PKG_EXTRA 1)
configure_file(${unwind}/include/libunwind-common.h.in ${generated}/include/libunwind-common.h @ONLY)

function(hwscope_unwinder arch)
  # The archive's own copies of two generated headers are for x86-64, and would be found first.
  set(headers ${generated}/${arch})
  file(COPY ${unwind}/include/ DESTINATION ${headers} PATTERN libunwind.h EXCLUDE REGEX "tdep/libunwind_i\\.h$" EXCLUDE)
  configure_file(${unwind}/include/libunwind.h.in ${headers}/libunwind.h @ONLY)
  configure_file(${unwind}/include/tdep/libunwind_i.h.in ${headers}/tdep/libunwind_i.h @ONLY)
  file(CONFIGURE OUTPUT ${headers}/config.h CONTENT "#define PACKAGE_STRING \"libunwind\"\n#define PACKAGE_BUGREPORT \"\"\n")
  foreach(header libunwind-${arch}.h libunwind-dynamic.h)
    configure_file(${unwind}/include/${header} ${generated}/include/${header} COPYONLY)
  endforeach()
  set(own Gcreate_addr_space Gglobal Ginit Ginit_remote Gregs Gstep Gstash_frame is_fpreg ${ARGN})
  list(TRANSFORM own PREPEND ${arch}/)
  # So that two unwinders fit in one program.
  set(renamed dwarf_cie_info_pool dwarf_reg_state_pool unw_page_size unw_init_page_size)
  list(TRANSFORM renamed REPLACE ".+" "\\0=${arch}_\\0")
  hwscope_profile_library(unwind_${arch} FOLDER ${unwind}/src LEVEL -O2
    INCLUDE ${headers} ${headers}/tdep-${arch} ${generated}/include ${unwind}/src
    DEFINE _GNU_SOURCE UNW_REMOTE_ONLY HAVE_CONFIG_H HAVE_ELF_H HAVE_ENDIAN_H HAVE_LINK_H ${renamed}
    SOURCES ${own} dwarf/Gparser dwarf/Gfde dwarf/Gpe dwarf/Gexpr dwarf/Gfind_proc_info-lsb dwarf/global mi/init
      mi/mempool mi/flush_cache mi/Gget_accessors mi/Gget_reg mi/Gset_caching_policy mi/Gset_cache_size
      mi/Gfind_dynamic_proc_info mi/Gput_dynamic_unwind_info mi/Gdyn-extract mi/Gdyn-remote mi/Gdestroy_addr_space)
endfunction()

include(CheckSymbolExists)
foreach(machine aarch64 arm x86_64)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  set(CMAKE_REQUIRED_QUIET ON)
  check_symbol_exists(__${machine}__ "" HWSCOPE_FOR_${machine})
  unset(CMAKE_TRY_COMPILE_TARGET_TYPE)
endforeach()
if(HWSCOPE_FOR_x86_64)
  hwscope_unwinder(x86_64 Gos-linux)
endif()
if(HWSCOPE_FOR_aarch64)
  hwscope_unwinder(aarch64 Gis_signal_frame)
endif()
if(HWSCOPE_FOR_aarch64 OR HWSCOPE_FOR_arm)
  hwscope_unwinder(arm Gos-linux)
  # It extends the sign of a 31-bit offset through a long, which fails in a 64-bit program.
  file(READ ${unwind}/src/arm/Gex_tables.c tables)
  string(REPLACE "((long)offset << 1) >> 1" "(int32_t)(offset << 1) >> 1" tables "${tables}")
  file(WRITE ${generated}/Gex_tables.new "${tables}")
  configure_file(${generated}/Gex_tables.new ${generated}/Gex_tables.c COPYONLY)
  target_sources(unwind_arm PRIVATE ${generated}/Gex_tables.c)
endif()

target_include_directories(profile_dependencies SYSTEM INTERFACE ${generated}/include ${xz}/src/liblzma/api)
target_compile_definitions(profile_dependencies INTERFACE UNW_REMOTE_ONLY HAVE_DECL_BASENAME=1)
