/* Annotates frames. Each argument is "COUNTxMS", for so many frames of that length; "MS", for a wait with no
 * frame; or "hang", which prints "hanging" and never ends. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "hwscope/hwscope.h"

int main(int argc, char **argv)
{
    hws_annotator *annotator = hws_annotator_open();
    for (int at = 1; at < argc; at++) {
        if (strcmp(argv[at], "hang") == 0 && fputs("hanging\n", stderr) >= 0)
            pause();
        char *rest;
        long number = strtol(argv[at], &rest, 10);
        bool has_frames = *rest == 'x';
        long ms = has_frames ? strtol(rest + 1, NULL, 10) : number;
        for (long left = has_frames ? number : 1; left > 0; left--) {
            nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000}, NULL);
            if (has_frames)
                hws_frame_end(annotator);
        }
    }
    hws_annotator_close(annotator);
    return 0;
}
