/* Says on standard error how far long work has got: on a terminal in one line that changes, elsewhere in a
 * line now and then. Work that is over within a second says nothing. */
#ifndef STAT_PROGRESS_H
#define STAT_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress_line {
    int64_t began_ns;
    int64_t due_ns;
    bool is_on_terminal;
    bool is_showing;
} progress_line;

progress_line progress_begin(void);
/* `done` of `all` steps are over, and the next is `what`. `all` is 0 if it is not known. */
void progress_show(progress_line *self, const char *what, int64_t done, int64_t all);
/* Before anything else is printed there. */
void progress_clear(progress_line *self);

#endif
