/* The library's threads, and how they sleep. */
#ifndef HWS_OS_THREAD_H
#define HWS_OS_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* The thread takes no signals. Returns a negative errno on failure. */
int hws_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *arg);

/* Makes the calling thread wake on time, as far as this user may: no timer slack, and real-time priority. */
void hws_thread_be_punctual(void);

/* Opens once. Zero is closed. */
typedef struct hws_gate {
    int32_t is_open;
} hws_gate;

void hws_gate_open(hws_gate *gate);
bool hws_gate_is_open(const hws_gate *gate);
/* Sleeps until the gate opens (true) or CLOCK_MONOTONIC reaches the deadline. INT64_MAX is never. */
bool hws_gate_wait(hws_gate *gate, int64_t deadline_ns);

#endif
