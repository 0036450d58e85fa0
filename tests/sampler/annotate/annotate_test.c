#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>

#include "own_channel.h"
#include "support/scratch.h"
#include "support/suite.h"

typedef struct {
    own_channel own;
    hws_annotator *annotator;
    int64_t events;
    int64_t lost;
    int64_t lost_spans;
    char last_name[128];
} fixture;

static fixture begin(void)
{
    fixture f = {own_channel_open("wall.time")};
    f.annotator = hws_annotator_open();
    ck_assert_ptr_nonnull(f.annotator);
    return f;
}

static void count_event(void *self, const hws_event *event)
{
    fixture *f = self;
    if (event->kind == HWS_EVENT_SPAN || event->kind == HWS_EVENT_MARKER) {
        f->events++;
        snprintf(f->last_name, sizeof f->last_name, "%s", event->name);
    }
}

static void finish(fixture *f)
{
    hws_annotator_close(f->annotator);
    hws_sampler_stop(f->own.sampler);
    hws_sampler_drain(f->own.sampler, &(hws_sink){.self = f, .event = count_event});
    f->lost = hws_sampler_progress(f->own.sampler).lost_events;
    f->lost_spans = hws_sampler_progress(f->own.sampler).lost.of[HWS_LOST_SPANS];
    own_channel_close(f->own);
}

static double sampled(const fixture *f, const char *name)
{
    double value = NAN;
    hws_sampler_value(f->own.sampler, hws_counter_id(name), &value);
    return value;
}

START_TEST(without_hwscope_there_is_no_annotator_and_no_file_is_touched)
{
    unsetenv(HWS_CHANNEL_VARIABLE);
    ck_assert_ptr_null(hws_annotator_open());
    const char *folder = scratch_folder();
    char path[512];
    snprintf(path, sizeof path, "%s/other", folder);
    scratch_write(folder, "other", "some other program's file");
    setenv(HWS_CHANNEL_VARIABLE, path, 1);
    ck_assert_ptr_null(hws_annotator_open());
    ck_assert_int_eq(truncate(path, sizeof(hws_channel)), 0);
    ck_assert_ptr_null(hws_annotator_open());
}
END_TEST

static void *flood(void *annotator)
{
    for (int at = 0; at < 20000; at++) {
        hws_span_begin(annotator, "span");
        hws_count(annotator, at % 2 == 0 ? "Work-Items" : "work_items", 1);
        hws_span_end(annotator);
    }
    return NULL;
}

START_TEST(a_flood_loses_only_spans_and_counts_each_loss)
{
    fixture f = begin();
    pthread_t threads[4];
    for (int at = 0; at < 4; at++)
        ck_assert_int_eq(pthread_create(&threads[at], NULL, flood, f.annotator), 0);
    for (int at = 0; at < 4; at++)
        pthread_join(threads[at], NULL);
    hws_mark(f.annotator, "spans leave room for this");
    ck_assert_int_eq(hws_sampler_sample(f.own.sampler, NULL), HWS_OK);
    ck_assert_double_eq(sampled(&f, "prog.work_items"), 80000);
    hws_mark(f.annotator, "there is room again");
    finish(&f);
    ck_assert_int_ge(f.lost_spans, 80000 - HWS_CHANNEL_MESSAGES);
    ck_assert_int_eq(f.events + f.lost_spans, 80000 + 2);
    ck_assert_int_eq(f.lost, f.lost_spans);
}
END_TEST

static void *mark_once(void *annotator)
{
    hws_span_begin(annotator, "span");
    hws_span_end(annotator);
    return NULL;
}

START_TEST(threads_that_have_exited_do_not_count_against_the_limit)
{
    fixture f = begin();
    for (int at = 0; at < HWS_MAX_ANNOTATING_THREADS + 10; at++) {
        pthread_t thread;
        ck_assert_int_eq(pthread_create(&thread, NULL, mark_once, f.annotator), 0);
        pthread_join(thread, NULL);
    }
    finish(&f);
    ck_assert_int_eq(f.events, HWS_MAX_ANNOTATING_THREADS + 10);
}
END_TEST

START_TEST(misuse_is_counted_as_loss_and_harms_nothing_else)
{
    fixture f = begin();
    hws_span_end(f.annotator);
    for (int depth = 0; depth < HWS_MAX_SPAN_DEPTH + 2; depth++)
        hws_span_begin(f.annotator, NULL);
    for (int depth = 0; depth < HWS_MAX_SPAN_DEPTH + 2; depth++)
        hws_span_end(f.annotator);
    hws_gauge(f.annotator, "level", -1.25);
    hws_count(f.annotator, "level", 1);
    hws_gauge(f.annotator, "unknown", NAN);
    for (int at = 2; at < HWS_MAX_PROGRAM_COUNTERS + 1; at++) {
        char name[16];
        snprintf(name, sizeof name, "n%d", at);
        hws_count(f.annotator, name, at);
    }
    hws_mark(f.annotator, "ééééééééééééééééééééééééééééééééééééééééééééééééé");
    ck_assert_int_eq(hws_sampler_sample(f.own.sampler, NULL), HWS_OK);
    ck_assert_double_eq_tol(sampled(&f, "prog.level"), -1.25, 1e-9);
    ck_assert_double_nan(sampled(&f, "prog.unknown"));
    ck_assert_double_eq(sampled(&f, "prog.n255"), 255);
    finish(&f);
    ck_assert_int_eq(f.events, HWS_MAX_SPAN_DEPTH + 1);
    ck_assert_int_eq(f.lost, 1 + 2 + 1 + 1);
    ck_assert_uint_eq(strlen(f.last_name), 78);
}
END_TEST

START_TEST(a_writer_that_dies_or_talks_nonsense_costs_only_its_own_records)
{
    fixture f = begin();
    hws_channel *channel = hws_channel_attach();
    channel->head++;
    hws_channel_send(channel,
                     &(hws_message){.kind = HWS_MESSAGE_SPAN, .start_ns = INT64_MIN, .end_ns = INT64_MAX},
                     sizeof(hws_message));
    hws_message endless = {
        .kind = HWS_MESSAGE_MARKER, .start_ns = hws_channel_now(), .end_ns = hws_channel_now()};
    memset(endless.name, 'x', sizeof endless.name);
    hws_channel_send(channel, &endless, sizeof endless);
    const char *path = getenv(HWS_CHANNEL_VARIABLE);
    ck_assert(path != NULL && truncate(path, 0) != 0);
    munmap(channel, sizeof *channel);
    finish(&f);
    ck_assert_int_eq(f.events, 1);
    ck_assert_int_eq(f.lost, 2);
    ck_assert_uint_eq(strlen(f.last_name), HWS_ANNOTATION_NAME_SIZE - 1);
}
END_TEST

TESTS(without_hwscope_there_is_no_annotator_and_no_file_is_touched,
      a_flood_loses_only_spans_and_counts_each_loss, threads_that_have_exited_do_not_count_against_the_limit,
      misuse_is_counted_as_loss_and_harms_nothing_else,
      a_writer_that_dies_or_talks_nonsense_costs_only_its_own_records)
