#include "android/frames/surface_flinger.h"

#include <stdio.h>
#include <string.h>

#include "core/lines.h"

/* No machine stays up for 36 years, and sums of such times cannot overflow. */
#define LATEST_NS (INT64_C(1) << 60)
#define MOST_FRAMES INT32_MAX

/* All that Android 6 and before call a game's layer. */
#define UNNAMED_SURFACE "SurfaceView"

static bool belongs_to(const hws_layer *layer, const char *package)
{
    const char *name = layer->name;
    for (const char *at = name; (at = strcasestr(at, package)) != NULL; at++)
        if (strchr("/]#@", at[strlen(package)]) != NULL && (at == name || strchr(" [-", at[-1]) != NULL))
            return true;
    return false;
}

/* Takes the layer that a line names, if it could get an app's frames. */
static bool read_layer(const char *line, hws_layer *layer)
{
    static const char *const never_drawn[] = {
        "Background for", "Bounds for",    "ActivityRecord", "WindowToken{", "Task=",       "Snapshot",
        "Splash Screen",  "Dim Layer for", "Starting ",      "InputSink",    "Letterbox - "};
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
    /* The app names its activity, so only what comes before that says what the layer is. */
    char prefix[HWS_LAYER_SIZE];
    snprintf(prefix, sizeof prefix, "%.*s", (int)strcspn(layer->name, "."), layer->name);
    for (size_t at = 0; at < HWS_LENGTH(never_drawn); at++)
        if (strstr(prefix, never_drawn[at]) != NULL)
            return false;
    if (strstr(layer->name, " - animation-leash") != NULL)
        return false;
    if (strstr(prefix, "SurfaceView") != NULL)
        layer->kind = strstr(layer->name, "(BLAST)") != NULL ? HWS_BLAST_LAYER : HWS_SURFACE_VIEW_LAYER;
    else /* A window's container begins with a hex word. */
        layer->kind =
            strchr(prefix, ' ') == NULL || strstr(prefix, "VRI") != NULL ? HWS_WINDOW_LAYER : HWS_OTHER_LAYER;
    return true;
}

static size_t add_layer(hws_layer layers[HWS_MAX_LAYERS], size_t count, const hws_layer *layer)
{
    size_t place = count;
    while (place > 0 && layers[place - 1].kind > layer->kind)
        place--;
    if (place == HWS_MAX_LAYERS)
        return count;
    count += count < HWS_MAX_LAYERS;
    memmove(&layers[place + 1], &layers[place], (count - 1 - place) * sizeof *layer);
    layers[place] = *layer;
    return count;
}

size_t hws_parse_layers(const char *text, const char *package, hws_layer layers[HWS_MAX_LAYERS])
{
    size_t count = 0;
    bool has_unnamed = false;
    for (const char *line = text; *line != '\0'; line = hws_next_line(line)) {
        hws_layer layer;
        if (!read_layer(line, &layer))
            continue;
        has_unnamed |= strcmp(layer.name, UNNAMED_SURFACE) == 0;
        if (belongs_to(&layer, package))
            count = add_layer(layers, count, &layer);
    }
    /* An app has a window there only while it is on the screen. */
    return has_unnamed && count > 0
               ? add_layer(layers, count, &(hws_layer){UNNAMED_SURFACE, HWS_SURFACE_VIEW_LAYER})
               : count;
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
static bool read_table(const char **line, hws_latency *out)
{
    for (; hws_line_length(*line) != 0; *line = hws_next_line(*line)) {
        int64_t times[3];
        const char *at = *line;
        if (!take_time(&at, &times[0]) || !take_time(&at, &times[1]) || !take_time(&at, &times[2]) ||
            hws_line_length(at) != 0 || out->count == HWS_MAX_PRESENTS)
            return false;
        out->rows++;
        out->has_unused_rows |= times[0] == 0 && times[1] == 0 && times[2] == 0;
        if (times[1] > hws_newest_present(out) && times[1] < LATEST_NS)
            out->presents[out->count++] = times[1];
    }
    return true;
}

/* Before Android 8 layers can share a name, and each then has a table. The one drawn last is taken. */
bool hws_parse_latency(const char *text, hws_latency *out)
{
    *out = (hws_latency){0};
    const char *at = text;
    if (!hws_take_number(&at, &out->refresh_ns) || hws_line_length(at) != 0)
        return false;
    for (const char *line = hws_next_line(text); *line != '\0'; line = hws_next_line(line)) {
        hws_latency table = {out->refresh_ns, .names_a_layer = true};
        if (!read_table(&line, &table))
            return false;
        if (out->rows == 0 || hws_newest_present(&table) > hws_newest_present(out))
            *out = table;
    }
    return true;
}

static void add_frames(int64_t *total, int64_t frames)
{
    *total += frames < MOST_FRAMES ? frames : MOST_FRAMES;
}

/* Buckets read "16ms=600". */
static bool add_buckets(const char *at, hws_frame_counts *counts)
{
    bool any = false;
    for (int64_t ms, frames; hws_take_number(&at, &ms); any = true) {
        at = hws_after(at, "ms=");
        if (!hws_take_number(&at, &frames))
            break;
        add_frames(&counts->over_34ms, ms > 34 ? frames : 0);
        add_frames(&counts->over_50ms, ms > 50 ? frames : 0);
    }
    return any;
}

size_t hws_find_layer_total(const hws_layer_totals *totals, uint32_t id)
{
    size_t at = 0;
    while (at < totals->count && totals->layers[at].id != id)
        at++;
    return at;
}

/* From Android 12 a layer has a block for each refresh rate. */
static hws_frame_counts *counts_of(const char *name, const char *package, hws_layer_totals *totals)
{
    hws_layer layer;
    if (!read_layer(name, &layer) || !belongs_to(&layer, package))
        return NULL;
    uint32_t id = hws_counter_id(layer.name);
    size_t at = hws_find_layer_total(totals, id);
    if (at == HWS_MAX_COUNTED_LAYERS)
        return NULL;
    if (at == totals->count)
        totals->layers[totals->count++] = (hws_layer_total){id, layer.kind};
    return &totals->layers[at].counts;
}

bool hws_parse_timestats(const char *text, const char *package, hws_layer_totals *out)
{
    *out = (hws_layer_totals){0};
    const char *since = hws_find_value(text, "statsStart");
    hws_take_number(&since, &out->since);
    hws_frame_counts *counts = NULL;
    bool in_histogram = false;
    for (const char *line = text; *line != '\0'; line = hws_next_line(line)) {
        const char *value = hws_value_of(line, "layerName");
        if (value != NULL)
            counts = counts_of(value, package, out);
        if (counts == NULL)
            continue;
        int64_t frames;
        value = hws_value_of(line, "totalFrames");
        if (hws_take_number(&value, &frames))
            add_frames(&counts->count, frames);
        in_histogram = (in_histogram && add_buckets(line, counts)) ||
                       hws_after(line, "present2present histogram") != NULL ||
                       hws_after(line, "presentToPresent histogram") != NULL;
    }
    return hws_find_value(text, "totalFrames") != NULL;
}
