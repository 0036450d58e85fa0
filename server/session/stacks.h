/* How a session holds call stacks. Read the records with session/records.h. */
#ifndef SESSION_STACKS_H
#define SESSION_STACKS_H

#include "hwscope/stacks.h"
#include "session/reader.h"

enum { MAX_STACK_DEPTH = 512 };

/* The first four are the key, and summaries add up the weight. A sample of the kind HWS_STACK_CPU has no
 * length. A wait lasts from its switch out to its switch in, and weighs that long; but brief waits come
 * gathered, with no length. Thread and process are 0 where they are not known. hws_thread_records has
 * threads' names. */
enum { STACK_FRAMES, STACK_THREAD, STACK_PROCESS, STACK_KIND, STACK_WEIGHT, STACK_FIELDS };
extern const hws_record_kind stack_records;

/* The numbers of a STACK_FRAMES value's functions, root first. Gives how many. */
size_t stack_decode(const hws_value *frames, uint32_t numbers[MAX_STACK_DEPTH]);

typedef struct encoded_stack {
    size_t size;
    char bytes[5 * MAX_STACK_DEPTH];
} encoded_stack;

void stack_encode(const uint32_t *numbers, size_t count, encoded_stack *out);

/* The numbers are stored. */
typedef enum function_role {
    FUNCTION_USER = 0,
    FUNCTION_KERNEL = 1,
    FUNCTION_CUT_SHORT = 2, /* "[cut short]", the root of a stack whose true root was not reached. */
    FUNCTION_LOST = 3,      /* "[lost]", a whole stack. */
    FUNCTION_UNSAMPLED = 4  /* A whole stack, for weight that no sample stands for. Its name says which. */
} function_role;

/* Two numbers may have one name and module, and should then be shown as one. */
typedef struct stack_function {
    function_role role;
    const char *name;     /* "libfoo.so+0x1a40" unless `is_named`. */
    const char *module;   /* A file's base name, "[kernel]", "[vdso]" or "[jit]". May be empty. */
    const char *build_id; /* In hex. May be empty. */
    uint64_t address; /* As the module's own symbols have it: the function's start, or else one within it. */
    bool is_named;
    int64_t blob_id; /* For store_name_blobs(), to name it later. */
} stack_function;

/* A function is stored as a record with this one field, before any stack that has it. */
extern const hws_record_kind function_records;
/* Gives its size. A long name is cut. */
size_t function_encode(uint32_t number, const stack_function *function, char *out, size_t size);

typedef struct function_table {
    stack_function *items; /* By number. */
    uint32_t count;
} function_table;

/* A failure shows in reader_succeeded(). */
function_table reader_functions(reader *source);
/* Never NULL: a number that the session lacks is a lost function. */
const stack_function *function_at(const function_table *table, uint32_t number);
void function_table_free(function_table *table);

typedef struct stack_trigger {
    bool is_recorded; /* The session has, or may yet have, stacks. */
    bool has_waits;
    bool is_time;    /* Weights of HWS_STACK_CPU are ns. Otherwise they count the event. */
    char event[128]; /* "cpu.cycles", "cpu.cpu-clock", "cpu.page-faults". */
} stack_trigger;

/* From the conditions `stack_event`, `stack_weight` (time or events) and `stack_waits` (yes or no). */
stack_trigger reader_stack_trigger(reader *source);

#endif
