#include "gpu/mali/catalog/counters.h"

#include <stdio.h>
#include <string.h>

enum { LAST_MIDGARD_ARCH = 5 };

/* Where a value comes from. The first four are the block types. */
enum { FROM_FE, FROM_TILER, FROM_MEMORY, FROM_CORE, FROM_CONFIG, FROM_FORMULA };
/* The index of a FROM_CONFIG. */
enum { CORES, L2_SLICES, BUS_BYTES };

/* Offsets into `pool`. */
typedef struct {
    uint16_t name;
    uint16_t unit;
    uint16_t group;
    uint16_t presets;
} counter_texts;

/* What a counter is in some layouts. A value that outgrows its field is a compiler warning. */
typedef struct {
    unsigned layouts : 22;
    unsigned counter : 10;
    unsigned from : 3;
    unsigned index : 7;
    unsigned shift : 3;
    unsigned formula : 16;
} definition;

#include "gpu/mali/catalog/counters.inc"

static const definition *next_definition(const hws_mali_product *product, size_t *cursor)
{
    while (*cursor < HWS_LENGTH(definitions)) {
        const definition *row = &definitions[(*cursor)++];
        if (row->layouts >> product->layout & 1)
            return row;
    }
    return NULL;
}

bool hws_mali_next_raw(const hws_mali_product *product, size_t *cursor, hws_mali_raw *out)
{
    for (const definition *row; (row = next_definition(product, cursor)) != NULL;) {
        if (row->from <= FROM_CORE) {
            *out = (hws_mali_raw){pool + counters[row->counter].name, row->from, row->index, row->shift};
            return true;
        }
    }
    return false;
}

bool hws_mali_find_raw(const hws_mali_product *product, const char *name, hws_mali_raw *out)
{
    for (size_t cursor = 0; hws_mali_next_raw(product, &cursor, out);)
        if (hws_name_matches(out->name, name))
            return true;
    return false;
}

/* In the pool, a formula names a counter by two bytes that each hold 0x80 and six bits of its number. */
static void spell_formula(const char *packed, char *text, size_t size)
{
    size_t length = 0;
    for (const unsigned char *at = (const unsigned char *)packed; *at != '\0' && length + 1 < size; at++) {
        if (*at < 0x80) {
            text[length++] = (char)*at;
            continue;
        }
        const char *name = pool + counters[(at[0] & 63) * 64 + (at[1] & 63)].name + strlen("gpu.");
        length += (size_t)snprintf(text + length, size - length, "%s", name);
        at++;
    }
    text[length < size ? length : size - 1] = '\0';
}

static void offer(const hws_query *query, const hws_mali_product *product, const hws_mali_config *config,
                  const definition *row, hws_counter counter)
{
    const hws_attribute place[] = {{"block", row->from}, {"index", row->index}, {"shift", row->shift}};
    const hws_attribute mark = {"unconfirmed", 1};
    bool unconfirmed = row->from == FROM_FORMULA && product->arch_major <= LAST_MIDGARD_ARCH;
    char formula[HWS_TEXT_SIZE];
    if (row->from <= FROM_CORE) {
        counter.kind = HWS_COUNT;
        counter.attributes = place;
        counter.attribute_count = HWS_LENGTH(place);
    } else if (row->from == FROM_FORMULA) {
        spell_formula(pool + row->formula, formula, sizeof formula);
        counter.formula = formula;
        counter.traits = HWS_IDLE_IS_ZERO;
        counter.attributes = &mark;
        counter.attribute_count = unconfirmed;
    } else if (config != NULL) {
        const unsigned values[] = {hws_mali_core_count(config), config->l2_slices, config->bus_bytes};
        snprintf(formula, sizeof formula, "%u", values[row->index]);
        counter.formula = formula;
    }
#ifdef HWS_WITH_NAMES
    char description[HWS_TEXT_SIZE];
    snprintf(description, sizeof description, "%s%s", descriptions[row->counter],
             unconfirmed ? " (Formula unconfirmed on Midgard.)" : "");
    counter.description = description;
#endif
    query->visit(query->arg, &counter);
}

void hws_mali_offer(const hws_query *query, const hws_mali_product *product, const hws_mali_config *config,
                    const hws_error *why_not)
{
    hws_counter counter = hws_available_unless((hws_counter){.kind = HWS_DERIVED}, why_not);
    size_t cursor = 0;
    for (const definition *row; (row = next_definition(product, &cursor)) != NULL;) {
        const counter_texts *texts = &counters[row->counter];
        counter.name = pool + texts->name;
        counter.unit = pool + texts->unit;
        counter.group = pool + texts->group;
        counter.presets = pool + texts->presets;
        if (hws_query_wants(query, counter.name, counter.presets))
            offer(query, product, config, row, counter);
    }
}
