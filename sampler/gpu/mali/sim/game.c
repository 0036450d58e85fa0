#include "gpu/mali/sim/game.h"

#include <stdlib.h>
#include <string.h>

/* The load is steady within a slice, and sways from one to the next. */
#define SLICE_NS INT64_C(20000000)

/* `busy` is a share of the time, and all other shares are of the busy time. */
typedef struct {
    double hz, busy, fps;
    double fragment_queue, geometry_queue;
    double cycles_per_fragment, overdraw, fragments_per_primitive;
    double arithmetic, load_store, varying, texture;
    double reads, writes, read_stalls, write_stalls, late_reads;
} scene;

/* clang-format off */
static const scene scenes[HWS_GAME_SCENES] = {
    /*                            clock           busy  fps  queues    fragments     units               bus       stalls     late */
    [HWS_GAME_MENU]            = {400e6,           .22, 60, .80, .18,  3, 1.4, 900, .25, .08, .20, .35, .10, .08, .02, .010, .04},
    [HWS_GAME_FRAGMENT_BOUND]  = {HWS_GAME_TOP_HZ, .97, 48, .97, .22, 14, 3.6,  40, .88, .18, .30, .42, .06, .02, .02, .005, .05},
    [HWS_GAME_BANDWIDTH_BOUND] = {HWS_GAME_TOP_HZ, .96, 40, .95, .30, 28, 2.1,  25, .28, .24, .16, .38, .27, .11, .35, .150, .50},
    [HWS_GAME_IDLE]            = {200e6,             0,  0,   0,   0,  1, 1.0,   1},
};
/* clang-format on */

static const scene *scene_at(int64_t at_ns)
{
    return &scenes[at_ns / HWS_GAME_SCENE_NS % HWS_GAME_SCENES];
}

int64_t hws_game_clock_hz(int64_t at_ns)
{
    return (int64_t)scene_at(at_ns)->hz;
}

/* From -1 to 1 and back, every `period` slices. */
static double wave(int64_t slice, int period)
{
    double phase = (double)(slice % period) / period;
    return phase < 0.5 ? 4 * phase - 1 : 3 - 4 * phase;
}

/* Moves a share by up to 15% of its distance from 0 or 1, whichever is nearer. */
static double sway(double share, int64_t slice, int period)
{
    double room = share < 0.5 ? share : 1 - share;
    return share + room * (0.10 * wave(slice, period) + 0.05 * wave(slice, 13));
}

static void play_slice(const hws_game *game, int64_t slice, double seconds, double sum[GAME_AMOUNTS])
{
    const scene *s = scene_at(slice * SLICE_NS);
    double active = s->hz * seconds * sway(s->busy, slice, 50);
    double core = active * game->cores * 0.97;
    double fragment = sway(s->fragment_queue, slice, 75);
    double geometry = sway(s->geometry_queue, slice, 30);
    double fragments = core * fragment / s->cycles_per_fragment * 2 * sway(0.5, slice, 50);
    double pixels = fragments / (s->overdraw * 2 * sway(0.5, slice, 75));
    double primitives = fragments / s->fragments_per_primitive;
    double arithmetic = core * sway(s->arithmetic, slice, 50);
    double bus = active * game->slices;
    double reads = bus * sway(s->reads, slice, 75);
    const double amounts[GAME_AMOUNTS] = {
        [GAME_CLOCK] = s->hz * seconds,
        [GAME_ACTIVE] = active,
        [GAME_FRAMES] = s->fps * seconds,
        [GAME_FRAGMENT_QUEUE] = active * fragment,
        [GAME_GEOMETRY_QUEUE] = active * geometry,
        [GAME_PRIMITIVES] = primitives,
        [GAME_VERTEX_TASKS] = primitives / game->task_vertices,
        [GAME_VERTEX_WARPS] = primitives * 1.45 / game->warp_width,
        [GAME_PIXELS] = pixels,
        [GAME_PIXEL_TASKS] = pixels / game->task_pixels,
        [GAME_TILES] = pixels / game->tile_pixels,
        [GAME_FRAGMENTS] = fragments,
        [GAME_FRAGMENT_WARPS] = fragments / game->warp_width,
        [GAME_CORE] = core,
        [GAME_CORE_FRAGMENT] = core * fragment,
        [GAME_CORE_GEOMETRY] = core * geometry * 0.7,
        [GAME_ARITHMETIC] = arithmetic,
        [GAME_FMA] = arithmetic * game->fma_share,
        [GAME_LOAD_STORE] = core * sway(s->load_store, slice, 30),
        [GAME_VARYING_SLOTS] = core * sway(s->varying, slice, 75) * game->varying_slots,
        [GAME_TEXTURE] = core * sway(s->texture, slice, 25),
        [GAME_READS] = reads,
        [GAME_PROMPT_READS] = reads * (1 - s->late_reads),
        [GAME_LATE_READS] = reads * s->late_reads,
        [GAME_WRITES] = bus * sway(s->writes, slice, 50),
        [GAME_READ_STALLS] = bus * sway(s->read_stalls, slice, 75),
        [GAME_WRITE_STALLS] = bus * sway(s->write_stalls, slice, 50),
    };
    for (unsigned at = 0; at < GAME_AMOUNTS; at++)
        sum[at] += amounts[at];
}

void hws_game_play(const hws_game *game, int64_t from_ns, int64_t to_ns, double amounts[GAME_AMOUNTS])
{
    memset(amounts, 0, GAME_AMOUNTS * sizeof *amounts);
    while (from_ns < to_ns) {
        int64_t slice = from_ns / SLICE_NS;
        int64_t until_ns = (slice + 1) * SLICE_NS < to_ns ? (slice + 1) * SLICE_NS : to_ns;
        play_slice(game, slice, (double)(until_ns - from_ns) / 1e9, amounts);
        from_ns = until_ns;
    }
}

static void take_constant(void *arg, const hws_counter *counter)
{
    *(double *)arg = (double)strtol(counter->formula, NULL, 10);
}

/* The whole number that the product's formulas use, or 1 if they have none of this name. */
static double constant(const hws_mali_product *product, const hws_mali_config *config, const char *name)
{
    double value = 1;
    hws_mali_offer(&(hws_query){.name = name, .visit = take_constant, .arg = &value}, product, config, NULL);
    return value;
}

void hws_game_init(hws_game *game, const hws_mali_product *product, const hws_mali_config *config)
{
    double task_side = constant(product, config, "MaliFragQueueTaskSize") *
                       constant(product, config, "MaliMainQueueTaskSize");
    *game = (hws_game){
        .cores = hws_mali_core_count(config),
        .slices = config->l2_slices,
        .warp_width = product->warp_width,
        .tile_pixels = product->tile_size * product->tile_size,
        .task_pixels = task_side * task_side,
        .task_vertices = constant(product, config, "MaliGPUGeomTaskSize"),
        .varying_slots = constant(product, config, "MaliVarSlotPerCy"),
        /* Architecture 9 issues to each pipe at once, 10 to one pipe a cycle, and later ones to two. */
        .fma_share = product->arch_major < 10    ? 1
                     : product->arch_major == 10 ? 0.7
                                                 : 1.7,
    };
    hws_game_counter counter;
    for (size_t cursor = 0; hws_mali_next_raw(product, &cursor, &counter.raw);)
        if (hws_game_share_of(counter.raw.name, &counter))
            game->counters[game->counter_count++] = counter;
}
