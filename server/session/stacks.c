/* A stack is its functions' numbers, 7 bits to a byte. A function is four texts, each but the last ended by a
 * 0: "NUMBER ROLE ADDRESS" in hex, its module, its build id, and its name if it has one. */
#include "session/stacks.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "session/parts.h"
#include "storage/records.h"
#include "support/array.h"

enum { MOST_FUNCTIONS = 1 << 20 };

static const hws_field stack_fields[STACK_FIELDS] = {
    {"stack", HWS_FIELD_BYTES}, {"thread"}, {"process"}, {"kind"}, {"weight"}};
const hws_record_kind stack_records = {"stack", stack_fields, STACK_FIELDS, STACK_WEIGHT, 1};

static const hws_field function_field = {"function", HWS_FIELD_BYTES};
const hws_record_kind function_records = {"function", &function_field, 1};

void stack_encode(const uint32_t *numbers, size_t count, encoded_stack *out)
{
    out->size = 0;
    for (size_t at = 0; at < count && at < MAX_STACK_DEPTH; at++) {
        uint32_t rest = numbers[at];
        for (; rest >= 0x80; rest >>= 7)
            out->bytes[out->size++] = (char)(rest | 0x80);
        out->bytes[out->size++] = (char)rest;
    }
}

size_t stack_decode(const hws_value *frames, uint32_t numbers[MAX_STACK_DEPTH])
{
    size_t count = 0;
    uint32_t number = 0;
    unsigned shift = 0;
    for (int64_t at = 0; at < frames->number && count < MAX_STACK_DEPTH; at++) {
        uint32_t byte = (uint8_t)frames->bytes[at];
        number |= shift < 32 ? (byte & 0x7f) << shift : 0;
        shift += 7;
        if (byte < 0x80) {
            numbers[count++] = number;
            number = shift = 0;
        }
    }
    return count;
}

size_t function_encode(uint32_t number, const stack_function *function, char *out, size_t size)
{
    size_t length = (size_t)snprintf(out, size, "%" PRIx32 " %x %" PRIx64 "%c%.255s%c%.128s%c%s", number,
                                     (unsigned)function->role, function->address, 0, function->module, 0,
                                     function->build_id, 0, function->is_named ? function->name : "");
    return length < size ? length : size - 1;
}

typedef struct {
    reader *source;
    function_table table;
} gathering;

/* One allocation, which `module` points to, holds a function's texts. */
static bool decode_function(const store_blob *blob, const char *const texts[4], const int lengths[4],
                            stack_function *out)
{
    bool is_named_later = blob->name != NULL && blob->name[0] != '\0';
    const char *name = is_named_later ? blob->name : texts[3];
    int name_length = is_named_later ? (int)strlen(name) : lengths[3];
    size_t size = 2 * (size_t)lengths[1] + (size_t)lengths[2] + (size_t)name_length + 32;
    char *kept = malloc(size);
    if (kept == NULL)
        return false;
    size_t used =
        (size_t)snprintf(kept, size, "%.*s%c%.*s", lengths[1], texts[1], 0, lengths[2], texts[2]) + 1;
    if (name_length > 0)
        snprintf(kept + used, size - used, "%.*s", name_length, name);
    else
        snprintf(kept + used, size - used, "%.*s+0x%" PRIx64, lengths[1], texts[1], out->address);
    out->module = kept;
    out->build_id = kept + lengths[1] + 1;
    out->name = kept + used;
    out->is_named = name_length > 0;
    return true;
}

static bool take_function(void *arg, const store_blob *blob)
{
    gathering *all = arg;
    const char *texts[4];
    int lengths[4];
    for (size_t at = 0, used = 0; at < 4; at++) {
        texts[at] = blob->size > 0 ? blob->bytes + used : "";
        lengths[at] = (int)strnlen(texts[at], blob->size - used);
        used += (size_t)lengths[at] + (used + (size_t)lengths[at] < blob->size);
    }
    char head[64];
    char *rest = head;
    snprintf(head, sizeof head, "%.*s", lengths[0], texts[0]);
    unsigned long number = strtoul(rest, &rest, 16);
    unsigned long role = strtoul(rest, &rest, 16);
    stack_function function = {.role = role <= FUNCTION_UNSAMPLED ? (function_role)role : FUNCTION_UNSAMPLED,
                               .address = strtoull(rest, &rest, 16),
                               .blob_id = blob->id};
    function_table *table = &all->table;
    if (number >= MOST_FUNCTIONS || (number < table->count && table->items[number].name != NULL))
        return true;
    while (table->count <= number)
        if (ARRAY_ADD(table->items, table->count) == NULL)
            return refuse_memory(&all->source->failure);
    if (!decode_function(blob, texts, lengths, &function))
        return refuse_memory(&all->source->failure);
    table->items[number] = function;
    return true;
}

function_table reader_functions(reader *source)
{
    gathering all = {source};
    store_view_blobs(source->view, function_field.name, take_function, &all);
    return all.table;
}

const stack_function *function_at(const function_table *table, uint32_t number)
{
    static const stack_function lost = {FUNCTION_LOST, "[lost]", "", "", .is_named = true};
    return number < table->count && table->items[number].name != NULL ? &table->items[number] : &lost;
}

void function_table_free(function_table *table)
{
    for (uint32_t at = 0; at < table->count; at++)
        free((char *)table->items[at].module);
    free(table->items);
    *table = (function_table){0};
}

static bool take_condition(void *arg, const hws_event *condition)
{
    stack_trigger *trigger = arg;
    if (strcmp(condition->name, "stack_event") == 0) {
        trigger->is_recorded = true;
        snprintf(trigger->event, sizeof trigger->event, "%s", condition->detail);
    } else if (strcmp(condition->name, "stack_weight") == 0) {
        trigger->is_time = strcmp(condition->detail, "time") == 0;
    } else if (strcmp(condition->name, "stack_waits") == 0) {
        trigger->has_waits = strcmp(condition->detail, "yes") == 0;
    }
    return true;
}

stack_trigger reader_stack_trigger(reader *source)
{
    stack_trigger trigger = {.is_time = true};
    reader_events(source, HWS_EVENT_CONDITION, reader_whole(source), take_condition, &trigger);
    return trigger;
}
