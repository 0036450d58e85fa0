#include "android/surface_flinger.h"

#include <stdio.h>
#include <string.h>

#include "core/lines.h"

/* No machine stays up for 36 years, and sums of such times cannot overflow. */
#define LATEST_NS (INT64_C(1) << 60)
#define MOST_FRAMES INT32_MAX

static bool names_package(const char *name, const char *package)
{
    for (const char *at = name; (at = strcasestr(at, package)) != NULL; at++)
        if (at[strlen(package)] == '/' && (at == name || strchr(" [-", at[-1]) != NULL))
            return true;
    return false;
}

/* Takes the layer that a line names, if it is one of the package's that could get frames. */
static bool read_layer(const char *line, const char *package, hws_layer *layer)
{
    static const char *const never_drawn[] = {"Background for", "Bounds for", "ActivityRecord", "leash"};
    /* Android 15 prints RequestedLayerState{NAME#ID parentId=...}. */
    const char *wrapped = hws_after(line, "RequestedLayerState{");
    line = wrapped != NULL ? wrapped : line;
    int length = hws_line_length(line);
    if (length >= HWS_LAYER_SIZE || *line == '-')
        return false;
    snprintf(layer->name, sizeof layer->name, "%.*s", length, line);
    char *id = strrchr(layer->name, '#');
    if (wrapped != NULL && id != NULL)
        id[1 + strspn(id + 1, "0123456789")] = '\0';
    for (size_t at = 0; at < HWS_LENGTH(never_drawn); at++)
        if (strstr(layer->name, never_drawn[at]) != NULL)
            return false;
    if (strstr(layer->name, "SurfaceView") != NULL)
        layer->kind = strstr(layer->name, "(BLAST)") != NULL ? HWS_BLAST_LAYER : HWS_SURFACE_VIEW_LAYER;
    else
        layer->kind = strcasestr(layer->name, package) == layer->name ? HWS_WINDOW_LAYER : HWS_OTHER_LAYER;
    return names_package(layer->name, package);
}

size_t hws_parse_layers(const char *text, const char *package, hws_layer layers[HWS_MAX_LAYERS])
{
    size_t count = 0;
    for (const char *line = text; *line != '\0'; line = hws_next_line(line)) {
        hws_layer layer;
        if (!read_layer(line, package, &layer))
            continue;
        size_t place = count;
        while (place > 0 && layers[place - 1].kind > layer.kind)
            place--;
        if (place == HWS_MAX_LAYERS)
            continue;
        count += count < HWS_MAX_LAYERS;
        memmove(&layers[place + 1], &layers[place], (count - 1 - place) * sizeof layer);
        layers[place] = layer;
    }
    return count;
}

/* A fence that failed leaves -1. */
static bool take_time(const char **at, int64_t *time_ns)
{
    const char *failed = hws_after(*at + strspn(*at, " \t"), "-1");
    *time_ns = 0;
    *at = failed != NULL ? failed : *at;
    return failed != NULL || hws_take_number(at, time_ns);
}

/* A row is the wanted present time, the actual one and when the buffer was ready. 0 is an unused slot, and
 * INT64_MAX a frame that is yet to be shown. */
bool hws_parse_latency(const char *text, hws_latency *out)
{
    out->count = 0;
    const char *at = text;
    if (!hws_take_number(&at, &out->refresh_ns) || hws_line_length(at) != 0)
        return false;
    for (const char *line = hws_next_line(text); *line != '\0'; line = hws_next_line(line)) {
        if (hws_line_length(line) == 0)
            continue;
        int64_t times[3];
        at = line;
        if (!take_time(&at, &times[0]) || !take_time(&at, &times[1]) || !take_time(&at, &times[2]) ||
            hws_line_length(at) != 0 || out->count == HWS_MAX_PRESENTS)
            return false;
        if (times[1] > (out->count > 0 ? out->presents[out->count - 1] : 0) && times[1] < LATEST_NS)
            out->presents[out->count++] = times[1];
    }
    return true;
}

size_t hws_feed_frames(const hws_latency *latency, int64_t *newest_ns, int64_t offset_ns, hws_frames *frames)
{
    if (latency->count > 0 && latency->presents[0] > *newest_ns)
        hws_frames_gap(frames);
    size_t fed = 0;
    for (size_t at = 0; at < latency->count; at++)
        if (latency->presents[at] > *newest_ns) {
            *newest_ns = latency->presents[at];
            hws_frames_present(frames, *newest_ns + offset_ns);
            fed++;
        }
    return fed;
}

static void add_frames(int64_t *total, int64_t frames)
{
    *total += frames < MOST_FRAMES ? frames : MOST_FRAMES;
}

/* Buckets read "16ms=600". */
static bool add_buckets(const char *at, hws_frame_counts *tally)
{
    bool any = false;
    for (int64_t ms, frames; hws_take_number(&at, &ms); any = true) {
        at = hws_after(at, "ms=");
        if (!hws_take_number(&at, &frames))
            break;
        add_frames(&tally->over_34ms, ms > 34 ? frames : 0);
        add_frames(&tally->over_50ms, ms > 50 ? frames : 0);
    }
    return any;
}

/* From Android 12 a layer has a block for each refresh rate. */
bool hws_parse_timestats(const char *text, const char *package, hws_frame_counts tallies[HWS_LAYER_KINDS])
{
    memset(tallies, 0, HWS_LAYER_KINDS * sizeof *tallies);
    hws_frame_counts *tally = NULL;
    bool in_histogram = false;
    for (const char *line = text; *line != '\0'; line = hws_next_line(line)) {
        const char *value = hws_value_of(line, "layerName");
        hws_layer layer;
        if (value != NULL)
            tally = read_layer(value, package, &layer) ? &tallies[layer.kind] : NULL;
        if (tally == NULL)
            continue;
        int64_t frames;
        value = hws_value_of(line, "totalFrames");
        if (hws_take_number(&value, &frames))
            add_frames(&tally->count, frames);
        in_histogram = (in_histogram && add_buckets(line, tally)) ||
                       hws_after(line, "present2present histogram") != NULL ||
                       hws_after(line, "presentToPresent histogram") != NULL;
    }
    return hws_find_value(text, "totalFrames") != NULL;
}
