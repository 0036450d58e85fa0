/* Work of a known size, and the kernel's own account of it. */
#ifndef CHECK_WORKLOADS_H
#define CHECK_WORKLOADS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    WORKLOAD_PAGES = 1024,
    WORKLOAD_SLEEPS = 100,
    WORKLOAD_SPIN_MS = 200,
    WORKLOAD_INSTRUCTIONS = 100000000
};

void workload_touch_pages(void);
void workload_sleep(void);
void workload_spin(void);
/* Runs WORKLOAD_INSTRUCTIONS, if this processor is one that the loop is written for. */
void workload_loop(void);
extern const bool workload_has_loop;

/* The process's running totals. */
int64_t account_page_faults(void);
int64_t account_context_switches(void);
int64_t account_cpu_ns(void);

#endif
