/* The inside of the simulated kbase driver. It has no thread: before each request, the samples
 * that its timers would have taken are made up. One lock covers every request. */
#ifndef HWS_GPU_MALI_SIM_DRIVER_H
#define HWS_GPU_MALI_SIM_DRIVER_H

#include <pthread.h>

#include "gpu/mali/decode.h"
#include "gpu/mali/kbase_abi.h"
#include "gpu/mali/mali.h"
#include "gpu/mali/sim/game.h"
#include "hwscope/sim.h"

/* The machine to simulate. Tests change it to meet other releases and their faults. */
typedef struct hws_sim_model {
    const hws_mali_product *product;
    hws_mali_config config;
    hws_mali_version version;
    unsigned gpu_count;     /* All alike. */
    unsigned clock_domains; /* How many cycle counts a sample has: up to 2. */
    bool has_clock_file;
    bool plays; /* Without the game, only hws_sim_count() moves the counters. */

    unsigned extra_blocks; /* At the end of a vinstr dump. */
    unsigned most_buffers; /* vinstr finds no memory for more. 0 for no limit. */
    uint32_t sample_flags; /* These three are for kinstr_prfcnt's samples. */
    uint32_t core_state;   /* 0 for that of a working core. */
    bool omits_blocks;
} hws_sim_model;

/* A typical GPU of this name, on a driver of its time. */
hws_status hws_sim_model_named(const char *name, hws_sim_model *out, hws_error *error);
hws_status hws_sim_open_model(const hws_os *inner, const hws_sim_model *model, hws_sim **out,
                              hws_error *error);
/* Adds to every counter of every block, for each reader's next sample. */
void hws_sim_count(hws_sim *sim, uint64_t amount);

typedef enum { SIM_DEVICE, SIM_VINSTR, SIM_KINSTR, SIM_CLOCK_FILE, SIM_CAP_FILE } hws_sim_kind;

enum { SIM_MAX_FILES = 128, SIM_MAX_VALUES = 128 };

/* One block of each type, since all blocks of a type count alike. */
typedef struct hws_sim_counts {
    int64_t start_ns, end_ns;
    uint64_t cycles[2];
    uint64_t values[HWS_MALI_BLOCK_TYPES][SIM_MAX_VALUES];
} hws_sim_counts;

typedef struct hws_sim_file {
    hws_sim_kind kind;
    int fd;
    unsigned gpu; /* Which device it is, whether it is locked, and its handshake. */
    bool is_locked, has_version, has_flags;

    /* A reader's ring. The three counts only grow: written >= fetched >= returned. */
    unsigned char *ring;
    size_t slot_size;
    unsigned slots;
    uint64_t written, fetched, returned;
    vinstr_timed_sample stamps[VINSTR_MAX_BUFFERS];

    uint64_t enabled[HWS_MALI_BLOCK_TYPES][2];
    bool is_started;
    bool skipped_ticks;
    uint64_t tag;
    int64_t period_ns;
    int64_t due_ns;      /* When its next periodic sample is due. */
    hws_sim_counts kept; /* What the hardware's dumps have given it since its last sample. */
    uint64_t counted;    /* By hws_sim_count(), and still in the hardware. */
    long (*take_timed_sample)(const hws_sim *sim, struct hws_sim_file *reader, int64_t end_ns);
    double fractions[HWS_MALI_MAX_RAW];
} hws_sim_file;

struct hws_sim {
    hws_os os;
    hws_sim_model model;
    hws_game game;
    int64_t start_ns;
    int64_t kinstr_tick_ns; /* When the timer that all kinstr_prfcnt readers share fires next, or 0. */
    unsigned instances[HWS_MALI_BLOCK_TYPES + 1]; /* Of each type of block, and of holes. */
    pthread_mutex_t lock;
    int fds[SIM_MAX_FILES]; /* Atomic, so that calls on other descriptors need no lock. -1 where free. */
    hws_sim_file *files[SIM_MAX_FILES];
};

static inline int64_t hws_sim_now(const hws_sim *sim)
{
    return sim->os.inner->now(sim->os.inner, CLOCK_MONOTONIC_RAW);
}

static inline bool hws_sim_is_from(const hws_sim *sim, unsigned jm_minor, unsigned csf_minor)
{
    return hws_kbase_is_from(sim->model.version, jm_minor, csf_minor);
}

/* files.c. Where a descriptor is in the table, or -1. */
int hws_sim_place_of(const hws_sim *sim, int fd);
/* A new descriptor, with a ring if it has slots; or a negative errno. */
int hws_sim_add_file(hws_sim *sim, const hws_sim_file *file);
void hws_sim_remove_file(hws_sim *sim, int place);

/* counts.c. What a reader has counted up to `end_ns`, from where it then counts anew. */
void hws_sim_take_counts(const hws_sim *sim, hws_sim_file *reader, int64_t end_ns, hws_sim_counts *out);
void hws_sim_restart_counts(const hws_sim *sim, hws_sim_file *reader);
/* What the driver does whenever a reader comes, starts, stops or goes. */
void hws_sim_change_readers(const hws_sim *sim);

/* timers.c. A period of 0 is none. */
void hws_sim_set_period(const hws_sim *sim, hws_sim_file *reader, uint32_t period_ns);
void hws_sim_reschedule_kinstr(hws_sim *sim, int64_t now_ns);
void hws_sim_run_timers(hws_sim *sim);

/* device.c, vinstr.c and kinstr.c. Each gives what the system call would. */
long hws_sim_device_request(hws_sim *sim, hws_sim_file *device, uint32_t request, void *argument);
long hws_sim_vinstr_setup(hws_sim *sim, const vinstr_setup *setup);
long hws_sim_vinstr_request(hws_sim *sim, hws_sim_file *reader, uint32_t request, void *argument);
long hws_sim_kinstr_enumerate(const hws_sim *sim, kinstr_enumeration *list);
long hws_sim_kinstr_setup(hws_sim *sim, kinstr_setup *setup);
long hws_sim_kinstr_request(hws_sim *sim, hws_sim_file *reader, uint32_t request, void *argument);

#endif
