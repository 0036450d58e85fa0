/* A context is one view of a machine. It never changes once open, so threads may share it. */
#ifndef HWSCOPE_CONTEXT_H
#define HWSCOPE_CONTEXT_H

#include "hwscope/os.h"

typedef struct hws_context hws_context;

typedef struct hws_context_options {
    size_t size;            /* sizeof(hws_context_options) */
    const hws_os *os;       /* Must outlive the context. NULL for the real system calls. */
    const char *sysroot;    /* Reads another device's dump of /proc and /sys. Ignored with `os`. */
    const char *listed_gpu; /* Lists this Mali product's counters in place of the GPU's that is present. */
    const char *program;    /* The hwscope program's own file, for sources that run a copy of it. */
} hws_context_options;

/* `options` may be NULL. */
HWS_API hws_status hws_context_open(const hws_context_options *options, hws_context **out, hws_error *error);
HWS_API void hws_context_close(hws_context *context);

typedef enum hws_target_kind {
    HWS_TARGET_DEFAULT = 0, /* The most that this user may see. */
    HWS_TARGET_SYSTEM = 1,
    HWS_TARGET_PROCESS = 2, /* A running process with all its threads. */
    HWS_TARGET_COMMAND = 3, /* A forked child that has yet to exec: counted, with its children, from exec. */
    HWS_TARGET_APP = 4,     /* A process by name: waited for, and followed through restarts. */
    HWS_TARGET_CGROUP = 5,
    HWS_TARGET_THREAD = 6 /* The thread that opens the sampler. */
} hws_target_kind;

typedef struct hws_target {
    hws_target_kind kind;
    int pid;          /* PROCESS and COMMAND. When listing, 0 stands for any process of this user. */
    const char *name; /* APP: the name. CGROUP: the path. */
} hws_target;

typedef enum hws_topic {
    HWS_TOPIC_DEVICE = 0, /* The machine, its CPUs and GPUs, and the state of each source. */
    HWS_TOPIC_APPS = 1    /* What can be named as an app target. */
} hws_topic;

typedef enum hws_fact_type {
    HWS_FACT_NULL = 0,
    HWS_FACT_TEXT = 1,
    HWS_FACT_INTEGER = 2,
    HWS_FACT_FLAG = 3,
    HWS_FACT_LIST = 4 /* An empty list, unless other facts fill it. */
} hws_fact_type;

/* A leaf of a tree. In `path`, "/" separates levels and a number indexes a list: "cpu/clusters/0/max_khz". */
typedef struct hws_fact {
    const char *path;
    hws_fact_type type;
    const char *text;
    int64_t integer;
} hws_fact;

typedef void (*hws_fact_visitor)(void *arg, const hws_fact *fact);

/* `target` may be NULL. */
HWS_API void hws_describe(const hws_context *context, hws_topic topic, const hws_target *target,
                          hws_fact_visitor visit, void *arg);

#endif
