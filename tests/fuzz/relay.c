/* What the copy of hwscope in an app's folder prints, and simpleperf's reports, into a real sampler. */
#include <stdlib.h>
#include <string.h>

#include "android/cpu/relay_reader.h"
#include "android/stacks/ledger.h"
#include "android/stacks/relayed.h"
#include "core/sampling/sampler.h"
#include "profile/profiler.h"

static void check_rows(void *self, int32_t stream, const int64_t *rows, size_t count)
{
    if (count > 0 && (rows[HWS_ROW_START] < 0 || rows[HWS_ROW_END] <= rows[HWS_ROW_START]))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    hws_context *context;
    hws_sampler *sampler;
    if (hws_context_open(&(hws_context_options){.sysroot = "/nonexistent"}, &context, NULL) != HWS_OK ||
        hws_sampler_open(context, &(hws_sampler_options){.counters = "one=1"}, &sampler, NULL) != HWS_OK)
        abort();
    hws_request request = {.counters = (const char *[]){"cpu.page-faults"}, .counter_count = 1};
    hws_relay_reader reader = {&request, &sampler->outputs[0], .latest_ns = INT64_MAX / 2};
    profiler *unwinding = profiler_new();
    request.unwinder = profiler_unwinder(unwinding);
    hws_relayed_stacks stacks = {{&request, reader.output}};
    char *text = strndup((const char *)data, size);
    char *rest = text;
    for (const char *line; (line = strsep(&rest, "\n")) != NULL;) {
        reader.first = *line == '\0' ? reader.count : reader.first; /* As when the relay is started anew. */
        if (!hws_relayed_stacks_read(&stacks, line, 0, reader.latest_ns))
            hws_relay_read_line(&reader, line);
    }
    hws_stack_ledger ledger = {{&request, reader.output}, stacks.names};
    if (ledger.names != NULL ||
        hws_add_record_ring(reader.output, &(hws_record_plan){&hws_thread_records, HWS_LOST_OTHER, 4096},
                            &ledger.names, NULL) == HWS_OK)
        hws_ledger_take(&ledger, data, size, reader.latest_ns);
    hws_sampler_drain(sampler, &(hws_sink){.rows = check_rows});
    free(text);
    hws_relay_reader_free(&reader);
    hws_relayed_stacks_free(&stacks);
    hws_sampler_close(sampler);
    profiler_free(unwinding);
    hws_context_close(context);
    return 0;
}
