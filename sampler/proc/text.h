/* Parsers of the files in /proc. */
#ifndef HWS_PROC_TEXT_H
#define HWS_PROC_TEXT_H

#include <stdbool.h>
#include <stdint.h>

/* /proc counts time in these on every architecture that hwscope runs on. */
#define HWS_TICK_NS INT64_C(10000000)

/* A "cpuN" line of /proc/stat, in ticks. */
typedef struct hws_cpu_times {
    int64_t cpu;
    int64_t busy;
    int64_t idle; /* Waiting for a disk is idle too. */
} hws_cpu_times;

bool hws_parse_cpu_times(const char *line, hws_cpu_times *out);

/* A line of /proc/meminfo, in bytes. HWS_NOT_MEASURED if there is none. */
int64_t hws_parse_kilobytes(const char *text, const char *key);

/* /proc/PID/stat. */
typedef struct hws_process_stat {
    char name[32];
    bool has_exited;
    bool is_being_reaped;
    bool first_thread_has_exited; /* Its files then show no arguments and no memory. It is among `threads`. */
    bool is_thread;               /* Not the first of its process. */
    bool is_kernel;
    bool is_unexecuted_fork;
    bool disowns_children; /* It ignores SIGCHLD, so their time never reaches `reaped_ns`. */
    int parent;
    int group;
    int session;
    int64_t cpu_ns;
    int64_t reaped_ns; /* The CPU time of the children that it has waited for. */
    int64_t system_ns; /* The kernel's part of each. */
    int64_t reaped_system_ns;
    int64_t faults;
    int64_t reaped_faults;
    int64_t threads;
    int64_t started_ns; /* On CLOCK_BOOTTIME. */
    int64_t mapped_bytes;
    int64_t resident_pages;
} hws_process_stat;

bool hws_parse_process_stat(const char *text, hws_process_stat *out);

#endif
