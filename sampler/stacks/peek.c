#include "stacks/peek.h"

#include <stdlib.h>
#include <string.h>

#include "os/files.h"

#if defined(__x86_64__)
enum { MACHINE = HWS_X86_64, SP = 7, PC = 8 };
#elif defined(__aarch64__)
enum { MACHINE = HWS_ARM64, SP = 31, PC = 32 };
#else
enum { MACHINE = HWS_NO_MACHINE, SP, PC };
#endif

/* The line ends with the two, unless it is "running". */
static bool read_registers(const hws_os *os, int tid, uint64_t *registers)
{
    char line[256];
    if (hws_read_text(os, line, sizeof line, "/proc/%d/syscall", tid) <= 0)
        return false;
    for (char *word = strchr(line, ' '); word != NULL; word = strchr(word + 1, ' ')) {
        registers[SP] = registers[PC];
        registers[PC] = strtoull(word, NULL, 16);
    }
    /* A 32-bit program's stack is lower, and is unwound by other registers. */
    return registers[SP] > UINT32_MAX && registers[SP] <= INT64_MAX;
}

bool hws_peek_stack(const hws_os *os, int tid, hws_peeked_stack *room, hws_stack_sample *sample)
{
    memset(room->registers, 0, sizeof room->registers);
    if ((hws_machine)MACHINE == HWS_NO_MACHINE || !read_registers(os, tid, room->registers))
        return false;
    int fd = hws_open_file(os, "/proc/%d/mem", tid);
    long size = fd < 0 ? 0 : os->pread(os, fd, room->words, sizeof room->words, (int64_t)room->registers[SP]);
    hws_close_file(os, &fd);
    if (size <= 0)
        return false;
    sample->machine = (hws_machine)MACHINE;
    sample->registers = room->registers;
    sample->stack = (const uint8_t *)room->words;
    sample->stack_size = (size_t)size / sizeof *room->words * sizeof *room->words;
    return true;
}
