/* The table of vendors, and finding the GPUs through it. Nothing stays open. */
#ifndef HWS_GPU_VENDORS_H
#define HWS_GPU_VENDORS_H

#include "gpu/gpu.h"

#define HWS_MAX_GPUS 4

/* Ended by NULL. */
extern const hws_gpu_vendor *const hws_gpu_vendors[];

/* Those with counters come first. With no GPU, all[0] is `none`, which says why. */
typedef struct hws_gpus {
    hws_gpu *all[HWS_MAX_GPUS];
    unsigned count;
    hws_gpu none;
} hws_gpus;

void hws_gpus_find(const hws_os *os, hws_gpus *gpus);
/* A machine that has only the product so named. */
void hws_gpus_imagine(const char *product, hws_gpus *gpus);
void hws_gpus_free(hws_gpus *gpus);

#endif
