/* The kernel's functions, from /proc/kallsyms. Reading it takes some 100 ms and 6 MB. */
#ifndef PROFILE_SYMBOLS_KERNEL_SYMBOLS_H
#define PROFILE_SYMBOLS_KERNEL_SYMBOLS_H

#include <stdbool.h>

#include "profile/symbols/symbol.h"

typedef struct kernel_symbols kernel_symbols;

/* NULL if the file cannot be read, or hides its addresses from this user. */
kernel_symbols *kernel_symbols_open(const char *path);
void kernel_symbols_close(kernel_symbols *symbols); /* These two accept NULL. */
bool kernel_symbols_find(const kernel_symbols *symbols, uint64_t address, symbol *out);

#endif
