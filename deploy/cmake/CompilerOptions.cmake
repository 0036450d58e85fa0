set(HWSCOPE_SANITIZE "" CACHE STRING "What to pass to -fsanitize, such as address,undefined")
option(HWSCOPE_WERROR "Treat warnings as errors" $ENV{HWSCOPE_WERROR})

if(HWSCOPE_SANITIZE)
  set(CMAKE_C_FLAGS_DEBUG "-O1 -g1")
  add_compile_options(-fsanitize=${HWSCOPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HWSCOPE_SANITIZE})
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-ffunction-sections -fdata-sections)
# A release is the same wherever it is built.
add_compile_options($<$<CONFIG:Release>:-ffile-prefix-map=${PROJECT_SOURCE_DIR}=.>)

# For the project's own code, and not the dependencies that a static build compiles.
function(hwscope_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wformat-security
    -Wno-unused-parameter -Wno-missing-field-initializers
    $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
    $<$<BOOL:${HWSCOPE_WERROR}>:-Werror>)
endfunction()
