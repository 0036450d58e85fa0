/* The CPUs of a machine, grouped into clusters of one core type at one top clock. */
#ifndef HWSCOPE_TOPOLOGY_H
#define HWSCOPE_TOPOLOGY_H

#include "hwscope/context.h"

#define HWS_MAX_CPUS 1024
#define HWS_MAX_CLUSTERS 16

typedef struct hws_cluster {
    char core[48];    /* "Cortex-A55". Empty when unknown. */
    uint32_t midr;    /* Arm's identification register. 0 when unknown. */
    uint32_t max_khz; /* 0 when unknown. */
} hws_cluster;

typedef struct hws_topology {
    unsigned cpu_count; /* One more than the highest CPU number, offline CPUs included. */
    unsigned cluster_count;
    hws_cluster clusters[HWS_MAX_CLUSTERS]; /* Slowest first. */
    int8_t cluster_of[HWS_MAX_CPUS];        /* -1 where there is no such CPU. */
    bool online[HWS_MAX_CPUS];
} hws_topology;

HWS_API hws_status hws_topology_read(const hws_context *context, hws_topology *out, hws_error *error);

#endif
