/* Prints the ns that one value costs, from the read to the ring and out of it, with 12 multiplexed events on
 * each of CPUS made-up CPUs. It is a Check program because the fake machine needs one. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "core/sampling/sampler.h"
#include "support/cpu_rig.h"

START_TEST(measure)
{
    const char *given = getenv("CPUS");
    unsigned cpus = given != NULL ? (unsigned)strtoul(given, NULL, 10) : 8;
    fake_perf_reset((const fake_cluster[]){{0x411fd401, cpus, 7, 8}, {0}});
    cpu_rig_start((hws_sampler_options){
        .counters = "r1,r2,r3,r4,r5,r6,r7,r8,r9,ra,rb,rc", .target = {HWS_TARGET_SYSTEM}, .per_cpu = true});
    unsigned samples = 500000 / cpus;
    int64_t spent_ns = 0;
    for (unsigned sample = 0; sample < samples; sample++) {
        fake_pass(1000000, FAKE_ASLEEP);
        int64_t before = fake.native.now(&fake.native, CLOCK_MONOTONIC);
        hws_pacing_step(cpu_rig.sampler, false);
        hws_sampler_drain(cpu_rig.sampler, &(hws_sink){0});
        spent_ns += fake.native.now(&fake.native, CLOCK_MONOTONIC) - before;
    }
    printf("%f\n", (double)spent_ns / ((double)samples * cpus * 12));
    cpu_rig_close();
}
END_TEST

TESTS(measure)
