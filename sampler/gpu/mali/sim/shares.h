/* How each hardware counter follows the game. */
#ifndef HWS_GPU_MALI_SIM_SHARES_H
#define HWS_GPU_MALI_SIM_SHARES_H

#include "gpu/mali/catalog/counters.h"

/* What the game does, in totals over the whole GPU. Each counter is a fixed multiple of one of these. */
typedef enum hws_game_amount {
    GAME_NOTHING = 0,
    GAME_CLOCK, /* Cycles, whether or not the GPU was on. */
    GAME_ACTIVE,
    GAME_FRAMES,
    GAME_FRAGMENT_QUEUE,
    GAME_GEOMETRY_QUEUE,
    GAME_PRIMITIVES,
    GAME_VERTEX_TASKS,
    GAME_VERTEX_WARPS,
    GAME_PIXELS,
    GAME_PIXEL_TASKS,
    GAME_TILES,
    GAME_FRAGMENTS,
    GAME_FRAGMENT_WARPS,
    GAME_CORE, /* Active cycles of all cores. Those that follow are the cycles of one part of a core. */
    GAME_CORE_FRAGMENT,
    GAME_CORE_GEOMETRY,
    GAME_ARITHMETIC,
    GAME_FMA, /* The instructions that, with the other pipes' share, take GAME_ARITHMETIC cycles. */
    GAME_LOAD_STORE,
    GAME_VARYING_SLOTS,
    GAME_TEXTURE,
    GAME_READS, /* Beats on the external bus. */
    GAME_PROMPT_READS,
    GAME_LATE_READS,
    GAME_WRITES,
    GAME_READ_STALLS,
    GAME_WRITE_STALLS,
    GAME_AMOUNTS
} hws_game_amount;

typedef struct hws_game_counter {
    hws_mali_raw raw;
    hws_game_amount amount;
    double factor;
} hws_game_counter;

/* False for a counter that stays at zero. `name` is in full. */
bool hws_game_share_of(const char *name, hws_game_counter *out);

#endif
