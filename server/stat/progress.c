#include "stat/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "support/clock.h"

#define CLEAR_LINE "\r\033[K"
#define TERMINAL_PERIOD_NS (200 * NS_PER_MS)
#define LOG_PERIOD_NS (5 * NS_PER_S)

progress_line progress_begin(void)
{
    int64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    return (progress_line){now_ns, now_ns + NS_PER_S, isatty(STDERR_FILENO)};
}

void progress_show(progress_line *self, const char *what, int64_t done, int64_t all)
{
    int64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    if (now_ns < self->due_ns)
        return;
    self->due_ns = now_ns + (self->is_on_terminal ? TERMINAL_PERIOD_NS : LOG_PERIOD_NS);
    double seconds = (double)(now_ns - self->began_ns) / NS_PER_S;
    char left[48] = "";
    if (done > 0 && all > 0)
        snprintf(left, sizeof left, ", about %.0f s to go", seconds / (double)done * (double)(all - done));
    fprintf(stderr, "%s%s: %.0f s so far%s%s", self->is_on_terminal ? CLEAR_LINE : "", what, seconds, left,
            self->is_on_terminal ? "" : "\n");
    self->is_showing = self->is_on_terminal;
}

void progress_clear(progress_line *self)
{
    if (self->is_showing)
        fputs(CLEAR_LINE, stderr);
    self->is_showing = false;
}
