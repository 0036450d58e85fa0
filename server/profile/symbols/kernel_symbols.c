#include "profile/symbols/kernel_symbols.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "profile/symbols/ranges.h"
#include "support/array.h"

/* The file has no sizes, so a function ends where the next symbol begins. A longer gap than this is the space
 * after a module or a BPF program, and only the page that the function begins in is taken for it. */
enum { LONGEST_FUNCTION = 1 << 16, PAGE_BYTES = 4096, MOST_SYMBOLS = 1 << 21 };

#define NO_NAME UINT32_MAX

/* A range's key is where its name is. */
struct kernel_symbols {
    code_range *ranges;
    size_t count;
    char *names;
};

/* The linker's marks, such as _etext and __sched_text_start, have the type of code. */
static bool is_function(char type, const char *name)
{
    return strchr("tTwW", type) != NULL &&
           (*name != '_' || (strstr(name, "text_start") == NULL && strstr(name, "text_end") == NULL &&
                             strcmp(name, "_text") != 0 && strcmp(name + 2, "text") != 0 &&
                             strcmp(name + 2, "inittext") != 0));
}

/* A line is "ADDRESS TYPE NAME", perhaps with a tab and "[MODULE]". */
static void read_lines(kernel_symbols *symbols, FILE *in, FILE *names)
{
    uint32_t used = 0;
    for (char line[SYMBOL_NAME_SIZE] = "";
         symbols->count < MOST_SYMBOLS && fgets(line, sizeof line, in) != NULL;) {
        char *rest;
        uint64_t address = strtoull(line, &rest, 16);
        if (address == 0 || strlen(rest) < 5 || !ARRAY_GROW(symbols->ranges, symbols->count))
            continue;
        char *name = rest + 3;
        size_t length = strcspn(name, "\t\n");
        name[length] = '\0';
        bool is_kept = length > 1 && is_function(rest[1], name) && fwrite(name, length + 1, 1, names) == 1;
        symbols->ranges[symbols->count++] = (code_range){address, 0, is_kept ? used : NO_NAME};
        used += is_kept ? (uint32_t)length + 1 : 0;
    }
}

/* Keeps the first name of each address. */
static void find_ends(kernel_symbols *symbols)
{
    sort_ranges(symbols->ranges, symbols->count);
    size_t kept = 0;
    for (size_t at = 0, next = 0; at < symbols->count; at = next) {
        code_range range = symbols->ranges[at];
        while (next < symbols->count && symbols->ranges[next].start == range.start)
            next++;
        uint64_t gap = next < symbols->count ? symbols->ranges[next].start - range.start : UINT64_MAX;
        range.size = (uint32_t)(gap <= LONGEST_FUNCTION ? gap : PAGE_BYTES - range.start % PAGE_BYTES);
        if (range.key != NO_NAME)
            symbols->ranges[kept++] = range;
    }
    symbols->count = kept;
}

kernel_symbols *kernel_symbols_open(const char *path)
{
    FILE *in = fopen(path, "re");
    if (in == NULL)
        return NULL;
    kernel_symbols *symbols = calloc(1, sizeof *symbols);
    size_t size;
    FILE *names = symbols != NULL ? open_memstream(&symbols->names, &size) : NULL;
    if (names != NULL)
        read_lines(symbols, in, names);
    fclose(in);
    if (names == NULL || fclose(names) != 0 || symbols->ranges == NULL) {
        kernel_symbols_close(symbols);
        return NULL;
    }
    find_ends(symbols);
    return symbols;
}

void kernel_symbols_close(kernel_symbols *symbols)
{
    if (symbols == NULL)
        return;
    free(symbols->ranges);
    free(symbols->names);
    free(symbols);
}

bool kernel_symbols_find(const kernel_symbols *symbols, uint64_t address, symbol *out)
{
    size_t end = symbols != NULL ? ranges_up_to(symbols->ranges, symbols->count, address) : 0;
    if (end == 0 || !range_holds(&symbols->ranges[end - 1], address))
        return false;
    const code_range *range = &symbols->ranges[end - 1];
    out->start = range->start;
    out->size = range->size;
    demangle_name(symbols->names + range->key, out->name);
    return true;
}
