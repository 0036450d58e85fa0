/* The source that answers for every prog.NAME, and keeps the values that the sampler's user puts in. */
#include "annotate/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "annotate/channel.h"
#include "core/sampling/sampler.h"

#define PREFIX_LENGTH (sizeof HWS_PROGRAM_PREFIX - 1)
/* Sizes a ring for HWS_MOST_PUT_BETWEEN_DRAINS rows. */
#define SHORTEST_ROW_NS INT64_C(2000000)

typedef struct put_series {
    struct put_series *next;
    char name[HWS_NAME_SIZE];
    hws_kind kind;
    hws_ring *ring;
    int64_t until_ns;
} put_series;

typedef struct {
    const hws_request *request;
    hws_output *output;
    pthread_mutex_t lock; /* Over the series and the writing of their rings. */
    put_series *series;
} program;

hws_counter hws_program_counter(const char *name, hws_kind kind)
{
    return (hws_counter){
        .name = name, .kind = kind, .group = "The program's counters", .description = "Set by the program."};
}

static bool is_own_name(const char *own)
{
    size_t length = strspn(own, HWS_PROGRAM_NAME_LETTERS);
    return length > 0 && length < HWS_ANNOTATION_NAME_SIZE && own[length] == '\0';
}

/* No list of them exists beforehand, so any full name is taken on trust. */
static void program_list(const hws_query *query)
{
    if (query->name == NULL || strncasecmp(query->name, HWS_PROGRAM_PREFIX, PREFIX_LENGTH) != 0 ||
        !is_own_name(query->name + PREFIX_LENGTH))
        return;
    char name[HWS_NAME_SIZE];
    snprintf(name, sizeof name, HWS_PROGRAM_PREFIX "%s", query->name + PREFIX_LENGTH);
    hws_counter counter = hws_program_counter(name, HWS_COUNT);
    query->visit(query->arg, &counter);
}

static hws_status program_open(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                               hws_error *error)
{
    program *p = *self = calloc(1, sizeof *p);
    if (p == NULL)
        return hws_fail_memory(error);
    *p = (program){request, output, PTHREAD_MUTEX_INITIALIZER};
    return HWS_OK;
}

/* One that was asked for and never came is a series without samples. */
static void program_finish(void *self)
{
    const program *p = self;
    for (size_t at = 0; at < p->request->counter_count; at++) {
        const char *name = p->request->counters[at];
        hws_ring *ring;
        if (hws_add_stream(p->output, &(hws_stream_plan){&(hws_column){name}, 1}, &ring, NULL) != HWS_OK)
            continue;
        char cause[HWS_TEXT_SIZE];
        snprintf(cause, sizeof cause, "The program never set %s", name);
        hws_add_note(p->output, cause, "check the name that is put, or passed to hws_count() or hws_gauge()");
    }
}

static void program_close(void *self)
{
    program *p = self;
    for (put_series *next; p->series != NULL; p->series = next) {
        next = p->series->next;
        free(p->series);
    }
    free(p);
}

const hws_source hws_program_source = {
    .name = "put",
    .always_open = true,
    .list = program_list,
    .open = program_open,
    .finish = program_finish,
    .close = program_close,
};

hws_status hws_value_check(const hws_own_value *value, hws_error *error)
{
    double level = value->value * HWS_GAUGE_STEPS;
    if (!is_own_name(value->name))
        return hws_fail(error, HWS_ERR_INVALID,
                        "a name is 1 to %d letters, digits, \"_\", \"-\" and \".\", and \"%.80s\" is not",
                        HWS_ANNOTATION_NAME_SIZE - 1, value->name);
    if (value->kind == HWS_COUNT &&
        !(value->value >= 0 && value->value <= 9e15 && value->value == (double)(int64_t)value->value))
        return hws_fail(error, HWS_ERR_INVALID, "a count is a whole number from 0 to 9e15");
    if (value->kind != HWS_COUNT && !(value->kind == HWS_GAUGE && level >= -9e18 && level <= 9e18))
        return hws_fail(error, HWS_ERR_INVALID, "a gauge is a number from -9e12 to 9e12");
    return HWS_OK;
}

static hws_status find_series(program *p, const hws_own_value *value, put_series **out, hws_error *error)
{
    char name[HWS_NAME_SIZE];
    snprintf(name, sizeof name, HWS_PROGRAM_PREFIX "%s", value->name);
    for (*out = p->series; *out != NULL; *out = (*out)->next)
        if (hws_name_matches((*out)->name, name))
            return HWS_OK;
    put_series *added = calloc(1, sizeof *added);
    if (added == NULL)
        return hws_fail_memory(error);
    *added = (put_series){.next = p->series, .kind = value->kind, .until_ns = p->output->sampler->start_ns};
    memcpy(added->name, name, sizeof name);
    hws_counter counter = hws_program_counter(added->name, value->kind);
    hws_column column = {.counter = added->name,
                         .scale = value->kind == HWS_GAUGE ? 1 / HWS_GAUGE_STEPS : 1,
                         .unlisted = &counter};
    hws_status status = hws_add_stream(
        p->output, &(hws_stream_plan){&column, 1, .shortest_ns = SHORTEST_ROW_NS}, &added->ring, error);
    if (status == HWS_OK)
        *out = p->series = added;
    else
        free(added);
    return status;
}

static hws_status put(program *p, const hws_own_value *value, hws_error *error)
{
    put_series *series = NULL;
    hws_status status = hws_value_check(value, error);
    if (status != HWS_OK || (status = find_series(p, value, &series, error)) != HWS_OK)
        return status;
    if (series->kind != value->kind)
        return hws_fail(error, HWS_ERR_INVALID, "%s cannot be both a count and a gauge", series->name);
    double stored = value->kind == HWS_GAUGE
                        ? value->value * HWS_GAUGE_STEPS + (value->value < 0 ? -0.5 : 0.5)
                        : value->value;
    int64_t *row = hws_row_begin(series->ring);
    if (row != NULL) {
        row[0] = (int64_t)stored;
        hws_row_commit(series->ring, series->until_ns, value->time_ns);
    }
    series->until_ns = value->time_ns;
    return HWS_OK;
}

hws_status hws_program_put(const hws_output *any, const hws_own_value *value, hws_error *error)
{
    const hws_output *output = any->sampler->outputs;
    while (output->source != &hws_program_source)
        output++;
    program *p = output->self;
    pthread_mutex_lock(&p->lock);
    hws_status status = put(p, value, error);
    pthread_mutex_unlock(&p->lock);
    return status;
}

hws_status hws_sampler_put(hws_sampler *sampler, const hws_own_value *value, hws_error *error)
{
    if (!sampler->is_running)
        return hws_fail(error, HWS_ERR_INVALID, "values are put between a sampler's start and its stop");
    return hws_program_put(sampler->outputs, value, error);
}
