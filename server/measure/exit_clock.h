/* A process of its own that notes when a command exits, for when hwscope is stopped at that moment. */
#ifndef MEASURE_EXIT_CLOCK_H
#define MEASURE_EXIT_CLOCK_H

#include <stdint.h>
#include <sys/types.h>

typedef struct exit_clock {
    pid_t pid; /* 0 where there is none, as before Linux 5.3. */
    int channel;
} exit_clock;

/* Call with SIGCONT blocked. The new process closes `foreign_fd`. */
exit_clock exit_clock_start(pid_t command, int foreign_fd);
/* Once the command has exited: when, on CLOCK_BOOTTIME. HWS_NOT_MEASURED if the clock was stopped too. */
int64_t exit_clock_read(const exit_clock *clock);
void exit_clock_end(exit_clock *clock);

#endif
