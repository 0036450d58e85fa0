/* The tables, the decoder and the formulas against mali/products.json, counters/ and vectors/. */
#include <cJSON.h>
#include <glob.h>
#include <math.h>
#include <stdio.h>

#include "mali_listing.h"
#include "support/suite.h"

#define MEMBER cJSON_GetObjectItemCaseSensitive

static cJSON *load(const char *path)
{
    static char text[1 << 20];
    FILE *file = fopen(path, "r");
    ck_assert_msg(file != NULL, "cannot read %s", path);
    cJSON *json = cJSON_ParseWithLength(text, fread(text, 1, sizeof text, file));
    fclose(file);
    ck_assert_msg(json != NULL, "cannot parse %s", path);
    return json;
}

static const char *reference_path(const char *folder, const char *name)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/mali/%s%s.json", reference_data(), folder, name);
    return path;
}

static const char *text(const cJSON *object, const char *key)
{
    const char *found = cJSON_GetStringValue(MEMBER(object, key));
    return found != NULL ? found : "";
}

/* A number, or a string in hexadecimal. */
static uint64_t number(const cJSON *object, const char *key)
{
    const cJSON *item = MEMBER(object, key);
    return cJSON_IsNumber(item) ? (uint64_t)item->valuedouble : strtoull(text(object, key), NULL, 16);
}

static hws_mali_block block_named(const char *name)
{
    static const char *const names[] = {"fe", "tiler", "memory", "core"};
    hws_mali_block block = 0;
    while (block < HWS_MALI_BLOCK_TYPES && strcmp(names[block], name) != 0)
        block++;
    return block;
}

static void decode(mali_listing *listing, const cJSON *sample, const hws_mali_config *config,
                   unsigned version)
{
    static uint32_t dump[128 * 64];
    size_t dumped = 0;
    bool is_dump = number(sample, "value_bits") == 32;
    hws_mali_decode_begin(&listing->decoder);
    const cJSON *block, *value;
    cJSON_ArrayForEach (block, MEMBER(sample, "blocks")) {
        uint64_t values[128];
        unsigned count = 0;
        cJSON_ArrayForEach (value, MEMBER(block, "values"))
            values[count++] = (uint64_t)value->valuedouble;
        for (unsigned at = 0; is_dump && at < count; at++)
            dump[dumped++] = (uint32_t)values[at];
        if (!is_dump)
            hws_mali_decode_block(&listing->decoder, block_named(text(block, "type")), values, count);
    }
    if (is_dump) {
        ck_assert_uint_eq(hws_mali_dump_size(config, version), dumped * sizeof dump[0]);
        hws_mali_decode_dump(&listing->decoder, config, version, dump);
    }
    ck_assert_uint_eq(hws_mali_decode_end(&listing->decoder, listing->row), 0);
}

static void check_case(const cJSON *vector, const cJSON *sample)
{
    hws_mali_config config = {.gpu_id = number(sample, "gpu_id"),
                              .core_mask = number(sample, "core_mask"),
                              .l2_slices = number(sample, "l2_slices"),
                              .bus_bytes = number(sample, "bus_width_bytes")};
    const hws_mali_product *product = hws_mali_product_by_id(config.gpu_id);
    ck_assert_ptr_nonnull(product);
    ck_assert_str_eq(product->key, text(vector, "product"));
    mali_listing *listing = mali_listing_new(product, &config, NULL);
    decode(listing, sample, &config, product->dump_version);

    const cJSON *name, *expected = MEMBER(sample, "expected")->child;
    cJSON_ArrayForEach (name, MEMBER(vector, "counters")) {
        double got = mali_listing_value(listing, name->valuestring);
        double want = cJSON_IsString(expected) ? strtod(expected->valuestring, NULL) : expected->valuedouble;
        bool raw = listing->kept[mali_listing_find(listing, name->valuestring)].counter.kind == HWS_COUNT;
        ck_assert_msg(got == want || (!raw && isfinite(want) && fabs(got - want) <= 1e-9 * fabs(want)),
                      "%s, %s: %s is %.17g, not %.17g", product->key, text(sample, "case"), name->valuestring,
                      got, want);
        expected = expected->next;
    }
    mali_listing_free(listing);
}

START_TEST(every_vector_decodes_to_its_expected_values)
{
    glob_t files;
    ck_assert_int_eq(glob(reference_path("vectors/", "*"), 0, NULL, &files), 0);
    for (size_t at = 0; at < files.gl_pathc; at++) {
        cJSON *vector = load(files.gl_pathv[at]), *sample;
        ck_assert_int_gt(cJSON_GetArraySize(MEMBER(vector, "cases")), 0);
        cJSON_ArrayForEach (sample, MEMBER(vector, "cases"))
            check_case(vector, sample);
        cJSON_Delete(vector);
    }
    globfree(&files);
}
END_TEST

/* The reference's formula as the catalog words it, for the GPU of check_layout(). */
static const char *reworded(const char *formula)
{
    static const char *const words[][2] = {{"MALI_CONFIG_SHADER_CORE_COUNT", "3"},
                                           {"MALI_CONFIG_L2_CACHE_COUNT", "4"},
                                           {"MALI_CONFIG_EXT_BUS_BYTE_SIZE", "32"},
                                           {"MALI_CONFIG_TIME_SPAN", "seconds"}};
    static char result[512];
    for (size_t at = 0; at < HWS_LENGTH(words); at++) {
        const char *found = strstr(formula, words[at][0]);
        if (found != NULL) {
            snprintf(result, sizeof result, "%.*s%s%s", (int)(found - formula), formula, words[at][1],
                     found + strlen(words[at][0]));
            return result;
        }
    }
    return formula;
}

static void check_layout(const hws_mali_product *product, const char *name)
{
    cJSON *layout = load(reference_path("counters/", name)), *want;
    mali_listing *listing = mali_listing_new(
        product, &(hws_mali_config){.core_mask = 0xB, .l2_slices = 4, .bus_bytes = 32}, NULL);
    size_t neutral = product->arch_major < 6 ? 5 : 6;
    ck_assert_int_eq(listing->count, cJSON_GetArraySize(MEMBER(layout, "counters")) + neutral);
    cJSON_ArrayForEach (want, MEMBER(layout, "counters")) {
        size_t at = mali_listing_find(listing, text(want, "name"));
        ck_assert_msg(at < listing->count, "%s lacks %s", product->key, text(want, "name"));
        const hws_counter *got = &listing->kept[at].counter;
        ck_assert_str_eq(mali_unclamped(got->formula), reworded(text(want, "formula")));
        const char *unit = text(want, "unit");
        ck_assert_str_eq(got->unit, strcmp(unit, "percent") == 0 ? "%"
                                    : strchr(unit, '/')          ? "bytes/s"
                                                                 : unit);
        hws_mali_raw raw;
        ck_assert_int_eq(hws_mali_find_raw(product, got->name, &raw), MEMBER(want, "block") != NULL);
        ck_assert_msg(got->kind == HWS_DERIVED ||
                          (raw.block == block_named(text(want, "block")) &&
                           raw.index == number(want, "index") && raw.shift == number(want, "shift")),
                      "%s of %s is misplaced", got->name, product->key);
    }
    mali_listing_free(listing);
    cJSON_Delete(layout);
}

static uint64_t figure(const cJSON *product, const char *key, const hws_mali_config *config)
{
    const cJSON *choices = MEMBER(product, key);
    char variant[16];
    snprintf(variant, sizeof variant, "%u", config->core_features & 0xF);
    if (cJSON_IsNumber(choices))
        return number(product, key);
    if (number(MEMBER(choices, "by_variant"), variant) != 0)
        return number(MEMBER(choices, "by_variant"), variant);
    bool small = config->core_mask == 1 && config->thread_features == 0x2000;
    return number(choices, small && MEMBER(choices, "single_small_core") ? "single_small_core" : "default");
}

static const char *marketing_name(const cJSON *product, const hws_mali_config *config)
{
    const cJSON *name;
    cJSON_ArrayForEach (name, MEMBER(product, "names"))
        if (hws_mali_core_count(config) >= number(name, "min_cores") &&
            !(config->lacks_ray_tracing && MEMBER(name, "ray_tracing")))
            return text(name, "name");
    return text(product, "name");
}

static void check_variants(const hws_mali_product *got, const cJSON *want)
{
    for (unsigned bits = 0; bits < 16 * 16 * 2; bits++) {
        hws_mali_config config = {.core_mask = (2U << bits % 16) - 1,
                                  .core_features = bits / 16,
                                  .thread_features = bits >= 256 ? 0x2000 : 0x4000,
                                  .lacks_ray_tracing = bits >= 256};
        hws_mali_core core = hws_mali_core_of(got, &config);
        ck_assert_msg(core.engines == figure(want, "exec_engines", &config) &&
                          core.fmas_per_engine == figure(want, "fp32_fma_per_engine", &config) &&
                          core.texels == figure(want, "texels_per_cycle", &config) &&
                          core.pixels == figure(want, "pixels_per_cycle", &config) &&
                          strcmp(hws_mali_marketing_name(got, &config), marketing_name(want, &config)) == 0,
                      "%s differs in variant %u", got->key, bits);
    }
}

START_TEST(every_product_has_the_facts_and_counters_of_the_reference)
{
    cJSON *reference = load(reference_path("", "products")), *want;
    cJSON_ArrayForEach (want, MEMBER(reference, "products")) {
        const hws_mali_product *got = hws_mali_product_named(text(want, "key"));
        ck_assert_ptr_nonnull(got);
        ck_assert_ptr_eq(hws_mali_product_by_id(number(want, "id") << 16), got);
        ck_assert_uint_eq(hws_mali_product_named(text(want, "name"))->layout, got->layout);
        ck_assert_str_eq(got->key, text(want, "key"));
        ck_assert_str_eq(got->architecture, text(want, "architecture"));
        ck_assert_str_eq(got->csf ? "csf" : "jm", text(want, "front_end"));
        ck_assert_str_eq(got->dump_version == 4 ? "v4" : "v5", text(want, "dump_layout"));
        ck_assert_uint_eq(got->arch_major, number(want, "arch_major"));
        ck_assert_uint_eq(got->counters_per_block, number(want, "counters_per_block"));
        ck_assert_uint_eq(got->warp_width, number(want, "warp_width"));
        ck_assert_uint_eq(got->tile_size, number(want, "tile_size"));
        check_variants(got, want);
        check_layout(got, text(want, "layout"));
    }
    size_t count = (size_t)cJSON_GetArraySize(MEMBER(reference, "products"));
    ck_assert(hws_mali_product_at(count - 1) != NULL && hws_mali_product_at(count) == NULL);
    cJSON_Delete(reference);
}
END_TEST

CONFORMANCE_TESTS(every_vector_decodes_to_its_expected_values,
                  every_product_has_the_facts_and_counters_of_the_reference)
