/* libunwind, for one machine and one frame at a time.
 *
 * It caches by address, so it is never told a real one: each module has a range of its own, wherever
 * processes have mapped it. One cache then serves them all, through fork, exec and dlclose. */
#ifndef PROFILE_UNWIND_ENGINE_H
#define PROFILE_UNWIND_ENGINE_H

#include "hwscope/stacks.h"
#include "profile/symbols/elf_file.h"

enum { MOST_REGISTERS = 33 };

typedef struct frame_description {
    uint64_t at; /* In .eh_frame. */
    uint64_t start;
    uint64_t end;
} frame_description;

/* Addresses in the module are its file's own. */
typedef struct frame_step {
    const elf_file *file;
    uint64_t serial;
    uint64_t bias; /* Where the process has it, less that. */
    uint64_t address;
    /* Finds what describes an address. Asked only when the cache does not have it. */
    bool (*find)(void *arg, uint64_t address, frame_description *out);
    void *arg;
    const uint8_t *stack;
    uint64_t stack_start;
    size_t stack_size;
    uint64_t *registers; /* As a sample has them. They become the caller's. */
} frame_step;

typedef enum step_result { STEPPED, STEP_AT_ROOT, STEP_NO_TABLE, STEP_FAILED } step_result;

typedef struct unwind_engine {
    hws_machine machine;
    unsigned elf_machine;
    unsigned pc, sp, fp; /* Among the registers. */
    void *(*open)(void); /* NULL if memory runs out. */
    void (*close)(void *self);
    step_result (*step)(void *self, const frame_step *step);
    /* Fills in the range of the description at `description->at`. NULL where tables are not DWARF's. */
    bool (*describe)(void *self, const elf_file *file, frame_description *description);
} unwind_engine;

#if defined(__x86_64__)
extern const unwind_engine x86_64_engine;
#define UNWIND_ENGINES &x86_64_engine,
#elif defined(__aarch64__)
extern const unwind_engine arm64_engine, arm_engine;
#define UNWIND_ENGINES &arm64_engine, &arm_engine,
#elif defined(__arm__)
extern const unwind_engine arm_engine;
#define UNWIND_ENGINES &arm_engine,
#else
#define UNWIND_ENGINES
#endif

#endif
