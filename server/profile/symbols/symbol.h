/* A function that holds an address. No lookup gives a neighbour: an address outside every known function has
 * no symbol. */
#ifndef PROFILE_SYMBOLS_SYMBOL_H
#define PROFILE_SYMBOLS_SYMBOL_H

#include <stdint.h>

enum { SYMBOL_NAME_SIZE = 1024 };

typedef struct symbol {
    uint64_t start;
    uint64_t size;
    char name[SYMBOL_NAME_SIZE]; /* Demangled, and cut to fit. */
} symbol;

/* C++ and Rust names lose their parameters and hashes, and any name its compiler's suffix (".cold",
 * ".isra.0") and version. It can take 256 kB of stack. */
void demangle_name(const char *raw, char name[SYMBOL_NAME_SIZE]);

#endif
