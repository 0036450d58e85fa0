#include "gpu/mali/decode.h"

#include <string.h>

enum { DUMP_BLOCK_VALUES = 64, V4_GROUP_BLOCKS = 8, V4_GROUP_CORES = 4 };

/* Three days of cycles at 1 GHz. Anything above is a negative or stray number. */
#define MOST_POSSIBLE (UINT64_C(1) << 48)

bool hws_mali_decoder_add(hws_mali_decoder *decoder, const hws_mali_raw *counter)
{
    if (decoder->width == HWS_MALI_MAX_RAW)
        return false;
    unsigned slot = decoder->width;
    for (; slot > decoder->first[counter->block + 1]; slot--) {
        decoder->index[slot] = decoder->index[slot - 1];
        decoder->shift[slot] = decoder->shift[slot - 1];
        decoder->column[slot] = decoder->column[slot - 1];
    }
    decoder->index[slot] = counter->index;
    decoder->shift[slot] = counter->shift;
    decoder->column[slot] = (uint8_t)decoder->width++;
    for (unsigned later = counter->block + 1; later <= HWS_MALI_BLOCK_TYPES; later++)
        decoder->first[later]++;
    return true;
}

static unsigned dump_block_count(const hws_mali_config *config, unsigned version)
{
    if (version == 4)
        return V4_GROUP_BLOCKS * (config->core_groups > 0 ? config->core_groups : 1);
    unsigned core_slots = config->core_mask == 0 ? 0 : 64 - (unsigned)__builtin_clzll(config->core_mask);
    return 2 + config->l2_slices + core_slots;
}

size_t hws_mali_dump_size(const hws_mali_config *config, unsigned version)
{
    return (size_t)dump_block_count(config, version) * HWS_MALI_DUMP_BLOCK_SIZE;
}

static hws_mali_block core_or_hole(const hws_mali_config *config, unsigned bit)
{
    return bit < 64 && (config->core_mask >> bit & 1) ? HWS_MALI_CORE : HWS_MALI_BLOCK_TYPES;
}

/* Each core group: four cores, the tiler, the memory system, nothing, and in the first the job manager. */
static hws_mali_block v4_block(const hws_mali_config *config, unsigned position)
{
    unsigned group = position / V4_GROUP_BLOCKS;
    unsigned slot = position % V4_GROUP_BLOCKS;
    if (group > 0 && (config->core_mask >> V4_GROUP_CORES * group % 64) == 0) /* It is not powered. */
        return HWS_MALI_BLOCK_TYPES;
    if (slot < V4_GROUP_CORES)
        return core_or_hole(config, V4_GROUP_CORES * group + slot);
    if (slot == 4)
        return HWS_MALI_TILER;
    if (slot == 5)
        return HWS_MALI_MEMORY;
    return position == 7 ? HWS_MALI_FRONT_END : HWS_MALI_BLOCK_TYPES;
}

/* The front end, the tiler, each L2 slice, then a block for each bit of the core mask, set or not. */
static hws_mali_block v5_block(const hws_mali_config *config, unsigned position)
{
    if (position < 2)
        return position == 0 ? HWS_MALI_FRONT_END : HWS_MALI_TILER;
    if (position - 2 < config->l2_slices)
        return HWS_MALI_MEMORY;
    return core_or_hole(config, position - 2 - config->l2_slices);
}

hws_mali_block hws_mali_dump_block(const hws_mali_config *config, unsigned version, unsigned position)
{
    if (position >= dump_block_count(config, version))
        return HWS_MALI_BLOCK_TYPES;
    return version == 4 ? v4_block(config, position) : v5_block(config, position);
}

void hws_mali_decode_begin(hws_mali_decoder *decoder)
{
    memset(decoder->sum, 0, decoder->width * sizeof decoder->sum[0]);
    memset(decoder->flaws, 0, decoder->width);
}

static void add_dump_block(hws_mali_decoder *decoder, hws_mali_block type, const char *values)
{
    for (unsigned slot = decoder->first[type], end = decoder->first[type + 1]; slot < end; slot++) {
        if (decoder->index[slot] >= DUMP_BLOCK_VALUES) {
            decoder->flaws[slot] |= HWS_GPU_IMPOSSIBLE;
            continue;
        }
        uint32_t value;
        memcpy(&value, values + decoder->index[slot] * sizeof value, sizeof value);
        decoder->sum[slot] += value;
        if (value == UINT32_MAX)
            decoder->flaws[slot] |= HWS_GPU_SATURATED;
    }
}

void hws_mali_decode_dump(hws_mali_decoder *decoder, const hws_mali_config *config, unsigned version,
                          const void *dump)
{
    for (unsigned position = 0, count = dump_block_count(config, version); position < count; position++) {
        hws_mali_block type = hws_mali_dump_block(config, version, position);
        if (type != HWS_MALI_BLOCK_TYPES)
            add_dump_block(decoder, type, (const char *)dump + (size_t)position * HWS_MALI_DUMP_BLOCK_SIZE);
    }
}

/* The driver adds up the hardware's 32-bit counters at least once a second, and does not say when one of them
 * had stuck at its top. So a sum is trusted only below what full counters would give. */
void hws_mali_decode_block(hws_mali_decoder *decoder, unsigned type, const void *values, unsigned count)
{
    if (type >= HWS_MALI_BLOCK_TYPES)
        return;
    uint64_t full = decoder->seconds <= 0 || decoder->seconds > 1e6 ? UINT64_MAX
                    : decoder->seconds < 1                          ? UINT32_MAX
                                           : (uint64_t)(decoder->seconds * UINT32_MAX);
    for (unsigned slot = decoder->first[type], end = decoder->first[type + 1]; slot < end; slot++) {
        if (decoder->index[slot] >= count) {
            decoder->flaws[slot] |= HWS_GPU_IMPOSSIBLE;
            continue;
        }
        uint64_t value;
        memcpy(&value, (const char *)values + decoder->index[slot] * sizeof value, sizeof value);
        decoder->sum[slot] += value;
        if (value > MOST_POSSIBLE)
            decoder->flaws[slot] |= HWS_GPU_IMPOSSIBLE;
        else if (value >= full || value == UINT32_MAX)
            decoder->flaws[slot] |= HWS_GPU_SATURATED;
    }
}

void hws_mali_decode_spoil(hws_mali_decoder *decoder, hws_mali_block type, unsigned flaw)
{
    for (unsigned slot = decoder->first[type]; slot < decoder->first[type + 1]; slot++)
        decoder->flaws[slot] |= (uint8_t)flaw;
}

unsigned hws_mali_decode_end(const hws_mali_decoder *decoder, int64_t *row)
{
    unsigned all_flaws = 0;
    for (unsigned slot = 0; slot < decoder->width; slot++) {
        unsigned flaws = decoder->flaws[slot];
        if (decoder->sum[slot] > (uint64_t)INT64_MAX >> decoder->shift[slot])
            flaws |= HWS_GPU_IMPOSSIBLE;
        row[decoder->column[slot]] =
            flaws != 0 ? HWS_NOT_MEASURED : (int64_t)(decoder->sum[slot] << decoder->shift[slot]);
        all_flaws |= flaws;
    }
    return all_flaws;
}
