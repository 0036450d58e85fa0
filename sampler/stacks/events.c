#include "stacks/events.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "os/files.h"
#include "perf/descriptors.h"
#include "perf/stack_queue.h"
#include "stacks/faults.h"

#define SECOND_NS INT64_C(1000000000)

enum { MOST_KERNEL_FRAMES = 64, ARM_SP = 13, ARM_LR, ARM_PC, ARM64_LR = 30, ARM64_SP, ARM64_PC };

/* The kernel's machine, whose registers a sample has whatever the program's is. */
static hws_machine kernel_machine(void)
{
#if defined(__x86_64__)
    return HWS_X86_64;
#elif defined(__aarch64__)
    return HWS_ARM64;
#elif defined(__arm__)
    struct utsname system;
    /* A 32-bit personality says armv8l. */
    bool is_wide = uname(&system) == 0 &&
                   (strncmp(system.machine, "aarch64", 7) == 0 || strcmp(system.machine, "armv8l") == 0);
    return is_wide ? HWS_ARM64 : HWS_ARM;
#else
    return HWS_NO_MACHINE;
#endif
}

typedef struct {
    hws_trigger *trigger;
    hws_error *error;
    hws_status status;
    unsigned count;
} finding;

static void take_counter(void *arg, const hws_counter *counter)
{
    finding *found = arg;
    struct perf_event_attr *attributes = &found->trigger->attributes;
    snprintf(found->trigger->name, sizeof found->trigger->name, "%s", counter->name);
    bool is_perf_event = false;
    for (const hws_attribute *one = counter->attributes;
         one != NULL && one < counter->attributes + counter->attribute_count; one++) {
        is_perf_event |= strcmp(one->name, "config") == 0;
        attributes->type = strcmp(one->name, "type") == 0 ? (uint32_t)one->value : attributes->type;
        attributes->config = strcmp(one->name, "config") == 0 ? one->value : attributes->config;
        attributes->config1 = strcmp(one->name, "config1") == 0 ? one->value : attributes->config1;
        attributes->config2 = strcmp(one->name, "config2") == 0 ? one->value : attributes->config2;
        attributes->exclude_user |= strcmp(one->name, "exclude_user") == 0;
        attributes->exclude_kernel |= strcmp(one->name, "exclude_kernel") == 0;
    }
    if (found->count++ == 0 && counter->status != HWS_OK) {
        hws_set_error(found->error, found->status = counter->status, 0, "%s cannot be measured: %s",
                      counter->name, counter->reason != NULL ? counter->reason : "");
        hws_set_remedy(found->error, "%s", counter->remedy != NULL ? counter->remedy : "");
    } else if (found->count > 1 || !is_perf_event) {
        hws_set_error(found->error, found->status = HWS_ERR_INVALID, 0,
                      "only one of the CPU's own events can trigger stacks");
        hws_set_remedy(found->error, "name one such as page-faults or cache-misses");
    }
}

static int try_open(const hws_os *os, struct perf_event_attr attributes, uint64_t *count)
{
    int fd = hws_perf_open(os, attributes, 0, -1, -1, 0);
    int result = fd < 0 ? fd : 0;
    if (fd >= 0)
        hws_perf_read(os, fd, count, sizeof *count);
    hws_close_file(os, &fd);
    return result;
}

hws_status hws_choose_trigger(const hws_request *request, hws_trigger *trigger, hws_error *error)
{
    *trigger = (hws_trigger){.is_time = request->stack_event == NULL};
    finding found = {trigger, error};
    const char *name = trigger->is_time ? "cpu.cpu-clock" : request->stack_event;
    hws_status status =
        hws_find_counters(request->context, &request->target, name, take_counter, &found, error);
    if (status != HWS_OK || found.status != HWS_OK)
        return status != HWS_OK ? status : found.status;
    if (request->stack_rate < 1 || request->stack_rate > HWS_MAX_STACK_RATE)
        return hws_fail(error, HWS_ERR_INVALID, "the rate of stacks must be from 1 to %d",
                        HWS_MAX_STACK_RATE);
    /* The kernel lowers this by itself where its interrupts are slow. */
    int64_t most = request->stack_rate;
    hws_read_integer(request->os, &most, "/proc/sys/kernel/perf_event_max_sample_rate");
    trigger->rate = most > 0 && most < request->stack_rate ? (int)most : request->stack_rate;
    struct perf_event_attr *attributes = &trigger->attributes;
    int result = try_open(request->os,
                          (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY},
                          &(uint64_t){0});
    trigger->user_only = result == -EACCES || result == -EPERM;
    attributes->exclude_kernel |= trigger->user_only;
    attributes->exclude_hv = attributes->exclude_kernel;
    attributes->freq = !trigger->is_time;
    attributes->sample_period = (uint64_t)(trigger->is_time ? SECOND_NS / trigger->rate : trigger->rate);
    return HWS_OK;
}

bool hws_trigger_on_cycles(const hws_request *request, hws_trigger *trigger)
{
    struct perf_event_attr attributes = trigger->attributes;
    attributes.type = PERF_TYPE_HARDWARE;
    attributes.config = PERF_COUNT_HW_CPU_CYCLES;
    /* Long enough never to fire here, but a PMU with no interrupt refuses it. */
    attributes.sample_period = INT32_MAX;
    uint64_t cycles = 0;
    /* Cycles in user mode alone say nothing of how fast time passed. */
    if (!trigger->is_time || trigger->user_only || try_open(request->os, attributes, &cycles) != 0 ||
        cycles == 0)
        return false;
    attributes.freq = 1;
    attributes.sample_freq = (uint64_t)trigger->rate;
    trigger->attributes = attributes;
    snprintf(trigger->name, sizeof trigger->name, "cpu.cycles");
    return true;
}

static struct perf_event_attr with_stacks(struct perf_event_attr attributes, uint32_t stack_bytes)
{
    static const uint64_t masks[] = {[HWS_X86_64] = 0xff01ff, [HWS_ARM64] = 0x1ffffffff, [HWS_ARM] = 0xffff};
    attributes.sample_type = PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN;
    /* Some kernels refuse an ordinary user who does not say so twice. */
    attributes.exclude_callchain_kernel = attributes.exclude_kernel;
    attributes.sample_max_stack = MOST_KERNEL_FRAMES;
    attributes.sample_regs_user = masks[kernel_machine()];
    /* On any other machine the kernel's walk of frame pointers has to do. */
    if (attributes.sample_regs_user != 0) {
        attributes.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
        attributes.sample_stack_user = stack_bytes;
        attributes.exclude_callchain_user = 1;
    }
    return attributes;
}

struct perf_event_attr hws_running_stacks(const hws_trigger *trigger, uint32_t stack_bytes,
                                          bool with_switches)
{
    struct perf_event_attr attributes = with_stacks(trigger->attributes, stack_bytes);
    attributes.mmap = attributes.mmap2 = attributes.comm = attributes.comm_exec = attributes.task = 1;
    attributes.context_switch = with_switches;
    attributes.exclude_idle = trigger->is_time && attributes.type == PERF_TYPE_SOFTWARE;
    return attributes;
}

struct perf_event_attr hws_switch_stacks(uint32_t stack_bytes)
{
    return with_stacks((struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                                .config = PERF_COUNT_SW_CONTEXT_SWITCHES,
                                                .sample_period = 1},
                       stack_bytes);
}

struct perf_event_attr hws_fault_stacks(uint32_t stack_bytes)
{
    struct perf_event_attr attributes =
        with_stacks((struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                             .config = PERF_COUNT_SW_PAGE_FAULTS,
                                             .sample_period = HWS_FAULTS_PER_STACK,
                                             .exclude_kernel = 1,
                                             .exclude_hv = 1},
                    stack_bytes);
    /* A software event that is asked for its period fires every time. The address keeps that word's place. */
    attributes.sample_type ^= PERF_SAMPLE_PERIOD | PERF_SAMPLE_ADDR;
    return attributes;
}

/* The kernel's addresses and the user's each follow a mark. */
static void split_chain(const uint64_t *chain, size_t count, hws_stack_sample *sample)
{
    for (size_t at = 0, end; at < count; at = end) {
        for (end = at + 1; end < count && chain[end] < (uint64_t)PERF_CONTEXT_MAX;)
            end++;
        if (chain[at] == (uint64_t)PERF_CONTEXT_KERNEL) {
            sample->kernel_addresses = chain + at + 1;
            sample->kernel_count = end - at - 1;
        } else if (chain[at] == (uint64_t)PERF_CONTEXT_USER) {
            sample->user_addresses = chain + at + 1;
            sample->user_count = end - at - 1;
        }
    }
}

static void take_registers(const uint64_t *words, uint64_t abi, uint64_t registers[HWS_MOST_REGISTERS],
                           hws_stack_sample *sample)
{
    hws_machine machine = kernel_machine();
    memcpy(registers, words, hws_register_count(machine) * sizeof *words);
    if (machine == HWS_ARM64 && abi == PERF_SAMPLE_REGS_ABI_32) {
        machine = HWS_ARM;
        registers[ARM_SP] = words[ARM64_SP];
        registers[ARM_LR] = words[ARM64_LR];
        registers[ARM_PC] = words[ARM64_PC];
    } else if (machine == HWS_X86_64 && abi == PERF_SAMPLE_REGS_ABI_32) {
        enum { IP = 8 };
        sample->user_addresses = words + IP;
        sample->user_count = 1;
        return;
    }
    sample->machine = machine;
    sample->registers = registers;
}

bool hws_parse_stack_sample(const hws_tapped_record *record, uint64_t registers[HWS_MOST_REGISTERS],
                            hws_stack_sample *sample)
{
    enum { PERIOD = 3, CHAIN_LENGTH, CHAIN };
    const uint64_t *words = record->words;
    size_t count = record->header.size / sizeof *words;
    if (count < CHAIN || words[CHAIN_LENGTH] > count - CHAIN)
        return false;
    *sample = (hws_stack_sample){.start_ns = record->time_ns,
                                 .end_ns = record->time_ns,
                                 .weight = (int64_t)words[PERIOD],
                                 .pid = record->pid,
                                 .tid = record->tid};
    size_t at = CHAIN + (size_t)words[CHAIN_LENGTH];
    split_chain(words + CHAIN, at - CHAIN, sample);
    /* A thread of the kernel's has no user registers. */
    size_t register_count = hws_register_count(kernel_machine());
    if (at + 1 + register_count >= count || words[at] == PERF_SAMPLE_REGS_ABI_NONE)
        return true;
    take_registers(words + at + 1, words[at], registers, sample);
    at += 1 + register_count;
    /* The copy's full size, the copy, and how much of it is valid. */
    uint64_t size = words[at];
    if (size > 0 && size / sizeof *words + 2 <= count - at) {
        uint64_t valid = words[at + 1 + size / sizeof *words];
        sample->stack = (const uint8_t *)(words + at + 1);
        sample->stack_size = (size_t)(valid < size ? valid : size);
    }
    return true;
}
