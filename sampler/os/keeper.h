/* A small process that holds descriptors open for others to reach as /proc/PID/fd/N, and that removes a
 * temporary folder however its maker ends. It stays until it is dismissed, or else until a given process has
 * ended and nobody has its lifeline open. */
#ifndef HWS_OS_KEEPER_H
#define HWS_OS_KEEPER_H

#include "os/files.h"

/* The numbers that the kept descriptors have in it. */
enum { HWS_FIRST_KEPT = 1, HWS_MOST_KEPT = 2 };

typedef struct hws_keeper {
    int pid; /* 0 until it has started. */
    int lifeline;
    char folder[128]; /* Empty if none could be made. */
    char file[256];   /* The one file that it may hold. */
} hws_keeper;

typedef struct hws_keeper_plan {
    int kept[HWS_MOST_KEPT];
    const char *file; /* Within the folder. Its folders are made. */
    int outlives; /* 0 for the caller, whose lifeline is then inherited through exec, and whose child it is
                     not. */
} hws_keeper_plan;

/* These give a negative errno on failure. */
int hws_keeper_start(hws_keeper *self, const hws_keeper_plan *plan);
int hws_keeper_write_file(const hws_keeper *self, const char *text);
/* Removes the folder. One that `lingers` ends two seconds later, and is not waited for. Accepts one that
 * never started. */
void hws_keeper_dismiss(hws_keeper *self, bool lingers);

/* Whether a descriptor is of memory with this size, which nobody can change. */
bool hws_is_sealed_memory(int fd, size_t size);

#endif
