/* The functions of an ELF file: from its .symtab, or else its debug file's or that in its .gnu_debugdata, and
 * from its .dynsym. An index takes 16 bytes a function, and names are read as they are asked for. */
#ifndef PROFILE_SYMBOLS_ELF_SYMBOLS_H
#define PROFILE_SYMBOLS_ELF_SYMBOLS_H

#include "profile/symbols/elf_file.h"
#include "profile/symbols/symbol.h"

typedef struct elf_symbols elf_symbols;

/* The file must outlast it. Its debug file is looked for by build id in /usr/lib/debug below `root`, such as
 * "/proc/12/root", and then on this machine. `root` may be NULL. Gives NULL only if memory ran out. */
elf_symbols *elf_symbols_open(const elf_file *file, const char *root);
void elf_symbols_close(elf_symbols *symbols); /* Accepts NULL. */

/* The address is as the file's own tables have it: see elf_address_of(). Accepts NULL. */
bool elf_symbols_find(const elf_symbols *symbols, uint64_t address, symbol *out);

#endif
