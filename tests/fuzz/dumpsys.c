/* What Android's tools print. */
#include <stdlib.h>
#include <string.h>

#include "android/cpu/simpleperf_text.h"
#include "android/frames/history.h"
#include "android/gpu_work.h"
#include "android/power/battery_service.h"
#include "android/power/rails.h"
#include "android/schedule/ftrace_packet.h"
#include "android/thermal_service.h"
#include "core/lines.h"
#include "core/sampling/sampler.h"

#define GAME "com.example.game"

static void check_rows(void *self, int32_t stream, const int64_t *rows, size_t count)
{
    if (count > 0 && rows[HWS_ROW_END] <= rows[HWS_ROW_START])
        abort();
}

static void take_latency(const char *text, hws_output *output)
{
    hws_latency latency;
    hws_frames frames;
    if (!hws_parse_latency(text, &latency) || hws_frames_open(&frames, output, 10000000, NULL) != HWS_OK)
        return;
    hws_history history = {&frames};
    int64_t now_ns = hws_newest_present(&latency) + 1;
    for (int again = 0; again < 2; again++)
        if (hws_history_take(&history, &latency, now_ns, now_ns) != 0 ||
            history.taken != (int64_t)latency.count)
            abort();
    hws_history_finish(&history, INT64_MAX, false);
}

static void check_event(void *arg, const hws_ftrace_event *event)
{
    if (event->time_ns < 0 || event->cpu >= HWS_MAX_CPUS || strlen(event->name) >= sizeof event->name)
        abort();
}

static void take_trace(const uint8_t *data, size_t size, hws_output *output)
{
    hws_rails rails = {output, 500000000};
    hws_proto trace = {data, data + size};
    for (hws_proto_field field; hws_proto_take(&trace, &field);) {
        hws_power_packet packet;
        hws_read_power_packet(field.content, &packet);
        hws_rails_take(&rails, &packet);
        hws_read_ftrace_packet(field.content, &(hws_ftrace_bundle){0}, check_event, NULL);
    }
}

static void check_streams(const char *text, const uint8_t *data, size_t size)
{
    hws_context *context;
    hws_sampler *sampler;
    if (hws_context_open(&(hws_context_options){.sysroot = "/nonexistent"}, &context, NULL) != HWS_OK ||
        hws_sampler_open(context, &(hws_sampler_options){.counters = "one=1"}, &sampler, NULL) != HWS_OK)
        abort();
    take_latency(text, &sampler->outputs[0]);
    take_trace(data, size, &sampler->outputs[0]);
    hws_sampler_drain(sampler, &(hws_sink){.rows = check_rows});
    hws_sampler_close(sampler);
    hws_context_close(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    hws_layer layers[HWS_MAX_LAYERS];
    for (size_t at = hws_parse_layers(text, GAME, layers); at-- > 0;)
        if (layers[at].name[0] == '-' || strchr(layers[at].name, '\n') != NULL ||
            strstr(text, layers[at].name) == NULL)
            abort();
    check_streams(text, data, size);
    hws_parse_timestats(text, GAME, &(hws_layer_totals){0});
    hws_parse_battery_service(text, &(hws_battery_report){0});
    hws_parse_gpu_work(text, &(int64_t){10234}, 1, &(hws_gpu_work){0});
    hws_parse_thermal_service(text, &(hws_thermal_report){0});
    hws_simpleperf_report report = {{"cpu-cycles:u", "task-clock"}, {true}, 2};
    for (const char *line = text; *line != '\0'; line = hws_next_line(line))
        hws_parse_simpleperf_line(line, &report);
    free(text);
    return 0;
}
