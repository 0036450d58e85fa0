#include "android/stacks/relayed.h"

#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/lines.h"

enum { MOST_FUNCTIONS = 1 << 20, MOST_TEXT_BYTES = 32 << 20, LONGEST_LINE = 2048, MOST_FRAMES = 512 };
enum { NAMES_BYTES = 256 << 10, LAST_ROLE = 4 };

#define HEAVIEST (INT64_C(1) << 48)

static void forget_functions(hws_relayed_stacks *stacks)
{
    for (size_t at = 0; at < stacks->function_count; at++)
        free((char *)stacks->functions[at].module);
    free(stacks->functions);
    stacks->functions = NULL;
    stacks->function_count = stacks->text_bytes = 0;
}

/* A relay that is started anew numbers its functions anew. */
static void begin(hws_relayed_stacks *stacks, const char *at)
{
    int64_t has_waits;
    forget_functions(stacks);
    if (stacks->names != NULL || !hws_take_number(&at, &has_waits) || hws_after(at, " cpu.") == NULL ||
        strlen(at) > HWS_NAME_SIZE)
        return;
    hws_error why;
    hws_record_plan names = {&hws_thread_records, HWS_LOST_OTHER, NAMES_BYTES};
    if (hws_add_record_ring(stacks->outlet.output, &names, &stacks->names, &why) == HWS_OK)
        hws_stack_outlet_state(&stacks->outlet, at + 1, has_waits != 0);
    else
        hws_add_note(stacks->outlet.output, why.cause, why.remedy);
}

static void read_function(hws_relayed_stacks *stacks, const char *at)
{
    char *rest;
    unsigned long number = strtoul(at, &rest, 16);
    unsigned long role = strtoul(rest, &rest, 16);
    hws_named_frame frame = {.address = strtoull(rest, &rest, 16), .role = (int)role};
    if (*rest != '\t' || number >= MOST_FUNCTIONS || role > LAST_ROLE || stacks->text_bytes > MOST_TEXT_BYTES)
        return;
    while (stacks->function_count <= number && HWS_GROW(stacks->functions, stacks->function_count))
        stacks->functions[stacks->function_count++] = (hws_named_frame){0};
    if (stacks->function_count <= number || stacks->functions[number].module != NULL ||
        (rest = strndup(rest + 1, LONGEST_LINE)) == NULL)
        return;
    stacks->text_bytes += strlen(rest);
    frame.module = strsep(&rest, "\t");
    frame.build_id = rest != NULL ? strsep(&rest, "\t") : "";
    frame.name = rest != NULL ? rest : "";
    stacks->functions[number] = frame;
}

static bool take_numbers(const char **at, int64_t *numbers, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (!hws_take_number(at, &numbers[index]))
            return false;
    return true;
}

static void read_stack(hws_relayed_stacks *stacks, const char *at, int64_t earliest_ns, int64_t latest_ns)
{
    enum { KIND, START, END, WEIGHT, PID, TID, NUMBERS };
    int64_t n[NUMBERS];
    if (stacks->names == NULL || !take_numbers(&at, n, NUMBERS) || n[KIND] > HWS_STACK_WAIT ||
        n[START] < earliest_ns || n[END] < n[START] || n[WEIGHT] > HEAVIEST || n[PID] > INT32_MAX ||
        n[TID] > INT32_MAX || n[END] > HEAVIEST + latest_ns)
        return;
    /* The relay stops a moment after this end does, and only then gives the weight that no sample had. */
    int64_t end_ns = n[END] < latest_ns ? n[END] : latest_ns;
    int64_t start_ns = n[START] < end_ns ? n[START] : end_ns;
    hws_named_frame frames[MOST_FRAMES];
    hws_stack_sample sample = {(hws_stack_kind)n[KIND],
                               HWS_STACK_TAKEN,
                               start_ns,
                               end_ns,
                               n[END] > n[START] ? end_ns - start_ns : n[WEIGHT],
                               (int)n[PID],
                               (int)n[TID],
                               .frames = frames};
    for (int64_t number; sample.frame_count < MOST_FRAMES && hws_take_number(&at, &number);) {
        if (number >= (int64_t)stacks->function_count || stacks->functions[number].module == NULL) {
            sample.frame_count = 0;
            break;
        }
        frames[sample.frame_count++] = stacks->functions[number];
    }
    sample.gap = sample.frame_count > 0 ? HWS_STACK_TAKEN : HWS_STACK_LOST;
    hws_stack_outlet_unwind(&stacks->outlet, &sample);
}

static void read_thread(const hws_relayed_stacks *stacks, const char *at, int64_t earliest_ns,
                        int64_t latest_ns)
{
    int64_t n[2];
    if (stacks->names == NULL || !take_numbers(&at, n, 2) || *at++ != ' ')
        return;
    int64_t time_ns = n[0] < earliest_ns ? earliest_ns : n[0] < latest_ns ? n[0] : latest_ns;
    hws_add_record(stacks->names, time_ns, time_ns, (hws_value[]){{n[1]}, {(int64_t)strnlen(at, 64), at}});
}

bool hws_relayed_stacks_read(hws_relayed_stacks *stacks, const char *line, int64_t earliest_ns,
                             int64_t latest_ns)
{
    const char *at;
    int64_t count;
    if ((at = hws_after(line, "stack ")) != NULL)
        read_stack(stacks, at, earliest_ns, latest_ns);
    else if ((at = hws_after(line, "function ")) != NULL)
        read_function(stacks, at);
    else if ((at = hws_after(line, "thread ")) != NULL)
        read_thread(stacks, at, earliest_ns, latest_ns);
    else if ((at = hws_after(line, "stacks ")) != NULL)
        begin(stacks, at);
    else if ((at = hws_after(line, "dropped ")) != NULL && hws_take_number(&at, &count) && count < INT32_MAX)
        hws_count_loss(stacks->outlet.output, HWS_LOST_STACKS, count);
    return at != NULL;
}

void hws_relayed_stacks_free(hws_relayed_stacks *stacks)
{
    forget_functions(stacks);
}
