/* The frames source against a SurfaceFlinger whose every present time the test chooses. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "android/frames/surface_flinger.h"
#include "core/sampling/sampler.h"
#include "support/fake_device.h"
#include "support/suite.h"

#define GAME "com.example.game"
#define WINDOW GAME "/" GAME ".Main#7"
#define SURFACE(id) "SurfaceView[" GAME "/" GAME ".Main](BLAST)#" #id
#define MS INT64_C(1000000)

enum { LAYERS = 4, MOST_PRESENTS = 4096, OVERLAY = LAYERS - 1 };

typedef struct {
    const char *name; /* NULL if it does not exist. */
    double fps;
    int64_t presents[MOST_PRESENTS];
    int count;
    int cleared; /* Its count when timestats were last cleared. */
} layer;

static fake_device *device;
static struct {
    layer layers[LAYERS];
    int hz;
    int shared_depth; /* As on Android 16. 0 where each layer has its own 127 rows. */
    bool lists_nothing;
    bool has_no_latency;
    bool has_timestats;
    int clears;
    const char *everything; /* If set, the answer to anything. */
    int calls;
} flinger;
static layer *const game = flinger.layers;

static int latest_first(const void *left, const void *right)
{
    return (*(const int64_t *)left < *(const int64_t *)right) -
           (*(const int64_t *)left > *(const int64_t *)right);
}

/* The oldest of the display's last frames, each of which can hold several layers'. */
static int64_t shared_history_start(void)
{
    int64_t times[LAYERS * 64];
    size_t count = 0;
    for (const layer *l = game; l < game + LAYERS; l++)
        for (int at = l->count > 64 ? l->count - 64 : 0; at < l->count; at++)
            times[count++] = l->presents[at];
    qsort(times, count, sizeof *times, latest_first);
    int frames = 0;
    for (size_t at = 0; at < count; at++)
        if ((at == 0 || times[at] != times[at - 1]) && ++frames == flinger.shared_depth)
            return times[at];
    return 0;
}

static void print_latency(FILE *out, const layer *l)
{
    int64_t start_ns = flinger.shared_depth > 0 ? shared_history_start() : 0;
    for (int at = l->count - 127; at < l->count; at++)
        if (at >= 0 && !flinger.has_no_latency && l->presents[at] >= start_ns)
            fprintf(out, "1\t%" PRId64 "\t1\n", l->presents[at]);
        else if (flinger.shared_depth == 0)
            fputs("0\t0\t0\n", out);
    fputc('\n', out);
}

static void print_timestats(FILE *out, const char *command)
{
    flinger.has_timestats &= strstr(command, "-disable") == NULL;
    if (strstr(command, "-dump") != NULL && flinger.has_timestats)
        fprintf(out, "statsStart = %d\ntotalFrames = 9999\n", flinger.clears);
    for (layer *l = game; l < game + LAYERS; l++) {
        int frames = l->count - l->cleared;
        if (strstr(command, "-dump") != NULL && flinger.has_timestats && frames > 0)
            fprintf(out,
                    "layerName = %s\ntotalFrames = %d\npresent2present histogram is as below:\n"
                    "50ms=5 54ms=%d\npost2present histogram is as below:\n90ms=%d\n",
                    l->name, frames, frames / 10, frames);
        if (strstr(command, "-clear") != NULL)
            l->cleared = l->count;
    }
    flinger.clears += strstr(command, "-clear") != NULL;
    flinger.has_timestats |= strstr(command, "-enable") != NULL;
}

static const char *answer(const char *command)
{
    static char text[16384];
    if (flinger.everything != NULL)
        return flinger.everything;
    *text = '\0';
    FILE *out = fmemopen(text, sizeof text, "w");
    const char *latency = strstr(command, "--latency");
    flinger.calls += strstr(command, "SurfaceFlinger") != NULL;
    if (latency != NULL)
        fprintf(out, "%d\n", 1000000000 / flinger.hz);
    for (const layer *l = game; l < game + LAYERS && !flinger.lists_nothing; l++) {
        if (l->name != NULL && strstr(command, "--list") != NULL)
            fprintf(out, "%s\n", l->name);
        if (l->name != NULL && latency != NULL && strstr(latency, l->name) != NULL)
            print_latency(out, l);
    }
    if (strstr(command, "--timestats") != NULL)
        print_timestats(out, command);
    fclose(out);
    return text;
}

static void add_layer(int at, const char *name, double fps)
{
    game[at] = (layer){name, fps, {device->monotonic_ns}, fps > 0};
}

static void begin(const char *name, double fps)
{
    device = fake_device_new(answer);
    setenv("TMPDIR", device->os.sysroot, 1);
    flinger.hz = flinger.hz != 0 ? flinger.hz : 120;
    add_layer(0, name, fps);
    add_layer(OVERLAY, "StatusBar#1", 0);
    fake_process(device, 10, "game", GAME, 0);
    fake_start(device,
               (hws_sampler_options){.counters = "frame.pacing", .target = {HWS_TARGET_APP, 0, GAME}});
}

static void present(layer *l)
{
    ck_assert_int_lt(l->count, MOST_PRESENTS);
    l->presents[l->count++] = device->monotonic_ns;
}

/* Lets time pass, with no poll. */
static void pass(int64_t ns)
{
    int64_t from_ns = device->monotonic_ns;
    for (layer *l = game; l < game + LAYERS; l++) {
        int64_t frame_ns = l->fps > 0 ? (int64_t)(1e9 / l->fps) : 0;
        device->monotonic_ns = l->count > 0 ? l->presents[l->count - 1] + frame_ns : 0;
        if (device->monotonic_ns <= from_ns)
            device->monotonic_ns = from_ns + frame_ns;
        for (; frame_ns > 0 && device->monotonic_ns <= from_ns + ns; device->monotonic_ns += frame_ns)
            present(l);
    }
    device->monotonic_ns = from_ns + ns;
}

static struct {
    double count, jank, pauses, longest_ms;
    int records;
} seen;

static void add_record(void *self, const hws_record *record)
{
    double ms = (double)(record->end_ns - record->start_ns) / 1e6;
    seen.longest_ms = ms > seen.longest_ms ? ms : seen.longest_ms;
    seen.jank += record->values[HWS_FRAME_JANK].number > 0;
    seen.records++;
}

static void add_up(double *total, const char *name)
{
    double value = fake_value(device, name);
    *total += value > 0 ? value : 0;
}

static void poll_now(void)
{
    ck_assert_int_eq(hws_sampler_sample(device->sampler, NULL), HWS_OK);
    add_up(&seen.count, "frame.count");
    add_up(&seen.pauses, "frame.pauses");
    hws_sampler_drain(device->sampler, &(hws_sink){.record = add_record});
}

static int64_t period_ns(void)
{
    const hws_output *output = device->sampler->outputs;
    while (strcmp(output->source->name, "frames") != 0)
        output++;
    return output->pace.poll_ns;
}

/* Lets time pass, and polls whenever the source asks to be polled and at the end. */
static void play(int64_t ms)
{
    for (int64_t left_ns = ms * MS, step_ns; left_ns > 0; left_ns -= step_ns) {
        pass(step_ns = period_ns() < left_ns ? period_ns() : left_ns);
        poll_now();
    }
}

static int64_t lost_frames(void)
{
    return hws_sampler_progress(device->sampler).lost.of[HWS_LOST_FRAMES];
}

static void stop(void)
{
    hws_sampler_stop(device->sampler);
    hws_sampler_drain(device->sampler, &(hws_sink){.record = add_record});
    fake_stop(device);
}

START_TEST(each_frame_is_counted_once_with_its_own_time)
{
    begin(SURFACE(8), 100);
    for (int poll = 0; poll < 4; poll++) {
        pass(500 * MS);
        fake_step(device, 0);
        assert_value(device, "frame.count", 50);
        assert_value(device, "frame.fps", 100);
        assert_value(device, "frame.time", 10);
    }
    ck_assert_int_eq(fake_logged(device, "condition: display_hz = 120"), 1);
    ck_assert_int_eq(fake_logged(device, "--list"), 1);
    stop();
}
END_TEST

START_TEST(jank_is_long_both_in_itself_and_against_the_frames_before)
{
    begin(SURFACE(8), 1);
    const int times[] = {10, 10, 10, 83, 10, 10, 10, 84, 10, 10, 10, 126, 60, 60, 60, 120, 317};
    for (int at = 0; at < 17; at++) {
        device->monotonic_ns += times[at] * MS;
        present(game);
    }
    poll_now();
    assert_value(device, "frame.jank", 3);
    assert_value(device, "frame.big_jank", 2);
    assert_value(device, "frame.stutter", 52.7);
    assert_value(device, "frame.over_50ms", 8);
    stop();
}
END_TEST

static const struct {
    int depth;
    int hz;
} displays[] = {{0, 60}, {0, 240}, {64, 60}, {64, 120}, {64, 165}, {64, 240}, {32, 165}};

START_TEST(no_frame_is_lost_at_any_rate_with_any_history)
{
    for (size_t at = 0; at < HWS_LENGTH(displays); at++) {
        flinger.shared_depth = displays[at].depth;
        flinger.hz = displays[at].hz;
        seen.count = seen.records = 0;
        begin(SURFACE(8), displays[at].hz);
        play(3000);
        game->fps = flinger.hz = 240;
        play(2000);
        ck_assert_msg(seen.count == game->count - 1 && seen.records == game->count - 1 && lost_frames() == 0,
                      "%.0f of %d at %d Hz", seen.count, game->count - 1, displays[at].hz);
        stop();
    }
}
END_TEST

START_TEST(a_frozen_surface_is_a_long_frame_whatever_moves_beside_it)
{
    for (flinger.shared_depth = 0; flinger.shared_depth <= 64; flinger.shared_depth += 64) {
        seen.jank = seen.longest_ms = 0;
        begin(SURFACE(8), 100);
        add_layer(1, SURFACE(9), 25);
        add_layer(2, WINDOW, 100);
        game[OVERLAY].fps = 100;
        play(3000);
        game->fps = 0;
        play(5000);
        game->fps = 100;
        play(1000);
        stop();
        ck_assert_double_eq(seen.longest_ms, 5010);
        ck_assert_double_eq(seen.jank, 1);
        ck_assert_double_eq(seen.pauses, 0);
    }
}
END_TEST

START_TEST(a_freeze_counts_when_the_stop_or_the_apps_end_comes_first)
{
    for (int ending = 0; ending < 3; ending++) {
        seen.jank = seen.longest_ms = 0;
        begin(SURFACE(8), 100);
        play(1000);
        game->fps = 0;
        play(1500);
        if (ending == 1)
            fake_exit(device, 10);
        if (ending == 2)
            game->name = NULL;
        play(ending > 0 ? 1000 : 0);
        stop();
        ck_assert_double_eq(seen.longest_ms, 1500);
        ck_assert_double_eq(seen.jank, 1);
    }
}
END_TEST

START_TEST(a_still_window_is_a_pause_and_is_asked_about_less)
{
    begin(WINDOW, 100);
    play(20000);
    int while_drawn = flinger.calls;
    game->fps = 0;
    play(10000);
    flinger.calls = 0;
    play(20000);
    ck_assert_int_lt(flinger.calls, while_drawn);
    ck_assert_int_le(flinger.calls, 50);
    assert_value(device, "frame.fps", 0);
    assert_null(device, "frame.time");
    game->fps = 100;
    play(500);
    game->fps = 0;
    play(2000);
    stop();
    ck_assert_double_eq(seen.count, 2050);
    ck_assert_double_eq(seen.pauses, 2);
    ck_assert_double_eq(seen.longest_ms, 10);
}
END_TEST

START_TEST(a_missed_poll_is_lost_frames_and_not_a_long_frame)
{
    for (flinger.shared_depth = 0; flinger.shared_depth <= 64; flinger.shared_depth += 64) {
        seen.count = 0;
        flinger.hz = 200;
        begin(SURFACE(8), 200);
        play(500);
        pass(1000 * MS);
        poll_now();
        ck_assert_int_eq(lost_frames(), flinger.shared_depth > 0 ? 137 : 74);
        ck_assert_double_eq(seen.count + (double)lost_frames(), 300);
        ck_assert_int_eq(hws_sampler_progress(device->sampler).lost.of[HWS_LOST_SAMPLES], 0);
        stop();
        ck_assert_double_eq(seen.longest_ms, 5);
    }
}
END_TEST

START_TEST(a_recreated_layer_is_found_again_under_a_new_name_or_the_old)
{
    begin(SURFACE(8), 100);
    for (int round = 0; round < 3; round++) {
        play(300);
        assert_value(device, "frame.fps", 100);
        device->monotonic_ns += 300 * MS;
        add_layer(0, SURFACE(9), 100);
    }
    ck_assert_int_eq(lost_frames(), 0);
    stop();
    ck_assert_double_eq(seen.longest_ms, 10);
}
END_TEST

START_TEST(of_two_live_layers_the_faster_is_taken_in_either_order_and_by_either_means)
{
    for (int round = 0; round < 4; round++) {
        flinger.lists_nothing = round >= 2;
        begin(SURFACE(8), round % 2 ? 5 : 50);
        add_layer(1, SURFACE(9), round % 2 ? 50 : 5);
        play(1000);
        for (int poll = 0; poll < 10; poll++) {
            pass(400 * MS);
            poll_now();
            assert_value(device, "frame.fps", 50);
        }
        stop();
    }
}
END_TEST

START_TEST(a_layer_gives_way_to_a_surface_a_faster_one_and_one_that_follows_it)
{
    begin(WINDOW, 50);
    play(1000);
    assert_value(device, "frame.fps", 50);
    add_layer(1, SURFACE(8), 10);
    play(3000);
    assert_value(device, "frame.fps", 10);
    add_layer(2, SURFACE(9), 100);
    play(3000);
    assert_value(device, "frame.fps", 100);
    game[1].name = NULL;
    play(3000);
    game[2].fps = 0;
    add_layer(1, SURFACE(10), 25);
    play(3000);
    assert_value(device, "frame.fps", 25);
    stop();
}
END_TEST

static void keep_end(void *end_ns, const hws_record *record)
{
    *(int64_t *)end_ns = record->end_ns;
}

START_TEST(frames_land_on_the_boot_clock_before_and_after_a_suspend)
{
    begin(SURFACE(8), 100);
    play(500);
    device->asleep_ns = 60000 * MS;
    play(100);
    assert_null(device, "frame.count");
    pass(20 * MS);
    hws_sampler_stop(device->sampler);
    int64_t end_ns = 0;
    hws_sampler_drain(device->sampler, &(hws_sink){.self = &end_ns, .record = keep_end});
    ck_assert_int_eq(end_ns, game->presents[game->count - 1] + device->asleep_ns);
    fake_stop(device);
}
END_TEST

START_TEST(timestats_stand_in_for_a_missing_list_or_empty_latency_and_are_switched_off_again)
{
    for (int round = 0; round < 2; round++) {
        flinger.lists_nothing = round == 0;
        flinger.has_no_latency = round == 1;
        begin(SURFACE(8), 100);
        for (int poll = 0; poll < 8; poll++) {
            pass(500 * MS);
            fake_step(device, 0);
            if (poll < (round == 0 ? 1 : 4))
                assert_null(device, "frame.fps");
            else
                assert_value(device, "frame.fps", 100);
        }
        assert_value(device, "frame.slow", 10);
        assert_null(device, "frame.jank");
        print_timestats(stdout, "-clear");
        play(500);
        assert_null(device, "frame.fps");
        ck_assert(flinger.has_timestats);
        fake_stop(device);
        ck_assert(!flinger.has_timestats);
        ck_assert_int_eq(fake_logged(device, "No frame data"), 0);
        ck_assert_int_eq(fake_logged(device, "display_hz = 120"), 1);
    }
}
END_TEST

START_TEST(timestats_follow_a_recreated_surface)
{
    flinger.lists_nothing = true;
    begin(SURFACE(8), 100);
    play(2050);
    pass(200 * MS);
    game->fps = 0;
    add_layer(1, SURFACE(9), 100);
    play(300);
    assert_null(device, "frame.fps");
    play(1000);
    assert_value(device, "frame.fps", 100);
    stop();
}
END_TEST

START_TEST(timestats_give_way_when_present_times_come_after_all)
{
    begin(SURFACE(8), 0);
    for (int poll = 0; poll < 8; poll++)
        fake_step(device, 500);
    assert_null(device, "frame.fps");
    ck_assert_int_eq(fake_logged(device, "while its layers have had no frame"), 1);
    ck_assert(flinger.has_timestats);
    game->fps = 100;
    play(5000);
    assert_value(device, "frame.jank", 0);
    ck_assert(!flinger.has_timestats);
    stop();
}
END_TEST

START_TEST(unknown_text_is_no_data_with_a_reason)
{
    begin(SURFACE(8), 100);
    play(500);
    flinger.everything = "16666666\nCan't find service: 1 2 3\n";
    for (int poll = 0; poll < 4; poll++) {
        fake_step(device, 600);
        assert_null(device, "frame.fps");
    }
    ck_assert_int_eq(fake_logged(device, "prints text that hwscope does not know"), 1);
    stop();
    ck_assert_double_eq(seen.longest_ms, 10);
}
END_TEST

#define ACTIVITY GAME "/" GAME ".Main"

START_TEST(every_versions_layer_names_are_known)
{
    static const struct {
        const char *list;
        const char *first;
        bool is_window;
    } versions[] = {
        {"SurfaceView\r\n" ACTIVITY "\r\n", "SurfaceView"},
        {"SurfaceView\nStatusBar\n"},
        {ACTIVITY "\nSurfaceView - " ACTIVITY "\n", "SurfaceView - " ACTIVITY},
        {"Background for -SurfaceView - " ACTIVITY "#0\nSurfaceView - " ACTIVITY "#0\n",
         "SurfaceView - " ACTIVITY "#0"},
        {"SurfaceView - " ACTIVITY "@9e1a@0#0\n", "SurfaceView - " ACTIVITY "@9e1a@0#0"},
        {"SurfaceView[" ACTIVITY "]#1\nSurfaceView[" ACTIVITY "]@0(BLAST)#2\n",
         "SurfaceView[" ACTIVITY "]@0(BLAST)#2"},
        {"SurfaceView[" GAME "](BLAST)#2\n", "SurfaceView[" GAME "](BLAST)#2"},
        {"RequestedLayerState{c0c SurfaceView[" ACTIVITY "](BLAST)#9 parentId=8 z=-2}\n",
         "c0c SurfaceView[" ACTIVITY "](BLAST)#9"},
        {"RequestedLayerState{1f2 " ACTIVITY "#5}\nRequestedLayerState{VRI-" ACTIVITY "#6 parentId=5}\n",
         "VRI-" ACTIVITY "#6", true},
        {GAME "/" GAME ".SurfaceViewSnapshot#3\n", GAME "/" GAME ".SurfaceViewSnapshot#3", true},
        {"Splash Screen " GAME "#4\nStarting " GAME "\nActivityRecordInputSink " ACTIVITY "#2\n"
         "AppWindowToken{1 token=Token{2 ActivityRecord{3 u0 " ACTIVITY " t9}}}#0\n"
         "Surface(name=7 " ACTIVITY ")/@0x1 - animation-leash of starting_reveal#8\n"
         "SurfaceView[" GAME "2/" GAME ".Main](BLAST)#3\n"},
    };
    for (size_t at = 0; at < HWS_LENGTH(versions); at++) {
        hws_layer layers[HWS_MAX_LAYERS];
        size_t count = hws_parse_layers(versions[at].list, GAME, layers);
        ck_assert_pstr_eq(count > 0 ? layers[0].name : NULL, versions[at].first);
        ck_assert(count == 0 || hws_is_window(layers[0].kind) == versions[at].is_window);
    }
    hws_latency latency;
    ck_assert(hws_parse_latency("16666666\n1\t5\t1\n\n1\t3\t1\n1\t9\t1\n\n0\t0\t0\n\n", &latency));
    ck_assert(latency.count == 2 && latency.presents[0] == 3);
}
END_TEST

TESTS(each_frame_is_counted_once_with_its_own_time, jank_is_long_both_in_itself_and_against_the_frames_before,
      no_frame_is_lost_at_any_rate_with_any_history,
      a_frozen_surface_is_a_long_frame_whatever_moves_beside_it,
      a_freeze_counts_when_the_stop_or_the_apps_end_comes_first,
      a_still_window_is_a_pause_and_is_asked_about_less, a_missed_poll_is_lost_frames_and_not_a_long_frame,
      a_recreated_layer_is_found_again_under_a_new_name_or_the_old,
      of_two_live_layers_the_faster_is_taken_in_either_order_and_by_either_means,
      a_layer_gives_way_to_a_surface_a_faster_one_and_one_that_follows_it,
      frames_land_on_the_boot_clock_before_and_after_a_suspend,
      timestats_stand_in_for_a_missing_list_or_empty_latency_and_are_switched_off_again,
      timestats_follow_a_recreated_surface, timestats_give_way_when_present_times_come_after_all,
      unknown_text_is_no_data_with_a_reason, every_versions_layer_names_are_known)
