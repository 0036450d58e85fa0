/* The parts of the HTTP server whose cases the real binary cannot be brought to. */
#include <string.h>

#include "http/credentials.h"
#include "http/inbound.h"
#include "http/metrics.h"
#include "http/peer.h"
#include "support/clock.h"
#include "support/suite.h"

/* The user at 127.0.0.1:40000 who is connected to 127.0.0.1:8080, or -1. */
static int user_in(const char *local, const char *remote, const char *state, const char *inode)
{
    char rows[512];
    snprintf(
        rows, sizeof rows,
        "  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode\n"
        "   0: 0100007F:1F90 0100007F:9C40 01 00000000:00000000 00:00000000 00000000     0        0 77 1\n"
        "   1: %s %s %s 00000000:00000000 00:00000000 00000000 10123        0 %s 1\n",
        local, remote, state, inode);
    endpoint peer, server;
    ck_assert(endpoint_parse(&peer, "127.0.0.1", 40000) && endpoint_parse(&server, "127.0.0.1", 8080));
    FILE *table = fmemopen(rows, strlen(rows), "r");
    uid_t user = 0;
    bool found = peer_user_in_table(table, &peer, &server, &user);
    fclose(table);
    return found ? (int)user : -1;
}

START_TEST(a_peer_is_only_an_established_row_with_an_inode_and_both_ends_matching)
{
    ck_assert_int_eq(user_in("0100007F:9C40", "0100007F:1F90", "01", "78"), 10123);
    ck_assert_int_eq(
        user_in("0000000000000000FFFF00000100007F:9C40", "0000000000000000FFFF00000100007F:1F90", "01", "78"),
        10123);
    ck_assert_int_eq(user_in("0100007F:9C40", "0100007F:1F90", "01", "0"), -1);
    ck_assert_int_eq(user_in("0100007F:9C40", "0100007F:1F90", "05", "78"), -1);
    ck_assert_int_eq(user_in("0200007F:9C40", "0100007F:1F90", "01", "78"), -1);
    ck_assert_int_eq(user_in("0100007F:9C41", "0100007F:1F90", "01", "78"), -1);
    ck_assert_int_eq(user_in("0100007F:9C40", "0200007F:1F90", "01", "78"), -1);
    ck_assert_int_eq(user_in("0100007F:9C40", "0100007F:1F91", "01", "78"), -1);
}
END_TEST

START_TEST(a_code_lasts_30_seconds_and_until_the_next_is_made)
{
    credentials keys;
    problem why;
    secret first, second;
    ck_assert(credentials_init(&keys, &why));
    ck_assert(credentials_make_code(&keys, 5 * NS_PER_S, &first, &why));
    ck_assert(!credentials_spend_code(&keys, 35 * NS_PER_S, first.digits));
    ck_assert(credentials_make_code(&keys, 5 * NS_PER_S, &second, &why));
    ck_assert(!credentials_spend_code(&keys, 6 * NS_PER_S, first.digits));
    ck_assert(credentials_spend_code(&keys, 34 * NS_PER_S, second.digits));
}
END_TEST

/* What the last byte gives, when they arrive one by one and none before it gives anything. */
static inbound_kind trickle(const char *bytes, size_t count, char message[16])
{
    inbound in = {0};
    inbound_kind kind = INBOUND_NOTHING;
    for (size_t at = 0; at < count; at++) {
        ck_assert_int_eq(kind, INBOUND_NOTHING);
        const char *payload = "";
        size_t size = 0;
        text_append(&in.received, bytes + at, 1);
        kind = inbound_next(&in, &payload, &size);
        snprintf(message, 16, "%.*s", (int)size, payload);
    }
    inbound_free(&in);
    return kind;
}

#define TRICKLE(literal) trickle(literal, sizeof(literal) - 1, message)

START_TEST(frames_are_read_however_they_are_split_and_bad_ones_refused)
{
    char message[16];
    ck_assert_int_eq(TRICKLE("\x01\x81\1\2\3\4i"
                             "\x8a\x80\0\0\0\0"
                             "\x80\xfe\0\2\1\2\3\4h#"),
                     INBOUND_MESSAGE);
    ck_assert_str_eq(message, "hi!");
    ck_assert_int_eq(TRICKLE("\x81\x01"), INBOUND_MALFORMED);         /* Not masked. */
    ck_assert_int_eq(TRICKLE("\xc1\x81"), INBOUND_MALFORMED);         /* Compressed. */
    ck_assert_int_eq(TRICKLE("\x89\xfe"), INBOUND_MALFORMED);         /* A long ping. */
    ck_assert_int_eq(TRICKLE("\x80\x80\0\0\0\0"), INBOUND_MALFORMED); /* Continues nothing. */
    ck_assert_int_eq(TRICKLE("\x81\xff\xff\xff\xff\xff\xff\xff\xff\xff"), INBOUND_TOO_LARGE);
}
END_TEST

START_TEST(metrics_are_grouped_in_base_units_with_no_sample_for_what_was_not_measured)
{
    cJSON *device = cJSON_Parse("{\"model\": \"a \\\"b\\\"\\\\\\n\"}");
    cJSON *totals = cJSON_Parse(
        "{\"series\": ["
        "{\"name\": \"sys.cpu_util\", \"kind\": \"gauge\", \"unit\": \"%\", \"value\": 25, \"description\": "
        "\"a\\nb\"},"
        "{\"name\": \"gpu.MaliGPUActiveCy\", \"kind\": \"count\", \"unit\": \"cycles\", \"value\": 1},"
        "{\"name\": \"sys.cpu_util@cpu0\", \"kind\": \"gauge\", \"unit\": \"%\", \"value\": null},"
        "{\"name\": \"sys.cpu_util@cpu1\", \"kind\": \"gauge\", \"unit\": \"%\", \"value\": 50},"
        "{\"name\": \"cpu.task-clock\", \"kind\": \"count\", \"unit\": \"ns\", \"total\": 1500000000}]}");
    json_add_integer(cJSON_GetArrayItem(json_get(totals, "series"), 1), "total", 9007199254740993);
    text out = {0};
    metrics_write(&out, device, totals);
#define LABELS "{device=\"a \\\"b\\\"\\\\\\n\",simulated=\"false\""
    ck_assert_str_eq(strstr(text_string(&out), "# HELP hwscope_sys"),
                     "# HELP hwscope_sys_cpu_util_ratio a\\nb\n"
                     "# TYPE hwscope_sys_cpu_util_ratio gauge\n"
                     "hwscope_sys_cpu_util_ratio" LABELS "} 0.25\n"
                     "hwscope_sys_cpu_util_ratio" LABELS ",part=\"cpu1\"} 0.5\n"
                     "# HELP hwscope_gpu_mali_gpu_active_cy_total gpu.MaliGPUActiveCy\n"
                     "# TYPE hwscope_gpu_mali_gpu_active_cy_total counter\n"
                     "hwscope_gpu_mali_gpu_active_cy_total" LABELS "} 9007199254740993\n"
                     "# HELP hwscope_cpu_task_clock_seconds_total cpu.task-clock\n"
                     "# TYPE hwscope_cpu_task_clock_seconds_total counter\n"
                     "hwscope_cpu_task_clock_seconds_total" LABELS "} 1.5\n");
    text_finish(&out);
    cJSON_Delete(totals);
    cJSON_Delete(device);
}
END_TEST

TESTS(a_peer_is_only_an_established_row_with_an_inode_and_both_ends_matching,
      a_code_lasts_30_seconds_and_until_the_next_is_made,
      frames_are_read_however_they_are_split_and_bad_ones_refused,
      metrics_are_grouped_in_base_units_with_no_sample_for_what_was_not_measured)
