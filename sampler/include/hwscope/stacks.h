/* Call stacks. The library takes the samples, and a program's unwinder turns them into records, since that
 * needs more than libc. Times are on CLOCK_BOOTTIME. */
#ifndef HWSCOPE_STACKS_H
#define HWSCOPE_STACKS_H

#include "hwscope/records.h"

#define HWS_DEFAULT_STACK_RATE 999
#define HWS_MAX_STACK_RATE 20000

typedef enum hws_change_kind {
    HWS_PROCESS_FORKED,
    HWS_PROCESS_EXECUTED,
    HWS_PROCESS_MAPPED, /* Something executable. It replaces what was there. */
    HWS_PROCESS_EXITED, /* Its first thread has. */
    HWS_PROCESS_UNKNOWN /* Changes have been lost, of any process. */
} hws_change_kind;

/* What a process had mapped before its first change is for the unwinder to look up. */
typedef struct hws_process_change {
    hws_change_kind kind;
    int pid;
    int parent;     /* FORKED. */
    uint64_t start; /* The rest is for MAPPED. */
    uint64_t size;
    uint64_t file_offset;
    uint64_t device;
    uint64_t inode; /* 0 if it is not known. */
    uint64_t generation;
    const char *path;
} hws_process_change;

typedef enum hws_machine { HWS_NO_MACHINE, HWS_X86_64, HWS_ARM64, HWS_ARM } hws_machine;

/* How many a sample has. */
static inline unsigned hws_register_count(hws_machine machine)
{
    return machine == HWS_X86_64 ? 17 : machine == HWS_ARM64 ? 33 : machine == HWS_ARM ? 16 : 0;
}

/* The numbers are stored in sessions. */
typedef enum hws_stack_kind { HWS_STACK_CPU = 0, HWS_STACK_WAIT = 1 } hws_stack_kind;

/* Why some weight has no stack, or only part of one. */
typedef enum hws_stack_gap {
    HWS_STACK_TAKEN,
    HWS_STACK_LOST,
    HWS_STACK_IN_KERNEL, /* This user may not sample there. It includes the next. */
    HWS_STACK_UNSAMPLED, /* What threads did after their last sample. */
    HWS_STACK_BRIEF,     /* Short waits that no stack stands for. */
    HWS_STACK_IN_FAULTS  /* An estimate of time in the kernel, with the user's stack that led there. */
} hws_stack_gap;

/* From a tool that unwinds and names by itself. No text is NULL. */
typedef struct hws_named_frame {
    const char *name;     /* Empty if it is not known. */
    const char *module;   /* A base name or a path. */
    const char *build_id; /* In hex, or empty. */
    uint64_t address;
    int role; /* 0 for user code, 1 for the kernel's, 2 for the root of a stack that is cut short. */
} hws_named_frame;

typedef struct hws_stack_sample {
    hws_stack_kind kind;
    hws_stack_gap gap;
    int64_t start_ns; /* The two differ only for a wait. */
    int64_t end_ns;
    int64_t weight; /* Nanoseconds, or occurrences of the `stack_event`. */
    int pid;        /* Both are 0 for a gap whose thread is not known. */
    int tid;

    const uint64_t *kernel_addresses; /* Innermost first. */
    size_t kernel_count;
    const uint64_t *user_addresses; /* Where there are no registers to unwind from. */
    size_t user_count;
    hws_machine machine;       /* Of the user code. With none, there are no registers. */
    const uint64_t *registers; /* In perf's order; x86-64's leave out the flags and the segments. */
    const uint8_t *stack;      /* From the stack pointer up. */
    size_t stack_size;

    const hws_named_frame *frames; /* Root first, in place of all those. */
    size_t frame_count;
} hws_stack_sample;

/* Takes records, of up to four kinds, for the sampler's sink. */
typedef struct hws_record_outlet {
    void *self;
    void (*add)(void *self, const hws_record_kind *kind, int64_t start_ns, int64_t end_ns,
                const hws_value *values);
} hws_record_outlet;

/* Called in order of time, on one thread that does nothing else, from the start to the stop. */
typedef struct hws_unwinder {
    void *self;
    void (*change)(void *self, const hws_process_change *change);
    void (*sample)(void *self, const hws_stack_sample *sample, const hws_record_outlet *outlet);
} hws_unwinder;

#endif
