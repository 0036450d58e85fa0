/* Descriptors that are held for each thread or process could use up all that there are, and leave none for
 * the program around the library. The kernel gives out the lowest free number, so a high one is the sign. */
#ifndef HWS_OS_DESCRIPTORS_H
#define HWS_OS_DESCRIPTORS_H

#include "hwscope/os.h"

typedef enum hws_need {
    HWS_NEEDED,    /* Nothing can be measured without it. */
    HWS_CONVENIENT /* It only saves work, and gives way to those that are needed. */
} hws_need;

/* Gives `fd`, which may be a negative errno, or closes it and gives -EMFILE if too few would be left. */
int hws_keep_descriptor(const hws_os *os, int fd, hws_need need);

#endif
