/* 32-bit Arm, by .ARM.exidx. Nothing is cached, so modules keep their real addresses. */
#include "profile/unwind/engine.h"

#if defined(__arm__) || defined(__aarch64__)
#include <libunwind-arm.h>

#define SAMPLED 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define PRESERVED UNW_ARM_R7, UNW_ARM_R11, UNW_ARM_R14
#include "profile/unwind/accessors.h"

int UNW_OBJ(search_unwind_table)(unw_addr_space_t space, unw_word_t address, unw_dyn_info_t *table,
                                 unw_proc_info_t *info, int needs_rules, void *arg);
extern int UNW_OBJ(unwind_method);

enum { FP = 11, SP = 13, PC = 15, BY_EXIDX_ALONE = 4 };

static int find_table(unw_addr_space_t space, unw_word_t address, unw_proc_info_t *info, int needs_rules,
                      void *arg)
{
    const asking *asked = arg;
    const Elf64_Phdr *index = elf_segment(asked->step->file, PT_ARM_EXIDX);
    if (index == NULL)
        return -UNW_ENOINFO;
    unw_dyn_info_t table = {.end_ip = UINT32_MAX, .format = UNW_INFO_FORMAT_ARM_EXIDX};
    table.u.rti.table_data = (unw_word_t)(asked->base + index->p_vaddr);
    table.u.rti.table_len = (unw_word_t)index->p_memsz;
    return UNW_OBJ(search_unwind_table)(space, address, &table, info, needs_rules, arg);
}

static void *open_exidx_space(void)
{
    UNW_OBJ(unwind_method) = BY_EXIDX_ALONE;
    return open_space();
}

static step_result step(void *space, const frame_step *frame)
{
    asking asked = {frame, (unw_word_t)frame->bias, PC};
    unw_cursor_t cursor;
    if (unw_init_remote(&cursor, space, &asked) != 0)
        return STEP_FAILED;
    /* A root and code that was built without tables look the same. */
    return unw_step(&cursor) > 0 ? take_caller(&cursor, &asked, SP) : STEP_NO_TABLE;
}

const unwind_engine arm_engine = {HWS_ARM, EM_ARM, PC, SP, FP, open_exidx_space, close_space, step};
#endif
