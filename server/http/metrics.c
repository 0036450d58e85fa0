#include "http/metrics.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/quantity.h"

enum { NAME_SIZE = 2 * HWS_NAME_SIZE + 64 };

/* Prometheus wants base units, named in the metric. */
typedef struct base_unit {
    const char *suffix;
    double divisor;
} base_unit;

static base_unit base_unit_of(const cJSON *series)
{
    static const char *const suffixes[][2] = {{"s", "_seconds"},
                                              {"Hz", "_hertz"},
                                              {"°C", "_celsius"},
                                              {"W", "_watts"},
                                              {"J", "_joules"},
                                              {"bytes", "_bytes"},
                                              {"bytes/s", "_bytes_per_second"}};
    double divisor;
    const char *unit = json_text(series, "unit", "");
    const char *base = unit_base(unit, &divisor);
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++)
        if (strcmp(suffixes[i][0], base) == 0)
            return (base_unit){suffixes[i][1], divisor};
    return strcmp(unit, "%") == 0 ? (base_unit){"_ratio", 100} : (base_unit){"", 1};
}

static bool is_count(const cJSON *series)
{
    return strcmp(json_text(series, "kind", ""), "count") == 0;
}

/* gpu.MaliGPUActiveCy@PART becomes hwscope_gpu_mali_gpu_active_cy_total. */
static void metric_name(const cJSON *series, char name[NAME_SIZE])
{
    const unsigned char *from = (const unsigned char *)json_text(series, "name", "");
    char *to = stpcpy(name, "hwscope_");
    for (size_t at = 0; from[at] != '\0' && from[at] != '@' && at < HWS_NAME_SIZE; at++) {
        bool starts_word = at > 0 && isupper(from[at]) && (islower(from[at - 1]) || islower(from[at + 1]));
        if ((starts_word || !isalnum(from[at])) && to[-1] != '_')
            *to++ = '_';
        if (isalnum(from[at]))
            *to++ = (char)tolower(from[at]);
    }
    *to = '\0';
    const char *suffix = base_unit_of(series).suffix;
    stpcpy(stpcpy(to, strstr(name, suffix) != NULL ? "" : suffix), is_count(series) ? "_total" : "");
}

/* A label's value escapes quotes, and a help text does not. */
static void add_escaped(text *out, const char *value, const char *special)
{
    for (; *value != '\0'; value++) {
        if (strchr(special, *value) != NULL)
            text_add(out, "\\");
        text_append(out, *value == '\n' ? "n" : value, 1);
    }
}

static void add_label(text *out, const char *separator, const char *name, const char *value)
{
    if (value == NULL)
        return;
    text_printf(out, "%s%s=\"", separator, name);
    add_escaped(out, value, "\\\n\"");
    text_add(out, "\"");
}

static void add_heading(text *out, const char *name, const char *type, const char *help)
{
    text_printf(out, "# HELP %s ", name);
    add_escaped(out, help, "\\\n");
    text_printf(out, "\n# TYPE %s %s\n", name, type);
}

static void start_sample(text *out, const char *name, const cJSON *device)
{
    text_add(out, name);
    add_label(out, "{", "device", json_text(device, "model", json_text(device, "hostname", "unknown")));
    add_label(out, ",", "simulated", json_flag(device, "simulated") ? "true" : "false");
}

/* What was not measured has no sample. */
static void add_sample(text *out, const char *name, const cJSON *device, const cJSON *series)
{
    const cJSON *amount = json_get(series, is_count(series) ? "total" : "value");
    if (isnan(json_number(amount, NULL)))
        return;
    const char *part = strchr(json_text(series, "name", ""), '@');
    start_sample(out, name, device);
    add_label(out, ",", "part", part != NULL ? part + 1 : NULL);
    text_add(out, "} ");
    double divisor = base_unit_of(series).divisor;
    if (divisor == 1)
        json_print(out, amount);
    else
        text_printf(out, "%.15g", json_number(amount, NULL) / divisor);
    text_add(out, "\n");
}

static bool belongs_to(const cJSON *series, const char *name)
{
    char own[NAME_SIZE];
    metric_name(series, own);
    return strcmp(own, name) == 0;
}

/* A metric's samples must stand together, so its first series brings all the others. */
static void add_metric(text *out, const cJSON *device, const cJSON *all, const cJSON *series)
{
    char name[NAME_SIZE];
    metric_name(series, name);
    for (const cJSON *earlier = all->child; earlier != series; earlier = earlier->next)
        if (belongs_to(earlier, name))
            return;
    add_heading(out, name, is_count(series) ? "counter" : "gauge",
                json_text(series, "description", json_text(series, "name", "")));
    for (; series != NULL; series = series->next)
        if (belongs_to(series, name))
            add_sample(out, name, device, series);
}

void metrics_write(text *out, const cJSON *device, const cJSON *totals)
{
    add_heading(out, "hwscope_device_info", "gauge", "What is being measured. Always 1.");
    start_sample(out, "hwscope_device_info", device);
    add_label(out, ",", "gpu", json_text(cJSON_GetArrayItem(json_get(device, "gpus"), 0), "name", NULL));
    add_label(out, ",", "kernel", json_text(device, "kernel", NULL));
    add_label(out, ",", "version", HWSCOPE_VERSION);
    text_add(out, "} 1\n");

    add_heading(out, "hwscope_lost_samples_total", "counter", "Samples that were due and not taken.");
    start_sample(out, "hwscope_lost_samples_total", device);
    text_printf(out, "} %lld\n", (long long)json_integer(totals, "lost_samples", 0));

    add_heading(out, "hwscope_lost_events_total", "counter",
                "Frames, spans, kernels and markers that were dropped.");
    start_sample(out, "hwscope_lost_events_total", device);
    text_printf(out, "} %lld\n", (long long)json_integer(totals, "lost_events", 0));

    const cJSON *all = json_get(totals, "series");
    const cJSON *series;
    cJSON_ArrayForEach (series, all)
        add_metric(out, device, all, series);
}
