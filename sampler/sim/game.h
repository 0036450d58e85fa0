/* The game that the simulated GPU runs: four scenes of three seconds each, over and over. */
#ifndef HWS_SIM_GAME_H
#define HWS_SIM_GAME_H

#include "gpu/catalog/counters.h"

#define HWS_GAME_SCENE_NS INT64_C(3000000000)
#define HWS_GAME_TOP_HZ 850000000

enum { HWS_GAME_MENU, HWS_GAME_FRAGMENT_BOUND, HWS_GAME_BANDWIDTH_BOUND, HWS_GAME_IDLE, HWS_GAME_SCENES };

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

/* The game as one GPU plays it. */
typedef struct hws_game {
    double cores, slices, warp_width, tile_pixels, task_pixels, task_vertices, varying_slots, fma_share;
    hws_game_counter counters[HWS_MALI_MAX_RAW]; /* Those that the game moves. */
    size_t counter_count;
} hws_game;

void hws_game_init(hws_game *game, const hws_mali_product *product, const hws_mali_config *config);
/* Times count from the game's start. */
void hws_game_play(const hws_game *game, int64_t from_ns, int64_t to_ns, double amounts[GAME_AMOUNTS]);
int64_t hws_game_clock_hz(int64_t at_ns);

/* False for a counter that stays at zero. `name` is in full. */
bool hws_game_share_of(const char *name, hws_game_counter *out);

#endif
