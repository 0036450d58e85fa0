/* A profile as folded stacks, and in pprof's format. */
#include <stdlib.h>
#include <string.h>

#include "export/writers.h"
#include "query/profile/asked.h"
#include "session/loss.h"

/* An empty file would only puzzle the program that opens it. */
static profile *profile_to_export(export_source *source, problem *why)
{
    asked_profile asked;
    if (!ask_profile(source->session, source->range, source->query->thread, source->query->kind, &asked, why))
        return NULL;
    if (asked.reason == NULL)
        return asked.found;
    problem_set(why, PROBLEM_NOT_FOUND, "`hwscope profile` shows which threads have stacks", "%s",
                asked.reason);
    profile_free(asked.found);
    return NULL;
}

static void write_folded_path(const profile *of, uint32_t node, text *out)
{
    if (of->nodes[node].parent != 0) {
        write_folded_path(of, of->nodes[node].parent, out);
        text_add(out, ";");
    }
    for (const char *name = of->functions[of->nodes[node].function].name; *name != '\0';) {
        size_t control = control_length(name);
        text_append(out, control > 0 ? "?" : *name == ';' ? ":" : name, 1);
        name += control > 0 ? control : 1;
    }
}

bool write_folded(export_source *source, text *out, problem *why)
{
    profile *of = profile_to_export(source, why);
    for (uint32_t at = 1; of != NULL && at < of->node_count && !out->failed; at++) {
        int64_t weight = of->event != NULL ? of->nodes[at].self : (of->nodes[at].self + 500) / 1000;
        if (weight == 0)
            continue;
        write_folded_path(of, at, out);
        text_add(out, " ");
        text_integer(out, weight);
        text_add(out, "\n");
    }
    profile_free(of);
    return of != NULL;
}

/* The numbers of the fields in pprof's profile.proto. */
enum { SAMPLE_TYPE = 1, SAMPLE = 2, LOCATION = 4, FUNCTION = 5, STRING = 6, DURATION = 10, COMMENT = 13 };
enum { TYPE_NAME = 1, TYPE_UNIT = 2 };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE = 2 };
enum { LOCATION_ID = 1, LOCATION_LINE = 4, LINE_FUNCTION = 1 };
enum { FUNCTION_ID = 1, FUNCTION_NAME = 2, FUNCTION_FILE = 4 };

static void put_varint(text *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        text_append(out, &(uint8_t){(uint8_t)(value | 0x80)}, 1);
    text_append(out, &(uint8_t){(uint8_t)value}, 1);
}

static void put_number(text *out, unsigned field, uint64_t value)
{
    put_varint(out, field << 3);
    put_varint(out, value);
}

static void put_bytes(text *out, unsigned field, const char *bytes, size_t size)
{
    put_varint(out, field << 3 | 2);
    put_varint(out, size);
    text_append(out, bytes, size);
}

/* Empties `inner`. */
static void put_message(text *out, unsigned field, text *inner)
{
    put_bytes(out, field, inner->bytes, inner->length);
    out->failed |= inner->failed;
    inner->length = 0;
}

typedef struct {
    text *out;
    text message;
    text inner;
    uint64_t strings;
} pprof;

/* Gives its number. A message's fields may come in any order, so each string goes out as it is needed. */
static uint64_t put_string(pprof *self, const char *value)
{
    char *valid = valid_utf8(value);
    self->out->failed |= valid == NULL;
    put_bytes(self->out, STRING, valid, valid != NULL ? strlen(valid) : 0);
    free(valid);
    return self->strings++;
}

static void put_sample_type(pprof *self, const char *name, const char *unit)
{
    put_number(&self->message, TYPE_NAME, put_string(self, name));
    put_number(&self->message, TYPE_UNIT, put_string(self, unit));
    put_message(self->out, SAMPLE_TYPE, &self->message);
}

static void put_function(pprof *self, uint64_t id, const profile_function *function)
{
    put_number(&self->message, FUNCTION_ID, id);
    put_number(&self->message, FUNCTION_NAME, put_string(self, function->name));
    put_number(&self->message, FUNCTION_FILE, put_string(self, function->module));
    put_message(self->out, FUNCTION, &self->message);
    put_number(&self->message, LOCATION_ID, id);
    put_number(&self->inner, LINE_FUNCTION, id);
    put_message(&self->message, LOCATION_LINE, &self->inner);
    put_message(self->out, LOCATION, &self->message);
}

static void put_sample(pprof *self, const profile *of, uint32_t leaf)
{
    for (uint32_t node = leaf; node != 0; node = of->nodes[node].parent)
        put_varint(&self->inner, of->nodes[node].function + 1);
    put_message(&self->message, SAMPLE_LOCATION, &self->inner);
    put_varint(&self->inner, (uint64_t)of->nodes[leaf].samples);
    put_varint(&self->inner, (uint64_t)of->nodes[leaf].self);
    put_message(&self->message, SAMPLE_VALUE, &self->inner);
    put_message(self->out, SAMPLE, &self->message);
}

bool write_pprof(export_source *source, text *out, problem *why)
{
    profile *of = profile_to_export(source, why);
    if (of == NULL)
        return false;
    pprof self = {out};
    put_string(&self, "");
    put_sample_type(&self, "samples", "count");
    put_sample_type(&self, of->event != NULL ? of->event : profile_kind_name(of->kind),
                    of->event != NULL ? "count" : "nanoseconds");
    put_number(out, DURATION, (uint64_t)range_length(source->range));
    hws_loss loss = reader_loss(source->session);
    if (loss_is_any(&loss))
        put_number(out, COMMENT, put_string(&self, loss_words(&loss).text));
    if (reader_session(source->session)->simulated)
        put_number(out, COMMENT, put_string(&self, "SIMULATED"));
    for (size_t at = 0; at < of->function_count; at++)
        put_function(&self, at + 1, &of->functions[at]);
    for (uint32_t at = 1; at < of->node_count && !out->failed; at++)
        if (of->nodes[at].self > 0)
            put_sample(&self, of, at);
    text_finish(&self.message);
    text_finish(&self.inner);
    profile_free(of);
    return true;
}
