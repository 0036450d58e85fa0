/* Prints the counters that can be had, with their ids. Usage: list_counters [MALI_PRODUCT] */
#include <hwscope/hwscope.h>
#include <stdio.h>

static void print_counter(void *arg, const hws_counter *counter)
{
    (void)arg;
    if (counter->status == HWS_OK)
        printf("0x%08x %s\n", (unsigned)hws_counter_id(counter->name), counter->name);
}

int main(int argc, char **argv)
{
    hws_context_options options = {.size = sizeof options, .listed_gpu = argc > 1 ? argv[1] : NULL};
    hws_context *context;
    hws_error error;
    if (hws_context_open(&options, &context, &error) != HWS_OK) {
        fprintf(stderr, "%s\n", error.cause);
        return 1;
    }
    hws_list_counters(context, NULL, print_counter, NULL);
    hws_context_close(context);
    return 0;
}
