/* prog.NAME: whatever the program counts or gauges. All are recorded, chosen or not. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "annotate/reader.h"

#define PREFIX "prog."
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

static hws_counter described(const char *name, hws_kind kind)
{
    return (hws_counter){
        .name = name, .kind = kind, .group = "The program's counters", .description = "Set by the program."};
}

/* No list of them exists before the program runs, so any full name is taken on trust. */
void hws_program_counters_offer(const hws_query *query, const hws_error *why_not)
{
    if (query->name == NULL || strncasecmp(query->name, PREFIX, strlen(PREFIX)) != 0)
        return;
    const char *own = query->name + strlen(PREFIX);
    size_t length = strspn(own, NAME_LETTERS);
    if (length == 0 || length >= HWS_ANNOTATION_NAME_SIZE || own[length] != '\0')
        return;
    char name[HWS_NAME_SIZE];
    snprintf(name, sizeof name, PREFIX "%s", own);
    hws_counter counter = hws_available_unless(described(name, HWS_COUNT), why_not);
    query->visit(query->arg, &counter);
}

/* What could not stand in a list or a formula becomes "_". */
static void series_name(const hws_cell *cell, char name[HWS_NAME_SIZE])
{
    snprintf(name, HWS_NAME_SIZE, PREFIX "%.*s", HWS_ANNOTATION_NAME_SIZE - 1,
             cell->name[0] ? cell->name : "_");
    for (char *odd = name; *(odd += strspn(odd, NAME_LETTERS)) != '\0';)
        *odd = '_';
}

static void follow(hws_channel_reader *reader, const hws_cell *cell, bool is_gauge,
                   const hws_interval *interval)
{
    char name[HWS_NAME_SIZE];
    series_name(cell, name);
    hws_counter counter = described(name, is_gauge ? HWS_GAUGE : HWS_COUNT);
    hws_column column = {.counter = name, .scale = is_gauge ? 1 / HWS_GAUGE_STEPS : 1, .unlisted = &counter};
    hws_total total = {is_gauge ? HWS_TOTAL_LEVEL : HWS_TOTAL_GROWTH, &cell->value};
    hws_error why;
    if (hws_totals_add(&reader->totals, reader->output, &column, total, interval, &why) != HWS_OK)
        hws_add_note(reader->output, why.cause, why.remedy);
}

/* A counter that was asked for and never came is a series without samples. */
static void add_if_missing(hws_channel_reader *reader, const char *name)
{
    hws_ring *ring;
    if (hws_add_stream(reader->output, &(hws_stream_plan){&(hws_column){name}, 1}, &ring, NULL) != HWS_OK)
        return;
    char cause[HWS_TEXT_SIZE];
    snprintf(cause, sizeof cause, "The program never set %s", name);
    hws_add_note(reader->output, cause, "check the name that it passes to hws_count() or hws_gauge()");
}

void hws_program_counters_find(hws_channel_reader *reader, const hws_interval *interval)
{
    bool has_writers = HWS_LOAD(reader->channel->has_writers);
    for (size_t at = 0; has_writers && at < HWS_MAX_PROGRAM_COUNTERS; at++) {
        const hws_cell *cell = &reader->channel->cells[at];
        uint32_t kind = HWS_LOAD(cell->kind);
        if (kind != HWS_CELL_UNNAMED && !reader->follows_cell[at]) {
            reader->follows_cell[at] = true;
            follow(reader, cell, kind == HWS_CELL_GAUGE, interval);
        }
    }
    for (size_t at = 0; interval->last && at < reader->request->counter_count; at++)
        if (strncmp(reader->request->counters[at], PREFIX, strlen(PREFIX)) == 0)
            add_if_missing(reader, reader->request->counters[at]);
}
