/* Frames that are only counted, where SurfaceFlinger gives no present times. */
#include "fake_flinger.h"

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

TESTS(timestats_stand_in_for_a_missing_list_or_empty_latency_and_are_switched_off_again,
      timestats_follow_a_recreated_surface, timestats_give_way_when_present_times_come_after_all)
