#include "profile/unwind/engine.h"

#ifdef __x86_64__
#include <libunwind-x86_64.h>

/* perf has ax, bx, cx, dx, si, di, bp, sp, ip, r8...; DWARF ax, dx, cx, bx, si, di, bp, sp, r8..., ip. */
#define SAMPLED 0, 3, 2, 1, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16, 8
#define PRESERVED UNW_X86_64_RBP, UNW_X86_64_RBX, UNW_X86_64_R12
#include "profile/unwind/dwarf.h"

enum { FP = 6, SP, PC };

static step_result step(void *space, const frame_step *frame)
{
    return step_by_table(space, frame, PC, SP);
}

const unwind_engine x86_64_engine = {HWS_X86_64,        EM_X86_64,   PC,   SP,      FP,
                                     open_cached_space, close_space, step, describe};
#endif
