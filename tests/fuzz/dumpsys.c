/* What Android's tools print. */
#include <stdlib.h>
#include <string.h>

#include "android/simpleperf_text.h"
#include "android/surface_flinger.h"
#include "android/thermal_service.h"
#include "core/lines.h"
#include "core/sampling/ring.h"

#define GAME "com.example.game"

static void check_rows(void *self, int32_t stream, const int64_t *rows, size_t count)
{
    if (count > 0 && rows[HWS_ROW_END] <= rows[HWS_ROW_START])
        abort();
}

static void check_latency(const char *text)
{
    hws_latency latency;
    if (!hws_parse_latency(text, &latency))
        return;
    hws_frames frames = {.ring = hws_ring_new(&(hws_stream){.width = 16})};
    int64_t newest_ns = 0;
    if (hws_feed_frames(&latency, &newest_ns, 0, &frames) != latency.count ||
        hws_feed_frames(&latency, &newest_ns, 0, &frames) != 0)
        abort();
    hws_ring_drain(frames.ring, 0, &(hws_sink){.rows = check_rows});
    hws_ring_free(frames.ring);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    hws_layer layers[HWS_MAX_LAYERS];
    for (size_t at = hws_parse_layers(text, GAME, layers); at-- > 0;)
        if (layers[at].name[0] == '-' || strchr(layers[at].name, '\n') != NULL ||
            strstr(text, layers[at].name) == NULL)
            abort();
    check_latency(text);
    hws_parse_timestats(text, GAME, (hws_frame_counts[HWS_LAYER_KINDS]){{0}});
    hws_parse_thermal_service(text, &(hws_thermal_report){0});
    hws_simpleperf_report report = {{"cpu-cycles:u", "task-clock:u"}, 2};
    for (const char *line = text; *line != '\0'; line = hws_next_line(line))
        hws_parse_simpleperf_line(line, &report);
    free(text);
    return 0;
}
