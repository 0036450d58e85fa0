#include "core/plausible.h"

#include "hwscope/series.h"

#define K INT64_C(1000)
#define M (K * K)
#define G (K * M)

typedef struct {
    int64_t least;
    int64_t most;
} range;

/* A file whose unit is not known yet must read within one of `units`, which then gives its factor. */
static const struct {
    range possible;
    struct {
        range raw;
        double factor;
    } units[6];
} quantities[] = {
    /* Sensors are built for -40 to 125 °C, and an unwired one rests at either end, or at 0. */
    [HWS_ZONE_MILLIDEGREES] =
        {{-40 * K + 1, 125 * K - 1},
         {{{K, 125 * K - 1}, 1}, {{-40 * K + 1, -K}, 1}, {{5, 124}, 1000}, {{150, 999}, 100}}},
    [HWS_BATTERY_DECIDEGREES] =
        {{-399, 999},
         {{{15, 59}, 10}, {{1, 999}, 1}, {{-399, -1}, 1}, {{1000, 6000}, 0.1}, {{6001, 99999}, 0.01}}},
    [HWS_BATTERY_MICROVOLTS] =
        {{M, 60 * M}, {{{M, 60 * M}, 1}, {{K, 60 * K}, 1000}, {{2, 60}, 1e6}, {{2400 * M, 60 * G}, 0.001}}},
    [HWS_BATTERY_MICROAMPS] = {{-50 * M, 50 * M}, {{{-50 * M, 50 * M}, 1}}},
    /* Nothing that runs Linux draws less than 10 mA while it is awake. */
    [HWS_DRAWN_MICROAMPS] = {{10 * K, 50 * M}, {{{10 * K, 50 * M}, 1}, {{10, 10 * K - 1}, 1000}}},
    [HWS_DRAWN_MICROWATTS] = {{30 * K, 2 * G}, {{{50 * K, 2 * G}, 1}, {{50, 50 * K - 1}, 1000}}},
    [HWS_RAIL_MICROWATTS] = {{0, 2 * G}, {{{0, 2 * G}, 1}}},
    [HWS_PERCENT] = {{0, 100}, {{{0, 100}, 1}}},
    [HWS_CPU_KILOHERTZ] = {{10 * K, 10 * M},
                           {{{10 * K, 10 * M}, 1}, {{100, 10 * K - 1}, 1000}, {{100 * M, 4 * G}, 0.001}}},
    /* Exynos and Tensor kernels print kHz. */
    [HWS_DEVICE_HERTZ] = {{10 * M, 10 * G},
                          {{{10 * M, 10 * G}, 1}, {{10 * K, 10 * M - 1}, 1000}, {{10, 10 * K - 1}, 1e6}}},
    [HWS_DISPLAY_HERTZ] = {{1, 600}, {{{1, 600}, 1}}},
};

static bool holds(range r, int64_t value)
{
    return value >= r.least && value <= r.most;
}

bool hws_is_plausible(hws_quantity quantity, int64_t value)
{
    return holds(quantities[quantity].possible, value);
}

/* All ones, which hardware and drivers give for "unknown". ACPI's 16 bits come multiplied by 1000. */
static bool is_sentinel(int64_t raw)
{
    return raw == INT32_MAX || raw == UINT32_MAX || raw == UINT16_MAX * K;
}

static double factor_by_size(hws_quantity quantity, int64_t raw)
{
    unsigned at = 0;
    while (quantities[quantity].units[at].factor != 0 && !holds(quantities[quantity].units[at].raw, raw))
        at++;
    return quantities[quantity].units[at].factor;
}

static int64_t converted(hws_quantity quantity, int64_t raw, double factor)
{
    int64_t value = (int64_t)((double)raw * factor + (raw < 0 ? -0.5 : 0.5));
    return factor != 0 && hws_is_plausible(quantity, value) ? value : HWS_NOT_MEASURED;
}

int64_t hws_plausible(hws_quantity quantity, int64_t raw, double *factor)
{
    if (!holds((range){-K * G, K * G}, raw) || is_sentinel(raw))
        return HWS_NOT_MEASURED;
    double known = factor != NULL ? *factor : 0;
    int64_t value = converted(quantity, raw, known);
    if (value != HWS_NOT_MEASURED)
        return value;
    /* A file keeps its unit, unless a reading shows that it was the ABI's after all. */
    double found = factor_by_size(quantity, raw);
    if (found == 0 || (known != 0 && found != 1))
        return HWS_NOT_MEASURED;
    if (factor != NULL)
        *factor = found;
    return converted(quantity, raw, found);
}

int64_t hws_growth(int64_t *before, int64_t total)
{
    int64_t growth = *before >= 0 && total >= *before ? total - *before : HWS_NOT_MEASURED;
    *before = total;
    return growth;
}
