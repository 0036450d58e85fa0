/* Prints the CPU time, in us, of decoding one sample of all counters of a 16-core, 4-slice GPU.
 * Usage: mali_decode PRODUCT. The product's block size picks a dump or kinstr_prfcnt blocks. */
#include <stdio.h>
#include <time.h>

#include "gpu/mali/decode.h"

enum { RING = 32, BLOCKS = 22, SAMPLES = 100000 };

static uint64_t ring[RING][BLOCKS][128];

int main(int argc, char **argv)
{
    const hws_mali_product *product = hws_mali_product_named(argc > 1 ? argv[1] : "");
    if (product == NULL)
        return 2;
    const hws_mali_config config = {.core_mask = 0xFFFF, .l2_slices = 4};
    hws_mali_decoder decoder = {0};
    hws_mali_raw raw;
    for (size_t cursor = 0; hws_mali_next_raw(product, &cursor, &raw);)
        hws_mali_decoder_add(&decoder, &raw);
    for (size_t at = 0; at < sizeof ring / sizeof(uint64_t); at++)
        ring[at / 128 / BLOCKS][at / 128 % BLOCKS][at % 128] = at;

    int64_t row[HWS_MALI_MAX_RAW];
    unsigned flaws = 0;
    clock_t start = clock();
    for (unsigned sample = 0; sample < SAMPLES; sample++) {
        hws_mali_decode_begin(&decoder);
        if (product->counters_per_block == 64)
            hws_mali_decode_dump(&decoder, &config, 5, ring[sample % RING]);
        for (unsigned at = 0; product->counters_per_block == 128 && at < BLOCKS; at++)
            hws_mali_decode_block(&decoder, hws_mali_dump_block(&config, 5, at), ring[sample % RING][at],
                                  128);
        flaws |= hws_mali_decode_end(&decoder, row);
    }
    printf("%f\n", (double)(clock() - start) * 1e6 / CLOCKS_PER_SEC / SAMPLES);
    return flaws != 0;
}
