/* Samples of one GPU's hardware counters, through whichever kernel interface it has. */
#ifndef HWS_GPU_READER_H
#define HWS_GPU_READER_H

#include "gpu/decode.h"
#include "gpu/device.h"

/* A sample's counts go into the reader's decoder; this is the rest. */
typedef struct hws_gpu_sample {
    int64_t start_ns, end_ns; /* On CLOCK_MONOTONIC_RAW. */
    uint64_t cycles;          /* Of the GPU's fastest clock. 0 when the driver does not count them. */
    bool is_broken;           /* Its counts are not to be used. */
    bool is_suspect;          /* If all its counts are zero, the driver may have lost them. */
    bool was_protected;       /* Part of it was spent in protected mode, where nothing is counted. */
} hws_gpu_sample;

typedef struct hws_gpu_reader hws_gpu_reader;

/* All but open() give a negative errno on failure. */
typedef struct hws_gpu_backend {
    const char *name;
    hws_status (*open)(hws_gpu_reader *reader, hws_error *error);
    long (*start)(hws_gpu_reader *reader);
    long (*sample_now)(hws_gpu_reader *reader);
    long (*stop)(hws_gpu_reader *reader); /* Ends the timer's work with one last sample. */
    long (*next)(hws_gpu_reader *reader, hws_gpu_sample *out); /* 1 for a sample, 0 when none waits. */
} hws_gpu_backend;

struct hws_gpu_reader {
    /* Set by the owner. */
    const hws_os *os;
    hws_gpu *gpu;
    hws_mali_decoder *decoder;
    int64_t period_ns; /* At most a second. 0 when sampling by hand. */

    const hws_gpu_backend *backend; /* NULL while closed. */
    int device_fd;
    int fd;
    unsigned slots; /* How many samples can wait. */
    bool is_timed;  /* The driver takes the samples. Otherwise each needs a sample_now(). */
    bool has_cycles;
    bool is_oversized; /* Its dumps have more blocks than the GPU's properties imply. */
    const unsigned char *mapping;
    size_t mapping_size;
    int64_t last_end_ns;

    /* vinstr and panfrost */
    unsigned dump_version;
    size_t dump_size;
    void *dump;
    hws_gpu_sample dumped; /* What `dump` holds, if its end is not 0. */

    /* kinstr_prfcnt */
    size_t item_size;
    unsigned block_count;
    uint16_t values_per_block[HWS_MALI_BLOCK_TYPES];
    bool last_was_short;
};

/* Chooses the interface. Holds nothing on failure. */
hws_status hws_gpu_reader_open(hws_gpu_reader *reader, hws_error *error);
void hws_gpu_reader_close(hws_gpu_reader *reader); /* Accepts a closed one. */

/* The name of the interface that works, as far as can be found out without disturbing a recording. If none
 * does, NULL and the GPU's `no_counters` says why. */
const char *hws_gpu_reader_try(const hws_os *os, hws_gpu *gpu);

/* ---- For the back ends ---- */

/* Before release r49, a CSF driver wipes all readers' counts since the last sample whenever one of them
 * comes, starts, stops or goes. */
static inline bool hws_kbase_wipes_counts(hws_gpu_version version)
{
    return version.api == HWS_API_CSF && !hws_kbase_is_from(version, 0, 30);
}

extern const hws_gpu_backend hws_vinstr_backend;
extern const hws_gpu_backend hws_kinstr_backend;
extern const hws_gpu_backend hws_panfrost_backend;

long hws_gpu_reader_map(hws_gpu_reader *reader, size_t size);
/* Releases the mapping and the reader's own descriptor, but not the device's. */
void hws_gpu_reader_release(hws_gpu_reader *reader);
/* 1 when a sample waits, 0 when none does, or a negative errno when the driver has hung up. */
long hws_gpu_reader_poll(const hws_gpu_reader *reader);
/* An ioctl on the reader's own descriptor. */
long hws_gpu_reader_call(const hws_gpu_reader *reader, uint32_t request, void *argument);

hws_status hws_panfrost_fail(const hws_gpu *gpu, long result, hws_error *error);

#endif
