/* prog.NAME: whatever the program counts or gauges. All are recorded, chosen or not. */
#include <stdio.h>
#include <string.h>

#include "annotate/program.h"
#include "annotate/reader.h"

/* What could not stand in a list or a formula becomes "_". */
static void series_name(const hws_cell *cell, char name[HWS_NAME_SIZE])
{
    snprintf(name, HWS_NAME_SIZE, HWS_PROGRAM_PREFIX "%.*s", HWS_ANNOTATION_NAME_SIZE - 1,
             cell->name[0] ? cell->name : "_");
    for (char *odd = name; *(odd += strspn(odd, HWS_PROGRAM_NAME_LETTERS)) != '\0';)
        *odd = '_';
}

static void follow(hws_channel_reader *reader, const hws_cell *cell, bool is_gauge,
                   const hws_interval *interval)
{
    char name[HWS_NAME_SIZE];
    series_name(cell, name);
    hws_counter counter = hws_program_counter(name, is_gauge ? HWS_GAUGE : HWS_COUNT);
    hws_column column = {.counter = name, .scale = is_gauge ? 1 / HWS_GAUGE_STEPS : 1, .unlisted = &counter};
    hws_total total = {is_gauge ? HWS_TOTAL_LEVEL : HWS_TOTAL_GROWTH, &cell->value};
    hws_error why;
    if (hws_totals_add(&reader->totals, reader->output, &column, total, interval, &why) != HWS_OK)
        hws_add_note(reader->output, why.cause, why.remedy);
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
}
