/* The recordings of Arm's real driver in the reference data's mali/traces. */
#ifndef TESTS_SUPPORT_MALI_TRACES_H
#define TESTS_SUPPORT_MALI_TRACES_H

#include <cJSON.h>

#include "gpu/mali/sim/driver.h"

#define MEMBER cJSON_GetObjectItemCaseSensitive

/* There must be at least one. */
void for_each_trace(void (*visit)(const char *file, cJSON *trace));

/* A simulator of the recorded GPU and driver, with no game. */
hws_sim_model trace_model(const cJSON *trace);

int64_t trace_number(const cJSON *object, const char *key); /* 0 when absent. */
bool trace_says(const cJSON *object, const char *key, const char *text);
/* Decodes a member in hexadecimal, and gives its length. */
size_t trace_bytes(const cJSON *object, const char *key, void *out, size_t size);
/* What the system call gave: its result, or a negative errno. */
long trace_result(const cJSON *call);
/* Puts the sample that a call fetched where it lay in the mapping. */
void trace_memory(const cJSON *call, unsigned char *mapping, size_t size);

#endif
