/* What the engines share. Each machine's libunwind has types of its own, so this is compiled once for each:
 * include that first, and define SAMPLED, which lists a sample's register for each of libunwind's, and
 * PRESERVED, those of libunwind's that a caller's frame may be found by. */
#ifndef PROFILE_UNWIND_ACCESSORS_H
#define PROFILE_UNWIND_ACCESSORS_H

#include <string.h>

#include "profile/unwind/engine.h"

/* A damaged table can hold a program that loops, and nothing else would end it. */
enum { MOST_READS = 100000 };

typedef struct {
    const frame_step *step;
    unw_word_t base; /* Where libunwind is told that the module is. */
    unsigned pc;
    unsigned reads;
} asking;

static int find_table(unw_addr_space_t space, unw_word_t address, unw_proc_info_t *info, int needs_rules,
                      void *arg);

static int read_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int writes, void *arg)
{
    asking *asked = arg;
    const frame_step *step = asked->step;
    if (++asked->reads > MOST_READS)
        return -UNW_EINVAL;
    uint64_t in_stack = address - step->stack_start;
    if (in_stack < step->stack_size && step->stack_size - in_stack >= sizeof *value) {
        memcpy(value, step->stack + in_stack, sizeof *value);
        return 0;
    }
    unw_word_t in_file = address - asked->base;
    if (elf_read_address(step->file, in_file, value, sizeof *value))
        return 0;
    /* A table can end in the middle of a segment's last word. */
    *value = 0;
    return elf_read_address(step->file, in_file, value, sizeof(uint32_t)) ? 0 : -UNW_EINVAL;
}

static int read_register(unw_addr_space_t space, unw_regnum_t number, unw_word_t *value, int writes,
                         void *arg)
{
    static const uint8_t sampled[] = {SAMPLED};
    const asking *asked = arg;
    if (number < 0 || (size_t)number >= sizeof sampled)
        return -UNW_EBADREG;
    *value = (unw_word_t)(sampled[number] == asked->pc ? asked->base + asked->step->address
                                                       : asked->step->registers[sampled[number]]);
    return 0;
}

static void put_table(unw_addr_space_t space, unw_proc_info_t *info, void *arg)
{
}

static int find_no_list(unw_addr_space_t space, unw_word_t *address, void *arg)
{
    return -UNW_ENOINFO;
}

static int find_no_name(unw_addr_space_t space, unw_word_t address, char *name, size_t size,
                        unw_word_t *offset, void *arg)
{
    return -UNW_ENOINFO;
}

static int read_no_float(unw_addr_space_t space, unw_regnum_t number, unw_fpreg_t *value, int writes,
                         void *arg)
{
    return -UNW_EBADREG;
}

static void *open_space(void)
{
    unw_accessors_t accessors = {.find_proc_info = find_table,
                                 .put_unwind_info = put_table,
                                 .get_dyn_info_list_addr = find_no_list,
                                 .access_mem = read_memory,
                                 .access_reg = read_register,
                                 .access_fpreg = read_no_float,
                                 .get_proc_name = find_no_name};
    return unw_create_addr_space(&accessors, 0);
}

static void close_space(void *space)
{
    unw_flush_cache(space, 0, 0);
    unw_destroy_addr_space(space);
}

/* One that cannot be read keeps its value: an epilogue has popped it, and it lies below the stack's copy. */
static step_result take_caller(unw_cursor_t *cursor, const asking *asked, unsigned sp)
{
    static const uint8_t sampled[] = {SAMPLED};
    static const int preserved[] = {PRESERVED};
    uint64_t *registers = asked->step->registers;
    unw_word_t values[sizeof preserved / sizeof *preserved];
    unw_word_t pc_value;
    unw_word_t sp_value;
    if (unw_get_reg(cursor, UNW_REG_IP, &pc_value) != 0 || unw_get_reg(cursor, UNW_REG_SP, &sp_value) != 0)
        return STEP_FAILED;
    for (size_t at = 0; at < sizeof values / sizeof *values; at++)
        if (unw_get_reg(cursor, preserved[at], &values[at]) != 0)
            values[at] = (unw_word_t)registers[sampled[preserved[at]]];
    for (size_t at = 0; at < sizeof values / sizeof *values; at++)
        registers[sampled[preserved[at]]] = values[at];
    registers[asked->pc] = pc_value;
    registers[sp] = sp_value;
    return STEPPED;
}

#endif
