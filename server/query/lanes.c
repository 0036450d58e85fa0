#include "query/lanes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int64_t is_kernel;
    int64_t thread;
    int64_t depth;
    int64_t bin;
} place;

typedef struct {
    record_digest all;
    size_t name; /* In `names`. */
    bool mixed;
} stretch;

lanes lanes_begin(int64_t bin_ns, size_t most)
{
    return (lanes){bin_ns > 0 ? bin_ns : 1, most, KEYED_TABLE(stretch), KEYED_TABLE(char)};
}

void lanes_free(lanes *self)
{
    keyed_table_free(&self->stretches);
    keyed_table_free(&self->names);
}

static const char *name_of(const lanes *self, const stretch *one)
{
    return keyed_table_key(&self->names, keyed_table_item(&self->names, one->name));
}

static void add_to_stretch(lanes *self, place where, const record_digest *more, const char *name, bool mixed)
{
    where.bin = more->start_ns / self->bin_ns;
    stretch *to = keyed_table_add(&self->stretches, &where, sizeof where);
    if (to == NULL) {
        self->failed = true;
        return;
    }
    bool is_first = to->all.count == 0;
    to->mixed = to->mixed || mixed || (!is_first && strcmp(name_of(self, to), name) != 0);
    if (is_first || (to->mixed && more->longest_ns > to->all.longest_ns)) {
        const void *kept = keyed_table_add(&self->names, name, strlen(name));
        self->failed |= kept == NULL;
        to->name = kept != NULL ? keyed_table_number(kept) : 0;
    }
    digest_merge(&to->all, more);
}

static void widen(lanes *self)
{
    lanes wider = lanes_begin(2 * self->bin_ns, self->most);
    wider.count = self->count;
    for (size_t at = 0; at < self->stretches.count && !wider.failed; at++) {
        const stretch *one = keyed_table_item(&self->stretches, at);
        add_to_stretch(&wider, *(const place *)keyed_table_key(&self->stretches, one), &one->all,
                       name_of(self, one), one->mixed);
    }
    /* When there are that many lanes, wider bins do not help. */
    if (wider.stretches.count == self->stretches.count)
        wider.most *= 2;
    lanes_free(self);
    *self = wider;
}

void lanes_add(lanes *self, const hws_record_kind *kind, const hws_value *key, const record_digest *more)
{
    if (self->failed)
        return;
    digest_add_to(&self->count, more->count);
    if (kind == &hws_kernel_records)
        add_to_stretch(self, (place){1, key[HWS_KERNEL_THREAD].number}, more, key[HWS_KERNEL_NAME].bytes,
                       false);
    else
        add_to_stretch(self, (place){0, key[HWS_SPAN_THREAD].number, key[HWS_SPAN_DEPTH].number}, more,
                       key[HWS_SPAN_NAME].bytes, false);
    if (self->stretches.count > self->most && !self->failed && self->bin_ns < INT64_MAX / 2)
        widen(self);
}

static int compare_starts(const void *left, const void *right)
{
    const stretch *a = *(const stretch *const *)left;
    const stretch *b = *(const stretch *const *)right;
    return (a->all.start_ns > b->all.start_ns) - (a->all.start_ns < b->all.start_ns);
}

static void print_stretch(const lanes *self, const stretch *one, int64_t origin_ns, text *out)
{
    const place *where = keyed_table_key(&self->stretches, one);
    text_add(out, where->is_kernel ? "{\"kind\":\"kernel\",\"thread\":" : "{\"kind\":\"span\",\"thread\":");
    text_integer(out, where->thread);
    text_add(out, ",\"depth\":");
    text_integer(out, where->depth);
    text_add(out, ",\"start\":");
    text_milliseconds(out, one->all.start_ns - origin_ns);
    text_add(out, ",\"end\":");
    text_milliseconds(out, one->all.end_ns - origin_ns);
    text_add(out, ",\"count\":");
    text_integer(out, one->all.count);
    text_add(out, ",\"total_ms\":");
    text_milliseconds(out, one->all.total_ns);
    text_add(out, ",\"name\":");
    json_print_text(out, name_of(self, one));
    text_add(out, one->mixed ? ",\"mixed\":true}" : ",\"mixed\":false}");
}

void lanes_add_json(const lanes *self, int64_t origin_ns, cJSON *parent)
{
    size_t count = self->failed ? 0 : self->stretches.count;
    const stretch **sorted = calloc(count + 1, sizeof(const stretch *));
    if (sorted == NULL)
        return;
    for (size_t at = 0; at < count; at++)
        sorted[at] = keyed_table_item(&self->stretches, at);
    qsort(sorted, count, sizeof(const stretch *), compare_starts);
    text out = {0};
    text_add(&out, "[");
    for (size_t at = 0; at < count; at++) {
        text_add(&out, at > 0 ? "," : "");
        print_stretch(self, sorted[at], origin_ns, &out);
    }
    text_add(&out, "]");
    json_add_raw(parent, "summaries", &out);
    free(sorted);
}

bool thread_names_add(void *names, const hws_record *record)
{
    thread_name *name = keyed_table_add(names, &record->values[HWS_THREAD_ID].number, sizeof(int64_t));
    if (name != NULL)
        snprintf(name->text, sizeof name->text, "%s", record->values[HWS_THREAD_NAME].bytes);
    return name != NULL;
}

void thread_names_want(keyed_table *names, int64_t thread)
{
    thread_name *name = keyed_table_find(names, &thread, sizeof thread);
    if (name != NULL)
        name->is_wanted = true;
}

void thread_names_want_lanes(keyed_table *names, const lanes *shown)
{
    for (size_t at = 0; at < shown->stretches.count; at++)
        thread_names_want(names, ((const place *)keyed_table_key(&shown->stretches,
                                                                 keyed_table_item(&shown->stretches, at)))
                                     ->thread);
}

void thread_names_add_json(keyed_table *names, cJSON *parent)
{
    cJSON *list = json_add_array(parent, "threads");
    for (size_t at = 0; at < names->count; at++) {
        thread_name *name = keyed_table_item(names, at);
        if (!name->is_wanted)
            continue;
        name->is_wanted = false;
        cJSON *entry = json_add_object(list, NULL);
        json_add_integer(entry, "tid", *(const int64_t *)keyed_table_key(names, name));
        json_add_text(entry, "name", name->text);
    }
}
