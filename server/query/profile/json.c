#include "query/profile/json.h"

#include <stdlib.h>

#include "query/summary/spread.h"
#include "session/loss.h"

enum { MOST_NODES = 20000 };

typedef struct {
    const profile *of;
    text *out;
    int64_t too_light; /* Nodes of no more than this are merged. */
    text *openings;    /* For each function, the start of its object, once that has been needed. */
} writer;

static void write_weight(const writer *self, const char *key, int64_t weight)
{
    text_add(self->out, ",\"");
    text_add(self->out, key);
    text_add(self->out, self->of->event != NULL ? "_events\":" : "_ms\":");
    (self->of->event != NULL ? text_integer : text_milliseconds)(self->out, weight);
}

static void write_opening(text *out, const char *name, const char *module)
{
    text_add(out, "{\"name\":");
    json_print_text(out, name);
    text_add(out, ",\"module\":");
    json_print_text(out, module);
}

/* Leaves the object open. */
static void write_function(const writer *self, uint32_t function, int64_t own, int64_t total)
{
    text *opening = &self->openings[function];
    if (opening->length == 0)
        write_opening(opening, self->of->functions[function].name, self->of->functions[function].module);
    self->out->failed |= opening->failed;
    text_append(self->out, opening->bytes, opening->length);
    write_weight(self, "self", own);
    write_weight(self, "total", total);
}

static void write_stand_in(const writer *self, const char *name, int64_t own, int64_t total)
{
    write_opening(self->out, name, "");
    write_weight(self, "self", own);
    write_weight(self, "total", total);
}

/* Ends the parent's object. */
static void write_children(const writer *self, const profile_node *parent)
{
    text_add(self->out, ",\"children\":[");
    int64_t left = parent->total - parent->self;
    for (uint32_t at = parent->first_child; at != 0 && self->of->nodes[at].total > self->too_light;
         at = self->of->nodes[at].next_sibling) {
        const profile_node *child = &self->of->nodes[at];
        write_function(self, child->function, child->self, child->total);
        write_children(self, child);
        left -= child->total;
        text_append(self->out, ",", left > 0);
    }
    if (left > 0) {
        write_stand_in(self, "[smaller calls]", left, left);
        text_add(self->out, ",\"children\":[]}");
    }
    text_add(self->out, "]}");
}

/* -1 when memory runs out. */
static int64_t find_too_light(const profile *of)
{
    if (of->node_count <= MOST_NODES)
        return 0;
    double *totals = calloc(of->node_count, sizeof *totals);
    if (totals == NULL)
        return -1;
    for (size_t at = 0; at < of->node_count; at++)
        totals[at] = (double)of->nodes[at].total;
    size_t rank = of->node_count - MOST_NODES - 1;
    place_rank(totals, of->node_count, rank);
    int64_t found = (int64_t)totals[rank];
    free(totals);
    return found;
}

static cJSON *describe(const reader *source, const asked_profile *asked)
{
    const profile *of = asked->found;
    cJSON *head = cJSON_CreateObject();
    json_add_text(head, "kind", profile_kind_name(of->kind));
    cJSON *kinds = json_add_array(head, "kinds");
    if (asked->has_stacks)
        json_add_text(kinds, NULL, profile_kind_name(PROFILE_CPU));
    if (asked->has_waits)
        json_add_text(kinds, NULL, profile_kind_name(PROFILE_WAIT));
    json_add_milliseconds(head, "from", asked->range.from_ns);
    json_add_milliseconds(head, "to", asked->range.to_ns);
    json_add_number(head, "thread", asked->thread != 0 ? (double)asked->thread : NAN);
    json_add_text(head, "event", of->event);
    json_add_integer(head, "samples", of->samples);
    json_add_number(head, "cut_short", of->samples > 0 ? (double)of->cut_short / (double)of->samples : NAN);
    json_add_text(head, "reason", asked->reason);
    hws_loss loss = reader_loss(source);
    json_add_loss(head, &loss);
    reader_report_damage(source, json_add_array(head, "messages"));
    return head;
}

static void write_threads(const writer *self)
{
    text_add(self->out, ",\"threads\":[");
    for (size_t at = 0; at < self->of->thread_count; at++) {
        const profile_thread *thread = &self->of->threads[at];
        text_printf(self->out, "%s{\"tid\":%d,\"name\":", at > 0 ? "," : "", thread->tid);
        json_print_text(self->out, thread->name);
        write_weight(self, "total", thread->total);
        text_add(self->out, "}");
    }
    text_add(self->out, "]");
}

void profile_write_json(const reader *source, const asked_profile *asked, text *out)
{
    const profile *of = asked->found;
    writer self = {of, out, find_too_light(of), calloc(of->function_count + 1, sizeof *self.openings)};
    if (self.too_light < 0 || self.openings == NULL) {
        free(self.openings);
        out->failed = true;
        return;
    }
    cJSON *head = describe(source, asked);
    json_print_unclosed(out, head);
    cJSON_Delete(head);
    write_weight(&self, "total", of->total);
    write_weight(&self, "lost_stacks", of->lost);
    write_threads(&self);
    text_add(out, ",\"functions\":[");
    for (uint32_t at = 0; at < of->function_count; at++) {
        text_append(out, ",", at > 0);
        write_function(&self, at, of->functions[at].self, of->functions[at].total);
        text_add(out, "}");
    }
    text_add(out, "],\"tree\":");
    write_stand_in(&self, "all", 0, of->total);
    write_children(&self, of->nodes);
    text_add(out, "}");
    for (size_t at = 0; at < of->function_count; at++)
        text_finish(&self.openings[at]);
    free(self.openings);
}

bool sessions_write_profile(store *sessions, const session_query *query, text *out, problem *why)
{
    time_range range;
    asked_profile asked = {0};
    reader *source = reader_open(sessions, query->id, why);
    bool found = source != NULL && reader_range(source, query->from_ms, query->to_ms, &range, why) &&
                 ask_profile(source, range, query->thread, query->kind, &asked, why);
    if (found)
        profile_write_json(source, &asked, out);
    profile_free(asked.found);
    reader_close(source);
    return found && (!out->failed || refuse(why, PROBLEM_FAILED, NULL, "the profile could not be written"));
}
