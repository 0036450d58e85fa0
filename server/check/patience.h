/* A layer of hws_os that does not run a tool again once it has hung. The library waits 2 s for each question,
 * and the checks ask dozens. */
#ifndef CHECK_PATIENCE_H
#define CHECK_PATIENCE_H

#include "hwscope/os.h"

typedef struct os_patience {
    hws_os os;
    struct {
        char tool[32]; /* Its first two words, as one of dumpsys's services can hang alone. */
        int pid;       /* Of its last run. */
        bool has_hung;
    } tools[32];
    unsigned tool_count;
} os_patience;

void os_patience_open(os_patience *self, const hws_os *inner);

#endif
