/* Turns the blocks of one sample into a row of counts, for every kernel interface. Never allocates.
 *
 * For each sample: hws_mali_decode_begin(), then the dump or each of its blocks, then hws_mali_decode_end().
 * Adding several samples before the end gives their sum. Values need no alignment. */
#ifndef HWS_GPU_MALI_DECODE_H
#define HWS_GPU_MALI_DECODE_H

#include "gpu/gpu.h"
#include "gpu/mali/catalog/counters.h"

/* A block of a vinstr or panfrost dump: 64 values of 32 bits. */
#define HWS_MALI_DUMP_BLOCK_SIZE 256

typedef struct hws_mali_decoder {
    uint16_t width; /* How many counters are chosen. */
    /* The chosen counters lie in slots, by block type: those of type T from first[T] up to first[T + 1]. */
    uint16_t first[HWS_MALI_BLOCK_TYPES + 1];
    uint8_t index[HWS_MALI_MAX_RAW];
    uint8_t shift[HWS_MALI_MAX_RAW];
    uint8_t column[HWS_MALI_MAX_RAW];
    uint8_t flaws[HWS_MALI_MAX_RAW];
    uint64_t sum[HWS_MALI_MAX_RAW];
    double seconds; /* The length of the sample that 64-bit blocks come from, if it is known. */
} hws_mali_decoder;

/* Starts from a zeroed decoder. Each counter takes the row's next column. False when there is no room. */
bool hws_mali_decoder_add(hws_mali_decoder *decoder, const hws_mali_raw *counter);

/* The bytes that the kernel writes in a dump of this version, 4 or 5. */
size_t hws_mali_dump_size(const hws_mali_config *config, unsigned version);
/* The type of a dump's block at `position`, or HWS_MALI_BLOCK_TYPES for a hole and past the end. */
hws_mali_block hws_mali_dump_block(const hws_mali_config *config, unsigned version, unsigned position);

void hws_mali_decode_begin(hws_mali_decoder *decoder);
/* `dump` holds at least hws_mali_dump_size() bytes. */
void hws_mali_decode_dump(hws_mali_decoder *decoder, const hws_mali_config *config, unsigned version,
                          const void *dump);
/* One kinstr_prfcnt block of `count` 64-bit values. A type without published counters is ignored. */
void hws_mali_decode_block(hws_mali_decoder *decoder, unsigned type, const void *values, unsigned count);
/* Gives every count of blocks of this type a flaw. */
void hws_mali_decode_spoil(hws_mali_decoder *decoder, hws_mali_block type, unsigned flaw);
/* Writes `width` counts. Gives the flaws for which some are HWS_NOT_MEASURED, or 0. */
unsigned hws_mali_decode_end(const hws_mali_decoder *decoder, int64_t *row);

#endif
