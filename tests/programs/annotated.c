/* A program that annotates known work: 4 threads of 50 steps with 2 layers each, then 5 frames.
 * Given a number, it only counts that many items. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "hwscope/hwscope.h"

static void *work(void *annotator)
{
    for (int step = 0; step < 50; step++) {
        hws_span_begin(annotator, "step");
        for (int layer = 0; layer < 2; layer++) {
            hws_span_begin(annotator, "layer \"1\" <b>\033[2J");
            usleep(100);
            hws_span_end(annotator);
        }
        hws_count(annotator, "items", 3);
        hws_span_end(annotator);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    hws_annotator *annotator = hws_annotator_open();
    if (argc > 1) {
        hws_count(annotator, "items", strtoll(argv[1], NULL, 10));
        hws_annotator_close(annotator);
        return 0;
    }
    hws_gauge(annotator, "queue depth", 2.5);
    hws_mark(annotator, "loaded");
    pthread_t threads[4];
    for (int at = 0; at < 4; at++)
        pthread_create(&threads[at], NULL, work, annotator);
    for (int at = 0; at < 4; at++)
        pthread_join(threads[at], NULL);
    for (int frame = 0; frame < 5; frame++) {
        usleep(10000);
        hws_frame_end(annotator);
    }
    hws_annotator_close(annotator);
    return 0;
}
