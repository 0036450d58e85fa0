/* Prints, as JSON, the CPU time in ns of each annotation call, attached and not. The ring is emptied between
 * batches, so that no call takes the cheaper way of being dropped. */
#include <stdio.h>

#include "sampler/annotate/own_channel.h"

enum { BATCHES = 30, CALLS = 20000 };

static void span(hws_annotator *annotator, int at)
{
    if (at % 2 == 0)
        hws_span_begin(annotator, "convolution 3x3");
    else
        hws_span_end(annotator);
}

static void mark(hws_annotator *annotator, int at)
{
    hws_mark(annotator, "level loaded");
}

static void count(hws_annotator *annotator, int at)
{
    hws_count(annotator, "draw_calls", 1);
}

static double thread_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double cost(hws_sampler *sampler, hws_annotator *annotator, void (*call)(hws_annotator *, int))
{
    double total_ns = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        total_ns -= thread_ns();
        for (int at = 0; at < CALLS; at++)
            call(annotator, at);
        total_ns += thread_ns();
        hws_sampler_sample(sampler, NULL);
        hws_sampler_drain(sampler, &(hws_sink){0});
    }
    return total_ns / BATCHES / CALLS;
}

int main(void)
{
    own_channel own = own_channel_open("wall.time");
    hws_annotator *annotator = hws_annotator_open();
    printf("{\"span\": %f, ", cost(own.sampler, annotator, span));
    printf("\"mark\": %f, ", cost(own.sampler, annotator, mark));
    printf("\"count\": %f, ", cost(own.sampler, annotator, count));
    printf("\"detached\": %f}\n", cost(own.sampler, NULL, span));
    bool valid = annotator != NULL && hws_sampler_progress(own.sampler).lost_events == 0;
    hws_annotator_close(annotator);
    own_channel_close(own);
    return valid ? 0 : 1;
}
