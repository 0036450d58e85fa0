#include "profile/unwind/engine.h"

#ifdef __aarch64__
#include <libunwind-aarch64.h>

#define SAMPLED                                                                                              \
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27,    \
        28, 29, 30, 31, 32
#define PRESERVED UNW_AARCH64_X29, UNW_AARCH64_X30, UNW_AARCH64_X19
#include "profile/unwind/dwarf.h"

enum { FP = 29, SP = 31, PC };

static step_result step(void *space, const frame_step *frame)
{
    return step_by_table(space, frame, PC, SP);
}

const unwind_engine arm64_engine = {HWS_ARM64,         EM_AARCH64,  PC,   SP,      FP,
                                    open_cached_space, close_space, step, describe};
#endif
