/* Tells hwscope about its own work. Run it as: hwscope stat -- ./annotate */
#include <hwscope/hwscope.h>

static void run_layer(hws_annotator *annotator, const char *name, int multiplications)
{
    hws_span_begin(annotator, name);
    volatile double product = 1;
    for (int at = 0; at < multiplications; at++)
        product *= 1.000001;
    hws_span_end(annotator);
    hws_count(annotator, "multiplications", multiplications);
}

int main(void)
{
    hws_annotator *annotator = hws_annotator_open(); /* NULL when run alone, which every call accepts. */
    hws_mark(annotator, "model loaded");
    for (int inference = 0; inference < 10; inference++) {
        hws_span_begin(annotator, "inference");
        run_layer(annotator, "convolution", 3000000);
        run_layer(annotator, "softmax", 200000);
        hws_span_end(annotator);
        hws_frame_end(annotator);
    }
    hws_annotator_close(annotator);
    return 0;
}
