#include "android/stacks/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "core/array.h"

void hws_ledger_note_cpu(hws_stack_ledger *ledger, int64_t time_ns, int64_t cpu_ns)
{
    if (!ledger->has_read)
        ledger->first_cpu_ns = cpu_ns;
    ledger->has_read = true;
    if (HWS_GROW(ledger->readings, ledger->reading_count))
        ledger->readings[ledger->reading_count++] = (hws_cpu_reading){time_ns, cpu_ns - ledger->first_cpu_ns};
}

static void balance(hws_stack_ledger *ledger, int64_t until_ns, hws_stack_gap gap)
{
    for (; ledger->next < ledger->reading_count && ledger->readings[ledger->next].time_ns <= until_ns;
         ledger->next++) {
        hws_cpu_reading reading = ledger->readings[ledger->next];
        if (reading.cpu_ns <= ledger->weight)
            continue;
        hws_stack_outlet_unwind(&ledger->outlet,
                                &(hws_stack_sample){HWS_STACK_CPU, gap, reading.time_ns, reading.time_ns,
                                                    reading.cpu_ns - ledger->weight});
        ledger->weight = reading.cpu_ns;
    }
}

static void take_lost(void *self, int64_t samples)
{
    hws_stack_ledger *ledger = self;
    ledger->has_lost |= samples > 0;
    hws_count_loss(ledger->outlet.output, HWS_LOST_STACKS, samples);
}

static void take_thread(void *self, int tid, const char *name)
{
    const hws_stack_ledger *ledger = self;
    hws_add_record(ledger->names, ledger->taken_ns, ledger->taken_ns,
                   (hws_value[]){{tid}, {(int64_t)strlen(name), name}});
}

/* Before a report's first sample nothing was being taken. After it, what is missing was in the kernel. */
static void take_sample(void *self, const hws_stack_sample *sample)
{
    hws_stack_ledger *ledger = self;
    hws_stack_gap gap = ledger->newest_ns == 0 ? HWS_STACK_UNSAMPLED
                        : ledger->has_lost     ? HWS_STACK_LOST
                                               : HWS_STACK_IN_KERNEL;
    if (sample->start_ns > ledger->limit_ns)
        return;
    ledger->newest_ns = sample->start_ns > ledger->newest_ns ? sample->start_ns : ledger->newest_ns;
    if (sample->start_ns <= ledger->taken_ns)
        return;
    balance(ledger, sample->start_ns, gap);
    ledger->weight += sample->weight;
    hws_stack_outlet_unwind(&ledger->outlet, sample);
}

bool hws_ledger_take(hws_stack_ledger *ledger, const uint8_t *report, size_t size, int64_t limit_ns)
{
    ledger->limit_ns = limit_ns;
    ledger->newest_ns = 0;
    ledger->has_lost = false;
    bool is_whole = hws_read_stack_report(report, size,
                                          &(hws_report_visitor){ledger, take_lost, take_thread, take_sample});
    ledger->taken_ns = ledger->newest_ns > ledger->taken_ns ? ledger->newest_ns : ledger->taken_ns;
    return is_whole;
}

void hws_ledger_settle(hws_stack_ledger *ledger, int64_t until_ns)
{
    balance(ledger, until_ns, HWS_STACK_UNSAMPLED);
    if (ledger->next > 0)
        memmove(ledger->readings, ledger->readings + ledger->next,
                (ledger->reading_count -= ledger->next) * sizeof *ledger->readings);
    ledger->next = 0;
}

void hws_ledger_free(hws_stack_ledger *ledger)
{
    free(ledger->readings);
}
