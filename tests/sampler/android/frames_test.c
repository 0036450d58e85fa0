/* Frames from SurfaceFlinger's present times, and the choice of a layer. */
#include "fake_flinger.h"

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
      frames_land_on_the_boot_clock_before_and_after_a_suspend, unknown_text_is_no_data_with_a_reason,
      every_versions_layer_names_are_known)
