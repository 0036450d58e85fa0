/* Counts what the calling thread does in a piece of code. Usage: measure_code [COUNTER,...] */
#include <hwscope/hwscope.h>
#include <stdio.h>

static void work(void)
{
    for (volatile int at = 0; at < 10000000; at++)
        continue;
}

static void print_value(void *sampler, const hws_counter *counter)
{
    double value;
    if (hws_sampler_value(sampler, hws_counter_id(counter->name), &value) == HWS_OK)
        printf("%s: %.12g\n", counter->name, value);
}

int main(int argc, char **argv)
{
    hws_sampler_options options = {.size = sizeof options,
                                   .counters = argc > 1 ? argv[1] : "cpu.cycles,cpu.instructions,cpu.ipc",
                                   .target = {.kind = HWS_TARGET_THREAD}};
    hws_context *context = NULL;
    hws_sampler *sampler = NULL;
    hws_error error;
    bool ok = hws_context_open(NULL, &context, &error) == HWS_OK &&
              hws_sampler_open(context, &options, &sampler, &error) == HWS_OK &&
              hws_sampler_start(sampler, &error) == HWS_OK;
    if (ok) {
        work();
        ok = hws_sampler_sample(sampler, &error) == HWS_OK;
    }
    if (ok)
        hws_list_counters(context, &options.target, print_value, sampler);
    else
        fprintf(stderr, "%s\n%s\n", error.cause, error.remedy);
    hws_sampler_close(sampler);
    hws_context_close(context);
    return ok ? 0 : 1;
}
