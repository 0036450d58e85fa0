/* In a block, a record is its number of words, its start and end, a word for each value, then its texts, each
 * ended by a 0 and padded to a word. In a record's place, -1 - N leads to block N. */
#include "core/sampling/record_ring.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_WORDS = HWS_MAX_RECORD_BYTES / 8 + 256, SIZE = 0, START, END, HEAD };

hws_record_ring *hws_record_ring_new(const hws_record_plan *plan, const char *source)
{
    size_t blocks = 2 + plan->buffer_bytes / (8 * (size_t)BLOCK_WORDS);
    hws_record_ring *ring = calloc(1, sizeof *ring + blocks * sizeof *ring->in_use);
    if (ring == NULL || (ring->words = malloc(blocks * BLOCK_WORDS * sizeof *ring->words)) == NULL) {
        free(ring);
        return NULL;
    }
    ring->plan = *plan;
    ring->source = source;
    ring->block_count = (uint32_t)blocks;
    ring->in_use[0] = true;
    return ring;
}

void hws_record_ring_free(hws_record_ring *ring)
{
    while (ring != NULL) {
        hws_record_ring *next = ring->next;
        free(ring->words);
        free(ring);
        ring = next;
    }
}

static int64_t *word_at(const hws_record_ring *ring, hws_ring_place place)
{
    return ring->words + (size_t)place.block * BLOCK_WORDS + place.at;
}

static size_t text_words(const hws_field *field, int64_t size)
{
    return field->type == HWS_FIELD_NUMBER ? 0 : (size_t)size / 8 + 1;
}

static bool take_block(hws_record_ring *ring)
{
    for (uint32_t block = 0; block < ring->block_count; block++) {
        if (__atomic_load_n(&ring->in_use[block], __ATOMIC_ACQUIRE))
            continue;
        __atomic_store_n(&ring->in_use[block], true, __ATOMIC_RELAXED);
        *word_at(ring, ring->write) = -1 - (int64_t)block;
        ring->write = (hws_ring_place){block, 0};
        return true;
    }
    return false;
}

void hws_add_record(hws_record_ring *ring, int64_t start_ns, int64_t end_ns, const hws_value *values)
{
    const hws_record_kind *kind = ring->plan.kind;
    size_t size = HEAD + kind->width;
    for (uint32_t at = 0; at < kind->width; at++)
        size += text_words(&kind->fields[at], values[at].number);
    if (size >= BLOCK_WORDS || (ring->write.at + size >= BLOCK_WORDS && !take_block(ring))) {
        __atomic_fetch_add(&ring->lost, 1, __ATOMIC_RELAXED);
        return;
    }
    int64_t *words = word_at(ring, ring->write);
    words[SIZE] = (int64_t)size;
    words[START] = start_ns;
    words[END] = end_ns;
    int64_t *text = words + HEAD + kind->width;
    for (uint32_t at = 0; at < kind->width; at++) {
        words[HEAD + at] = values[at].number;
        size_t count = text_words(&kind->fields[at], values[at].number);
        if (count > 0) {
            text[count - 1] = 0;
            memcpy(text, values[at].bytes, (size_t)values[at].number);
        }
        text += count;
    }
    ring->write.at += (uint32_t)size;
    __atomic_store_n(&ring->added, ring->added + 1, __ATOMIC_RELEASE);
}

void hws_record_ring_drain(hws_record_ring *ring, int64_t origin_ns, const hws_sink *sink)
{
    const hws_record_kind *kind = ring->plan.kind;
    hws_value values[HWS_MAX_RECORD_FIELDS];
    for (uint32_t added = __atomic_load_n(&ring->added, __ATOMIC_ACQUIRE); ring->drained != added;
         ring->drained++) {
        const int64_t *words = word_at(ring, ring->read);
        if (*words < 0) {
            hws_ring_place next = {(uint32_t)(-1 - *words), 0};
            __atomic_store_n(&ring->in_use[ring->read.block], false, __ATOMIC_RELEASE);
            words = word_at(ring, ring->read = next);
        }
        const int64_t *text = words + HEAD + kind->width;
        for (uint32_t at = 0; at < kind->width; at++) {
            size_t count = text_words(&kind->fields[at], words[HEAD + at]);
            values[at] = (hws_value){words[HEAD + at], count > 0 ? (const char *)text : NULL};
            text += count;
        }
        hws_sink_record(sink, &(hws_record){kind, words[START], words[END], values, ring->source, origin_ns});
        ring->read.at += (uint32_t)words[SIZE];
    }
}
