/* The engine of a 64-bit machine, compiled as accessors.h is. It calls two of libunwind's inner functions,
 * since unw_step() guesses where there is no table, and on arm64 stops wherever x29 is 0. */
#ifndef PROFILE_UNWIND_DWARF_H
#define PROFILE_UNWIND_DWARF_H

#include "profile/unwind/accessors.h"

int UNW_OBJ(dwarf_step)(unw_cursor_t *cursor);
int UNW_OBJ(dwarf_extract_proc_info_from_fde)(unw_addr_space_t space, unw_accessors_t *accessors,
                                              unw_word_t *address, unw_proc_info_t *info, unw_word_t base,
                                              int needs_rules, int is_debug_frame, void *arg);

enum { CACHED_RULES = 4096, MODULE_BITS = 36 };
/* Above every address that a process can have. */
#define FIRST_MODULE (UINT64_C(1) << 60)

static int read_description(unw_addr_space_t space, asking *asked, uint64_t at, unw_proc_info_t *info,
                            int needs_rules)
{
    unw_word_t address = asked->base + at;
    return UNW_OBJ(dwarf_extract_proc_info_from_fde)(space, unw_get_accessors(space), &address, info, 0,
                                                     needs_rules, 0, asked);
}

static int find_table(unw_addr_space_t space, unw_word_t address, unw_proc_info_t *info, int needs_rules,
                      void *arg)
{
    asking *asked = arg;
    frame_description found;
    if (!asked->step->find(asked->step->arg, address - asked->base, &found))
        return -UNW_ENOINFO;
    return read_description(space, asked, found.at, info, needs_rules);
}

static bool describe(void *space, const elf_file *file, frame_description *description)
{
    asking asked = {&(frame_step){file}, FIRST_MODULE};
    unw_proc_info_t info = {0};
    if (read_description(space, &asked, description->at, &info, 0) < 0)
        return false;
    description->start = info.start_ip - asked.base;
    description->end = info.end_ip - asked.base;
    return description->end > description->start;
}

static void *open_cached_space(void)
{
    unw_addr_space_t space = open_space();
    /* The first size that it is given has no effect. */
    if (space != NULL && unw_set_caching_policy(space, UNW_CACHE_GLOBAL) == 0 &&
        unw_set_cache_size(space, 64, 0) == 0)
        unw_set_cache_size(space, CACHED_RULES, 0);
    return space;
}

static step_result step_by_table(void *space, const frame_step *step, unsigned pc, unsigned sp)
{
    asking asked = {step, FIRST_MODULE + (step->serial << MODULE_BITS), pc};
    unw_cursor_t cursor;
    if (step->address >> MODULE_BITS != 0 || unw_init_remote(&cursor, space, &asked) != 0)
        return STEP_FAILED;
    int result = UNW_OBJ(dwarf_step)(&cursor);
    if (result < 0)
        return result == -UNW_ENOINFO ? STEP_NO_TABLE : STEP_FAILED;
    return result == 0 ? STEP_AT_ROOT : take_caller(&cursor, &asked, sp);
}

#endif
