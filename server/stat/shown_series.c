#include "stat/shown_series.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/series_json.h"

bool series_filter_choose_cpus(series_filter *self, const char *list, const machine *host, problem *why)
{
    static const char hint[] = "give numbers and ranges, as in 0,2-3";
    hws_topology topology;
    hws_error error = {0};
    if (hws_topology_read(machine_context(host), &topology, &error) != HWS_OK)
        return refuse_sampler(why, &error);
    for (const char *rest = list; *(rest += strspn(rest, ", ")) != '\0'; self->has_cpus = true) {
        char *end;
        unsigned long first = strtoul(rest, &end, 10);
        unsigned long last =
            *end == '-' && isdigit((unsigned char)end[1]) ? strtoul(end + 1, &end, 10) : first;
        if (!isdigit((unsigned char)*rest) || last < first || strchr(", ", *end) == NULL)
            return refuse(why, PROBLEM_INVALID, hint, "\"%.80s\" is no list of CPUs", list);
        if (last >= topology.cpu_count || last >= CPU_SETSIZE)
            return refuse(why, PROBLEM_INVALID, "`hwscope info` lists them", "there is no CPU %lu", last);
        for (; first <= last; first++)
            CPU_SET(first, &self->cpus);
        rest = end;
    }
    return self->has_cpus || refuse(why, PROBLEM_INVALID, hint, "the list of CPUs is empty");
}

/* -1 if its part is no CPU. */
static long cpu_of(const hws_series *series)
{
    const char *part = strstr(series->name, "@cpu");
    return part != NULL && isdigit((unsigned char)part[4]) ? strtol(part + 4, NULL, 10) : -1;
}

static bool is_chosen(const series_filter *self, long cpu)
{
    return cpu >= 0 && cpu < CPU_SETSIZE && CPU_ISSET((size_t)cpu, &self->cpus);
}

bool is_shown(const series_filter *self, const hws_series *series)
{
    if (self->has_cpus && strchr(series->name, '@') != NULL &&
        (self->hides_cpus || !is_chosen(self, cpu_of(series))))
        return false;
    return series->role == HWS_ROLE_CHOSEN && !(self->hides_threads && series_is_of_thread(series)) &&
           !(self->hides_wall_time && strcmp(series->name, "wall.time") == 0);
}

/* Replaces a whole's sum. Each part is scaled for its own multiplexing, so the whole must not be again. */
static void sum_parts(const series_filter *self, const hws_series_set *set, int32_t whole,
                      const hws_sum *sums, hws_sum *replaced, double *coverage)
{
    const hws_series *series = hws_series_set_get(set, whole);
    size_t length = strlen(series->name);
    bool is_split = strncmp(series->name, "cpu.", 4) == 0 && series->role != HWS_ROLE_INTERNAL;
    double sum = 0;
    double parts = 0;
    for (int32_t index = 0; series->role != HWS_ROLE_INTERNAL && index < hws_series_set_count(set); index++) {
        const hws_series *part = hws_series_set_get(set, index);
        if (strncmp(part->name, series->name, length) != 0 || part->name[length] != '@' || cpu_of(part) < 0)
            continue;
        is_split = true;
        if (!is_chosen(self, cpu_of(part)))
            continue;
        hws_reading reading = hws_series_read(set, index, sums);
        sum += series->kind == HWS_COUNT ? reading.total : reading.value;
        *coverage = fmin(*coverage, reading.coverage);
        parts++;
    }
    if (!is_split)
        return;
    int64_t measured_ns = parts > 0 && !isnan(sum) ? sums[whole].measured_ns : 0;
    double weight = series->kind == HWS_COUNT ? 1 : (double)measured_ns / parts;
    replaced[whole] = (hws_sum){.weighted = sum / series->scale * weight, .measured_ns = measured_ns};
    if (series->enabled != HWS_NONE)
        replaced[series->running] = sums[series->enabled];
}

run_value value_on_cpus(const series_filter *self, const hws_series_set *set, int32_t index,
                        const hws_sum *sums)
{
    const hws_series *series = hws_series_set_get(set, index);
    if (!self->has_cpus || strchr(series->name, '@') != NULL)
        return run_value_of(series, hws_series_read(set, index, sums), sums[index]);
    size_t size = (size_t)hws_series_set_count(set) * sizeof *sums;
    hws_sum *replaced = malloc(size);
    if (replaced == NULL)
        return RUN_NOT_MEASURED;
    memcpy(replaced, sums, size);
    double coverage = 1;
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(set, index, &count);
    for (size_t at = 0; at < count; at++)
        sum_parts(self, set, leaves[at], sums, replaced, &coverage);
    hws_reading reading = hws_series_read(set, index, replaced);
    reading.coverage = fmin(reading.coverage, coverage);
    run_value value = run_value_of(series, reading, replaced[index]);
    free(replaced);
    return value;
}
