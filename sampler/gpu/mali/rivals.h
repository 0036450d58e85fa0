/* Other programs' counter readers. A driver that wipes counts when one comes or goes leaves no mark in its
 * samples, so their descriptors in /proc are the only sign. */
#ifndef HWS_GPU_MALI_RIVALS_H
#define HWS_GPU_MALI_RIVALS_H

#include "hwscope/os.h"

/* Start from zero. */
typedef struct hws_mali_rivals {
    struct hws_mali_suspect *suspects; /* Every process. */
    size_t count;
    unsigned looks;
} hws_mali_rivals;

/* Whether the readers that this user may see differ from those at the last call. The first call is false. */
bool hws_mali_rivals_changed(const hws_os *os, hws_mali_rivals *rivals);
void hws_mali_rivals_free(hws_mali_rivals *rivals);

#endif
