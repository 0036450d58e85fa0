/* What the samplers of one context share, because the machine has only one of it. */
#ifndef HWS_CORE_CONTEXT_H
#define HWS_CORE_CONTEXT_H

#include <pthread.h>

#include "hwscope/context.h"

typedef struct hws_shared {
    pthread_mutex_t lock;
    struct hws_gpu_reader *gpu_readers;
} hws_shared;

hws_shared *hws_context_shared(const hws_context *context);

#endif
