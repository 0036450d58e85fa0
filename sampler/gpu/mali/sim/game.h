/* The game that the simulated GPU runs: four scenes of three seconds each, over and over. */
#ifndef HWS_GPU_MALI_SIM_GAME_H
#define HWS_GPU_MALI_SIM_GAME_H

#include "gpu/mali/sim/shares.h"

#define HWS_GAME_SCENE_NS INT64_C(3000000000)
#define HWS_GAME_TOP_HZ 850000000

enum { HWS_GAME_MENU, HWS_GAME_FRAGMENT_BOUND, HWS_GAME_BANDWIDTH_BOUND, HWS_GAME_IDLE, HWS_GAME_SCENES };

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

#endif
