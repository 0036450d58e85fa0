#include "stacks/peek.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "os/files.h"

#if defined(__x86_64__)
enum { MACHINE = HWS_X86_64, SP = 7, PC = 8 };
#elif defined(__aarch64__)
enum { MACHINE = HWS_ARM64, SP = 31, PC = 32 };
#else
enum { MACHINE = HWS_NO_MACHINE, SP, PC };
#endif

/* The line ends with the two, unless it is "running". */
static bool read_registers(const hws_os *os, int fd, uint64_t *registers)
{
    char line[256];
    if (hws_reread_text(os, fd, line, sizeof line) <= 0)
        return false;
    for (char *word = strchr(line, ' '); word != NULL; word = strchr(word + 1, ' ')) {
        registers[SP] = registers[PC];
        registers[PC] = strtoull(word, NULL, 16);
    }
    /* A 32-bit program's stack is lower, and is unwound by other registers. */
    return registers[SP] > UINT32_MAX && registers[SP] <= INT64_MAX;
}

/* A wait may last only some tens of microseconds, so the files are opened first, and a thread that runs is
 * given a few chances to block. */
bool hws_peek_stack(const hws_os *os, int tid, hws_peeked_stack *room, hws_stack_sample *sample)
{
    enum { TRIES = 8 };
    memset(room->registers, 0, sizeof room->registers);
    int call_fd = hws_open_file(os, "/proc/%d/syscall", tid);
    int memory_fd = hws_open_file(os, "/proc/%d/mem", tid);
    bool is_blocked = false;
    int tries = (hws_machine)MACHINE != HWS_NO_MACHINE && call_fd >= 0 && memory_fd >= 0 ? TRIES : 0;
    while (!is_blocked && tries-- > 0) {
        sample->start_ns = os->now(os, CLOCK_BOOTTIME);
        is_blocked = read_registers(os, call_fd, room->registers);
    }
    long size = is_blocked
                    ? os->pread(os, memory_fd, room->words, sizeof room->words, (int64_t)room->registers[SP])
                    : 0;
    sample->end_ns = os->now(os, CLOCK_BOOTTIME);
    hws_close_file(os, &call_fd);
    hws_close_file(os, &memory_fd);
    if (size <= 0)
        return false;
    sample->machine = (hws_machine)MACHINE;
    sample->registers = room->registers;
    sample->stack = (const uint8_t *)room->words;
    sample->stack_size = (size_t)size / sizeof *room->words * sizeof *room->words;
    return true;
}
