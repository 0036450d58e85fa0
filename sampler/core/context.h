/* What the samplers of one context share, because the machine has only one of it. */
#ifndef HWS_CORE_CONTEXT_H
#define HWS_CORE_CONTEXT_H

#include <pthread.h>

#include "hwscope/topology.h"

/* It holds while the same CPUs are online. */
typedef struct hws_known_topology {
    hws_topology cpus;
    char online[256];
    int64_t until_ns;
} hws_known_topology;

typedef struct hws_shared {
    pthread_mutex_t lock;
    struct hws_gpu_reader *gpu_readers;
    pthread_mutex_t topology_lock;
    hws_known_topology topology;
    int android_tools; /* Atomic. 1 if they can be used, -1 if not, and 0 until that is known. */
} hws_shared;

hws_shared *hws_context_shared(const hws_context *context);

#endif
