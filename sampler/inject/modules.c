#include "inject/modules.h"

#include <elf.h>

#if UINTPTR_MAX > UINT32_MAX
#define ELF(type) Elf64_##type
#else
#define ELF(type) Elf32_##type
#endif

/* As <link.h> has them on every C library. */
typedef struct {
    uintptr_t bias;
    const char *path;
    const ELF(Phdr) * segments;
    uint16_t segment_count;
    unsigned long long loads; /* Bionic has these two since Android 11. */
    unsigned long long unloads;
} module;

typedef struct linked_module {
    uintptr_t bias;
    const char *path;
    const ELF(Dyn) * dynamic;
    const struct linked_module *next;
} linked_module;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker and the loader name these.
extern const struct {
    int version;
    const linked_module *first;
} _r_debug __attribute__((weak));
extern const ELF(Dyn) _DYNAMIC[] __attribute__((visibility("hidden")));
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
// NOLINTEND(bugprone-reserved-identifier)

int dl_iterate_phdr(int (*visit)(module *one, size_t size, void *arg), void *arg) __attribute__((weak));

static void visit_modules(int (*visit)(module *one, size_t size, void *arg), void *arg)
{
    if (dl_iterate_phdr != NULL)
        dl_iterate_phdr(visit, arg);
}

typedef struct {
    const ELF(Sym) * symbols;
    const char *strings;
    const uint16_t *versions;
    const uint32_t *gnu_hash;
    const uint32_t *hash;
} symbol_tables;

/* glibc relocates the addresses in a dynamic section, and the others do not. */
static symbol_tables tables_of(uintptr_t bias, const ELF(Dyn) * dynamic)
{
    symbol_tables tables = {0};
    for (; dynamic->d_tag != DT_NULL; dynamic++) {
        const void *address = (const void *)(dynamic->d_un.d_ptr + (dynamic->d_un.d_ptr < bias ? bias : 0));
        tables.symbols = dynamic->d_tag == DT_SYMTAB ? address : tables.symbols;
        tables.strings = dynamic->d_tag == DT_STRTAB ? address : tables.strings;
        tables.versions = dynamic->d_tag == DT_VERSYM ? address : tables.versions;
        tables.gnu_hash = dynamic->d_tag == DT_GNU_HASH ? address : tables.gnu_hash;
        tables.hash = dynamic->d_tag == DT_HASH ? address : tables.hash;
    }
    return tables;
}

/* Of a function with several versions, the default one. */
static bool defines(const symbol_tables *tables, uint32_t index, const char *name)
{
    const ELF(Sym) *symbol = &tables->symbols[index];
    return symbol->st_shndx != SHN_UNDEF && ELF32_ST_TYPE(symbol->st_info) == STT_FUNC &&
           (tables->versions == NULL || (tables->versions[index] & 0x8000) == 0) &&
           is_text(tables->strings + symbol->st_name, name);
}

/* 32-bit Arm would call a library to divide. */
static uint32_t remainder_of(uint32_t number, uint32_t divisor)
{
    for (int shift = __builtin_clz(divisor); shift >= 0; shift--)
        number -= number >= divisor << shift ? divisor << shift : 0;
    return number;
}

static uint32_t search_gnu_hash(const symbol_tables *tables, const char *name)
{
    uint32_t hash = 5381;
    for (const char *at = name; *at != '\0'; at++)
        hash = hash * 33 + (uint8_t)*at;
    const uint32_t *head = tables->gnu_hash;
    const uint32_t *buckets = head + 4 + head[2] * (sizeof(uintptr_t) / 4);
    const uint32_t *chains = buckets + head[0];
    for (uint32_t index = head[0] > 0 ? buckets[remainder_of(hash, head[0])] : 0;
         index != 0 && index >= head[1]; index++) {
        if (defines(tables, index, name))
            return index;
        if ((chains[index - head[1]] & 1) != 0)
            break;
    }
    return 0;
}

/* The old hash table is rare, so it serves only to tell how many symbols there are. */
static uint32_t search_all(const symbol_tables *tables, const char *name)
{
    for (uint32_t index = 1; tables->hash != NULL && index < tables->hash[1]; index++)
        if (defines(tables, index, name))
            return index;
    return 0;
}

typedef struct {
    const char *name;
    bool is_past_shim;
    void *found;
} search;

static bool search_module(search *self, uintptr_t bias, const ELF(Dyn) * dynamic)
{
    if (self->is_past_shim && dynamic != NULL) {
        symbol_tables tables = tables_of(bias, dynamic);
        uint32_t index = tables.symbols == NULL || tables.strings == NULL ? 0
                         : tables.gnu_hash != NULL ? search_gnu_hash(&tables, self->name)
                                                   : search_all(&tables, self->name);
        self->found = index != 0 ? (void *)(bias + tables.symbols[index].st_value) : NULL;
    }
    self->is_past_shim |= dynamic == _DYNAMIC;
    return self->found != NULL;
}

static const ELF(Dyn) * dynamic_of(const module *one)
{
    for (size_t at = 0; at < one->segment_count; at++)
        if (one->segments[at].p_type == PT_DYNAMIC)
            return (const void *)(one->bias + one->segments[at].p_vaddr);
    return NULL;
}

static int search_listed(module *one, size_t size, void *self)
{
    return search_module(self, one->bias, dynamic_of(one));
}

void *find_function(const char *name)
{
    search self = {name};
    visit_modules(search_listed, &self);
    return self.found;
}

void *find_function_anywhere(const char *name)
{
    search self = {name, .is_past_shim = true};
    visit_modules(search_listed, &self);
    return self.found;
}

/* ThreadSanitizer replaces dl_iterate_phdr(), and calls dlsym() before that works. The modules up to the C
 * library never leave glibc's list, so it can be followed that far without its lock. */
void *find_lasting_function(const char *name, void **kept)
{
    search self = {name, .found = __atomic_load_n(kept, __ATOMIC_RELAXED)};
    if (self.found != NULL)
        return self.found;
    for (const linked_module *one = &_r_debug != NULL ? _r_debug.first : NULL;
         one != NULL && !search_module(&self, one->bias, one->dynamic);)
        one = one->next;
    if (self.found == NULL)
        self.found = find_function(name);
    __atomic_store_n(kept, self.found, __ATOMIC_RELAXED);
    return self.found;
}

/* Where unloads are not counted, the sum of the modules' addresses tells of them. */
static int count_unloads(module *one, size_t size, void *count)
{
    bool is_counted = size >= sizeof *one;
    *(uint32_t *)count += (uint32_t)(is_counted ? one->unloads : one->bias >> 12);
    return is_counted;
}

uint32_t unload_count(void)
{
    uint32_t count = 0;
    visit_modules(count_unloads, &count);
    return count;
}

static bool holds(uintptr_t bias, const ELF(Phdr) * segments, size_t count, const void *address)
{
    for (size_t at = 0; at < count; at++)
        if (segments[at].p_type == PT_LOAD &&
            (uintptr_t)address - bias - segments[at].p_vaddr < segments[at].p_memsz)
            return true;
    return false;
}

static int find_holder(module *one, size_t size, void *address)
{
    return holds(one->bias, one->segments, one->segment_count, address);
}

bool is_loaded(const void *address)
{
    return dl_iterate_phdr != NULL && dl_iterate_phdr(find_holder, (void *)address) != 0;
}

bool is_in_shim(const void *address)
{
    const ELF(Ehdr) *head = (const void *)__ehdr_start;
    return holds((uintptr_t)head, (const void *)(__ehdr_start + head->e_phoff), head->e_phnum, address);
}

const uint8_t *shim_bytes(void)
{
    return (const uint8_t *)__ehdr_start;
}

static int find_own_path(module *one, size_t size, void *path)
{
    *(const char **)path = dynamic_of(one) == _DYNAMIC ? one->path : NULL;
    return *(const char **)path != NULL;
}

const char *shim_path(void)
{
    const char *path = NULL;
    visit_modules(find_own_path, &path);
    return path;
}
