/* Annotates as many spans, each with a frame, as its argument says, as quickly as it can. */
#include <stdlib.h>

#include "hwscope/hwscope.h"

int main(int argc, char **argv)
{
    hws_annotator *annotator = hws_annotator_open();
    for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; left--) {
        hws_span_begin(annotator, "step");
        hws_span_end(annotator);
        hws_frame_end(annotator);
    }
    hws_annotator_close(annotator);
    return 0;
}
