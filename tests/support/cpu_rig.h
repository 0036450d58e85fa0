/* Samples the fake machine by hand, and adds up the rows. */
#ifndef TESTS_SUPPORT_CPU_RIG_H
#define TESTS_SUPPORT_CPU_RIG_H

#include <math.h>
#include <string.h>

#include "support/fake_perf.h"
#include "support/suite.h"

typedef struct {
    hws_context *context;
    hws_sampler *sampler;
    hws_error error;
    hws_series_set *series;
    hws_sum sums[HWS_MAX_SERIES];
    char statements[8192]; /* Notes and conditions, as "name=detail\n". */
} cpu_rig_state;

extern cpu_rig_state cpu_rig;

/* Opens and starts a sampler on the fake machine. A failure is in cpu_rig.error. */
hws_status cpu_rig_try(hws_sampler_options options);
void cpu_rig_start(hws_sampler_options options);
/* Lets time pass, then takes a sample. */
void cpu_rig_run(int64_t ns, int task_cpu);
void cpu_rig_forget(void);
/* Checks that no event is left open. */
void cpu_rig_close(void);

bool cpu_rig_has(const char *series);
hws_reading cpu_rig_read(const char *series);

/* What the fake machine's catalog says of a name. */
typedef struct {
    hws_status status;
    char name[HWS_NAME_SIZE];
    char unit[32];
    char formula[HWS_TEXT_SIZE];
    char text[3 * HWS_TEXT_SIZE]; /* Description, reason and remedy. */
    uint64_t type, config, config1;
} listed_counter;

listed_counter cpu_rig_find(hws_target_kind kind, int pid, const char *name);

#define ck_assert_has(text, part)                                                                            \
    ck_assert_msg(strstr((text), (part)) != NULL, "no \"%s\" in: %.900s", (part), (text))

#endif
