# The shim, which annotate/ carries as bytes. It has no DT_NEEDED, and -z defs leaves it only weak imports.
file(GLOB_RECURSE shim_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
add_library(hwscope-shim MODULE ${shim_sources})
set_target_properties(hwscope-shim PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden
  INTERPROCEDURAL_OPTIMIZATION OFF LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/inject)
target_include_directories(hwscope-shim PRIVATE . include)
hwscope_warnings(hwscope-shim)

# Always -O2, since its dlsym() must end in a jump. Unwind tables let call stacks and exceptions pass through it.
target_compile_options(hwscope-shim PRIVATE -O2 -foptimize-sibling-calls -ffreestanding -fno-sanitize=all
  -fno-stack-protector -U_FORTIFY_SOURCE)
if(HWSCOPE_IS_ARM64)
  target_compile_options(hwscope-shim PRIVATE -mno-outline-atomics)
endif()

# -Bsymbolic: its tables must hold its own functions. nodelete: a driver may call back after a loader has closed its layers.
# Android needs segments aligned for 16 kB pages, and Arm Linux for up to 64.
target_link_options(hwscope-shim PRIVATE -nostdlib -fno-sanitize=all
  LINKER:-Bsymbolic,--hash-style=both,--eh-frame-hdr,--gc-sections,--strip-all,-z,defs,-z,nodelete,-z,now,-z,noexecstack,-z,norelro
  LINKER:-z,noseparate-code,-z,max-page-size=65536)
