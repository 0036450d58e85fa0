#include "profile/unwind/walk.h"

#include <string.h>

enum { ARM_LR = 14, ARM64_LR = 30, ENTRY_CODE_SIZE = 128 };

/* Pointer authentication keeps its code in the bits that no address has, which depend on the kernel. */
static uint64_t without_signature(uint64_t address)
{
#ifdef __aarch64__
    register uint64_t link __asm__("x30") = address;
    __asm__("hint #7" : "+r"(link)); /* xpaclri, which does nothing on a core that signs nothing. */
    address = link;
#endif
    return address;
}

void walk_begin(stack_walk *walk, const unwind_engine *engine, void *space, const hws_stack_sample *sample)
{
    *walk = (stack_walk){engine, space, sample, .is_interrupted = true};
    memcpy(walk->registers, sample->registers, hws_register_count(sample->machine) * sizeof(uint64_t));
}

uint64_t walk_address(const stack_walk *walk)
{
    uint64_t address = walk->registers[walk->engine->pc];
    /* On 32-bit Arm the lowest bit tells Thumb code. */
    if (walk->engine->machine == HWS_ARM)
        return (address & ~UINT64_C(1)) - (walk->is_interrupted ? 0 : 2);
    return address - !walk->is_interrupted;
}

bool is_signal_return(const elf_file *file, uint64_t address)
{
    /* Each loads the number of rt_sigreturn and calls the kernel. */
    static const char x86_64[] = "\x48\xc7\xc0\x0f\x00\x00\x00\x0f";
    static const char arm64[] = "\x68\x11\x80\xd2\x01\x00\x00\xd4";
    char code[8];
    for (uint64_t at = address; at <= address + 1; at++)
        if (elf_read_address(file, at, code, sizeof code) &&
            memcmp(code, file->machine == EM_X86_64 ? x86_64 : arm64, sizeof code) == 0)
            return true;
    return false;
}

static bool read_stack(const stack_walk *walk, uint64_t address, uint64_t *out, size_t count)
{
    const hws_stack_sample *sample = walk->sample;
    uint64_t offset = address - sample->registers[walk->engine->sp];
    if (offset >= sample->stack_size || sample->stack_size - offset < count * sizeof *out)
        return false;
    memcpy(out, sample->stack + offset, count * sizeof *out);
    return true;
}

typedef struct {
    const stack_walk *walk;
    unwind_tables *tables;
} table_search;

static bool find_description(void *arg, uint64_t address, frame_description *out)
{
    const table_search *asked = arg;
    return unwind_tables_find(asked->tables, asked->walk->engine, asked->walk->space, address, out);
}

static step_result step_by_table(stack_walk *walk, const code_place *place)
{
    const hws_stack_sample *sample = walk->sample;
    table_search search = {walk, place->tables};
    frame_step step = {.file = place->tables->file,
                       .serial = place->tables->serial,
                       .bias = walk_address(walk) - place->address,
                       .address = place->address,
                       .find = find_description,
                       .arg = &search,
                       .stack = sample->stack,
                       .stack_start = sample->registers[walk->engine->sp],
                       .stack_size = sample->stack_size,
                       .registers = walk->registers};
    return walk->engine->step(walk->space, &step);
}

/* The kernel leaves a siginfo_t and a ucontext_t there, and the vDSO's table for them is missing or wrong. */
static step_result leave_arm64_signal(stack_walk *walk)
{
    enum { SAVED_REGISTERS = 128 + 176 + 8 };
    return read_stack(walk, walk->registers[walk->engine->sp] + SAVED_REGISTERS, walk->registers,
                      MOST_REGISTERS)
               ? STEPPED
               : STEP_FAILED;
}

static step_result step_by_frame_record(stack_walk *walk)
{
    const unwind_engine *engine = walk->engine;
    uint64_t *registers = walk->registers;
    uint64_t at = registers[engine->fp];
    uint64_t record[2];
    if (at == 0 && walk->has_used_record)
        return STEP_AT_ROOT;
    if (at < registers[engine->sp] || !read_stack(walk, at, record, 2))
        return STEP_FAILED;
    registers[engine->fp] = record[0];
    registers[engine->pc] = record[1];
    registers[engine->sp] = at + sizeof record;
    walk->has_used_record = true;
    return record[1] != 0 ? STEPPED : STEP_AT_ROOT;
}

static bool is_in_section(const code_place *place, const char *name)
{
    const Elf64_Shdr *section = elf_section(place->tables->file, name);
    return section != NULL && place->address - section->sh_addr < section->sh_size;
}

/* Code with no table is a JIT's, Go's or written by hand, and nearly always keeps frame records. A record
 * that leads outside the stack or the code cuts the stack short. 32-bit Arm has no one form of them. */
static step_result step_without_table(stack_walk *walk, const code_place *place)
{
    hws_machine machine = walk->engine->machine;
    const unwind_tables *tables = place->tables;
    if (tables != NULL && tables->file->entry != 0 &&
        place->address - (tables->file->entry & ~UINT64_C(1)) < ENTRY_CODE_SIZE)
        return STEP_AT_ROOT;
    if (tables != NULL && machine != HWS_X86_64 && walk->is_interrupted &&
        (is_in_section(place, ".plt") || is_in_section(place, ".iplt"))) {
        walk->registers[walk->engine->pc] = walk->registers[machine == HWS_ARM ? ARM_LR : ARM64_LR];
        return STEPPED;
    }
    return machine != HWS_ARM ? step_by_frame_record(walk) : STEP_FAILED;
}

step_result walk_step(stack_walk *walk, const code_place *place)
{
    const unwind_engine *engine = walk->engine;
    uint64_t pc = walk->registers[engine->pc];
    uint64_t sp = walk->registers[engine->sp];
    bool is_arm64 = engine->machine == HWS_ARM64;
    step_result result = STEP_NO_TABLE;
    /* An arm64 frame record may lie anywhere in its frame, so it does not tell the caller's stack pointer. */
    if (is_arm64 && place->is_signal_return && !walk->has_used_record)
        result = leave_arm64_signal(walk);
    else if (place->tables != NULL && !(is_arm64 && walk->has_used_record))
        result = step_by_table(walk, place);
    if (result == STEP_NO_TABLE)
        result = step_without_table(walk, place);
    if (is_arm64)
        walk->registers[engine->pc] = without_signature(walk->registers[engine->pc]);
    /* Only a frame that has yet to call anything can take no stack. */
    bool has_moved =
        walk->registers[engine->sp] > sp ||
        (walk->is_interrupted && walk->registers[engine->sp] == sp && walk->registers[engine->pc] != pc);
    walk->is_interrupted = place->is_signal_return;
    return result == STEPPED && !has_moved ? STEP_FAILED : result;
}
