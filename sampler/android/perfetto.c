#include "android/perfetto.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>

#include "os/files.h"

enum { TRACE_PACKET = 1, MOST_READS = 4096 };

/* The service writes a period's packets in one go and blocks meanwhile, so reading goes on while it does. */
#define BURST_PAUSE_NS INT64_C(2000000)

void hws_perfetto_start(hws_tool *tool, const hws_os *os, int buffer_kb, const char *source)
{
    char config[1024];
    snprintf(config, sizeof config,
             "buffers { size_kb: %d }\ndata_sources { config {\n%s\n} }\n"
             "write_into_file: true\nfile_write_period_ms: 250\nflush_period_ms: 500\n",
             buffer_kb, source);
    if (hws_tool_start(tool, os, HWS_ARGV("perfetto", "--txt", "-c", "-", "-o", "-")) != 0)
        return;
    hws_tool_write(tool, config);
    hws_close_file(os, &tool->child.input);
}

static void visit_whole_packets(hws_tool *tool, hws_packet_visitor visit, void *arg)
{
    const uint8_t *bytes = (const uint8_t *)tool->text;
    hws_proto trace = {bytes + tool->taken, bytes + tool->length};
    for (hws_proto_field field; hws_proto_take(&trace, &field); tool->taken = (size_t)(trace.at - bytes))
        if (field.id == TRACE_PACKET)
            visit(arg, field.content);
}

void hws_perfetto_read(hws_tool *tool, bool is_last, hws_packet_visitor visit, void *arg)
{
    const hws_os *os = tool->os;
    if (os == NULL)
        return;
    if (is_last)
        os->interrupt(os, &tool->child);
    int result = 0;
    for (unsigned reads = 0; result == 0 && reads < MOST_READS; reads++) {
        int64_t patience_ns = is_last ? HWS_TOOL_TIMEOUT_NS : reads > 0 ? BURST_PAUSE_NS : 0;
        if ((result = hws_tool_read(tool, os->now(os, CLOCK_MONOTONIC) + patience_ns)) == 0)
            visit_whole_packets(tool, visit, arg);
    }
    if (result != 0 && result != -ETIMEDOUT)
        hws_tool_close(tool, HWS_TOOL_TIMEOUT_NS);
}
