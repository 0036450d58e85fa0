#include "gpu/adreno/chips.h"

#include <stddef.h>

#include "core/fail.h"

/* From the top, an id's bytes are the core, major, minor and patch numbers. Those after the 730 are opaque.
 */
static const hws_adreno_chip chips[] = {
    {0x060005FF, "605", HWS_A6XX, 32},   {0x060008FF, "608", HWS_A6XX, 32},
    {0x060100FF, "610", HWS_A6XX, 32},   {0x060102FF, "612", HWS_A6XX, 32},
    {0x060105FF, "615", HWS_A6XX, 32},   {0x060106FF, "616", HWS_A6XX, 32},
    {0x060108FF, "618", HWS_A6XX, 32},   {0x060109FF, "619", HWS_A6XX, 32},
    {0x060200FF, "620", HWS_A6XX, 32},   {0x060201FF, "621", HWS_A6XX, 32},
    {0x060203FF, "623", HWS_A6XX, 32},   {0x060300FF, "630", HWS_A6XX, 0},
    {0x060305FF, "643", HWS_A6XX, 32},   {0x060400FF, "640", HWS_A6XX, 32},
    {0x060500FF, "650", HWS_A6XX, 32},   {0x060600FF, "660", HWS_A6XX, 32},
    {0x060602FF, "644", HWS_A6XX, 32},   {0x060603FF, "663", HWS_A6XX, 32},
    {0x060800FF, "680", HWS_A6XX, 32},   {0x060900FF, "690", HWS_A6XX, 32},
    {0x070002FF, "702", HWS_A6XX, 16},   {0x07030001, "730", HWS_A7XX, 32},
    {0x07030002, "725", HWS_A7XX, 32},   {0x43030B00, "735", HWS_A7XX, 32},
    {0x43030C00, "X1-45", HWS_A7XX, 32}, {0x43050A00, "A32", HWS_A7XX, 32},
    {0x43050A01, "740", HWS_A7XX, 32},   {0x43050B00, "740", HWS_A7XX, 32},
    {0x43050C01, "X1-85", HWS_A7XX, 32}, {0x43051401, "750", HWS_A7XX, 32},
};

const hws_adreno_chip *hws_adreno_chip_by_id(uint32_t id)
{
    for (const hws_adreno_chip *chip = chips; chip < chips + HWS_LENGTH(chips); chip++)
        if (chip->id == id || chip->id == (id | 0xFF))
            return chip;
    return NULL;
}
