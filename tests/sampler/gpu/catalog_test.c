#include <math.h>

#include "gpu/listing.h"
#include "mali_listing.h"
#include "support/suite.h"

static const hws_mali_config four_cores = {.core_mask = 0x50005, .l2_slices = 2, .bus_bytes = 32};

START_TEST(every_formula_of_every_product_resolves_and_every_counter_is_described)
{
    size_t products = 0;
    for (const hws_mali_product *product; (product = hws_mali_product_at(products)) != NULL; products++) {
        mali_listing *listing = mali_listing_new(product, &four_cores, NULL);
        for (size_t at = 0; at < listing->count; at++) {
            const hws_counter *counter = &listing->kept[at].counter;
            const char *name = counter->name + strlen("gpu.");
            ck_assert_msg(!isnan(mali_listing_value(listing, name)), "%s of %s", name, product->key);
            ck_assert_msg(*counter->unit && *counter->group && *counter->description, "%s", name);
            for (size_t other = 0; other < at; other++)
                if (hws_counter_id(listing->kept[other].counter.name) == hws_counter_id(counter->name))
                    ck_abort_msg("%s shares its id", name);
        }
        mali_listing_free(listing);
    }
    ck_assert_uint_eq(products, 33);
}
END_TEST

START_TEST(every_preset_has_counters_on_every_product_and_the_default_is_small)
{
    const hws_mali_product *product;
    for (size_t at = 0; (product = hws_mali_product_at(at)) != NULL; at++) {
        for (const hws_preset *preset = hws_gpu_presets; preset->name != NULL; preset++) {
            if (strcmp(preset->name, "gpu.checks") == 0)
                continue;
            mali_listing *listing = mali_listing_new(product, &four_cores, preset->name);
            ck_assert_msg(listing->count >= 3, "%s of %s", preset->name, product->key);
            mali_listing_free(listing);
        }
        mali_listing *overview = mali_listing_new(product, &four_cores, "overview");
        ck_assert_uint_le(overview->count, 17);
        ck_assert_uint_lt(mali_listing_find(overview, "bandwidth"), overview->count);
        mali_listing_free(overview);
    }
}
END_TEST

START_TEST(only_midgard_formulas_are_marked_unconfirmed)
{
    for (int midgard = 0; midgard <= 1; midgard++) {
        mali_listing *listing =
            mali_listing_new(hws_mali_product_named(midgard ? "T880" : "G71"), &four_cores, NULL);
        const hws_counter *formula = &listing->kept[mali_listing_find(listing, "MaliALUUtil")].counter;
        const hws_counter *raw = &listing->kept[mali_listing_find(listing, "MaliGPUActiveCy")].counter;
        ck_assert_int_eq(strstr(formula->description, "unconfirmed") != NULL, midgard);
        ck_assert_ptr_null(strstr(raw->description, "unconfirmed"));
        mali_listing_free(listing);
    }
}
END_TEST

static const char *key_of(const hws_mali_product *product)
{
    return product != NULL ? product->key : "none";
}

START_TEST(each_form_of_id_names_its_product_and_an_unknown_one_borrows_nothing)
{
    ck_assert_str_eq(key_of(hws_mali_product_by_id(0x69560010)), "T600");
    ck_assert_str_eq(key_of(hws_mali_product_by_id(0x06000010)), "T600");
    ck_assert_str_eq(key_of(hws_mali_product_by_id(0x07501000)), "T760");
    ck_assert_str_eq(key_of(hws_mali_product_by_id(0xA8670005)), "G610");
    ck_assert_str_eq(key_of(hws_mali_product_by_id(UINT64_C(0x0E080003F0000000))), "G1-Pro");
    ck_assert_str_eq(key_of(hws_mali_product_by_id(UINT64_C(0x0E080013F0000000))), "none");
    ck_assert_str_eq(key_of(hws_mali_product_by_id(0xA86F0005)), "none");
    ck_assert_str_eq(key_of(hws_mali_product_by_id(0)), "none");
}
END_TEST

START_TEST(a_product_is_found_as_people_type_it)
{
    ck_assert_str_eq(key_of(hws_mali_product_named(" arm mali g78ae ")), "G78AE");
    ck_assert_str_eq(key_of(hws_mali_product_named("Mali-G71")), "G71");
    ck_assert_str_eq(key_of(hws_mali_product_named("Immortalis G925")), "G725");
    ck_assert_str_eq(key_of(hws_mali_product_named("mali_g1_ultra")), "G1-Ultra");
    ck_assert_str_eq(key_of(hws_mali_product_named("G7")), "none");
    ck_assert_str_eq(key_of(hws_mali_product_named("")), "none");
    ck_assert_uint_eq(hws_mali_least_cores("immortalis-g715"), 10);
    ck_assert_uint_eq(hws_mali_least_cores("G715"), 7);
    ck_assert_uint_eq(hws_mali_least_cores("G925"), 10);
    ck_assert_uint_eq(hws_mali_least_cores("G52"), 1);
}
END_TEST

static hws_mali_decoder decoder_of(const hws_mali_raw *counters, size_t count)
{
    hws_mali_decoder decoder = {0};
    for (size_t at = 0; at < count; at++)
        ck_assert(hws_mali_decoder_add(&decoder, &counters[at]));
    hws_mali_decode_begin(&decoder);
    return decoder;
}

static const hws_mali_raw mixed[] = {{"", HWS_MALI_CORE, 9, 2},
                                     {"", HWS_MALI_FRONT_END, 6},
                                     {"", HWS_MALI_MEMORY, 5},
                                     {"", HWS_MALI_CORE, 70}};

START_TEST(a_v4_dump_of_two_core_groups_has_one_job_manager)
{
    hws_mali_config t628 = {.core_mask = 0x3F, .core_groups = 2, .l2_slices = 1};
    uint32_t dump[16][64];
    ck_assert_uint_eq(hws_mali_dump_size(&t628, 4), sizeof dump);
    for (size_t at = 0; at < sizeof dump / sizeof(uint32_t); at++)
        dump[at / 64][at % 64] = 0xF0000000;
    hws_mali_decoder decoder = decoder_of(mixed, 3);
    hws_mali_decode_dump(&decoder, &t628, 4, dump);
    int64_t row[3];
    ck_assert_uint_eq(hws_mali_decode_end(&decoder, row), 0);
    ck_assert_int_eq(row[0], INT64_C(0xF0000000) * 6 * 4);
    ck_assert_int_eq(row[1], INT64_C(0xF0000000));
    ck_assert_int_eq(row[2], INT64_C(0xF0000000) * 2);
}
END_TEST

START_TEST(a_flawed_value_is_not_measured_and_spoils_nothing_else)
{
    uint32_t dump[23][64] = {[0][6] = 5, [2][5] = UINT32_MAX, [5][9] = UINT32_MAX, [22][9] = 1};
    ck_assert_uint_eq(hws_mali_dump_size(&four_cores, 5), sizeof dump);
    hws_mali_decoder decoder = decoder_of(mixed, 4);
    hws_mali_decode_dump(&decoder, &four_cores, 5, dump);
    int64_t row[4];
    ck_assert_uint_eq(hws_mali_decode_end(&decoder, row), HWS_GPU_SATURATED | HWS_GPU_IMPOSSIBLE);
    ck_assert(row[0] == 4 && row[1] == 5 && row[2] == HWS_NOT_MEASURED && row[3] == HWS_NOT_MEASURED);

    uint64_t block[128] = {[9] = UINT64_MAX, [70] = UINT32_MAX - 1};
    hws_mali_decode_begin(&decoder);
    hws_mali_decode_block(&decoder, HWS_MALI_CORE, block, 128);
    hws_mali_decode_block(&decoder, 5, block, 128);
    ck_assert_uint_eq(hws_mali_decode_end(&decoder, row), HWS_GPU_IMPOSSIBLE);
    ck_assert(row[0] == HWS_NOT_MEASURED && row[1] == 0 && row[2] == 0 && row[3] == UINT32_MAX - 1);
}
END_TEST

TESTS(every_formula_of_every_product_resolves_and_every_counter_is_described,
      every_preset_has_counters_on_every_product_and_the_default_is_small,
      only_midgard_formulas_are_marked_unconfirmed,
      each_form_of_id_names_its_product_and_an_unknown_one_borrows_nothing,
      a_product_is_found_as_people_type_it, a_v4_dump_of_two_core_groups_has_one_job_manager,
      a_flawed_value_is_not_measured_and_spoils_nothing_else)
