/* Each cause, and each thing that looks like one but is not, in a scripted game with one odd frame. */
#include <string.h>

#include "explain/json.h"
#include "support/scripted.h"
#include "support/stored.h"
#include "support/suite.h"

enum { MAIN = 10, STREAMER = 11, LOADER = 12, MUSIC = 13, BACKUP = 812, FRAMES = 100, ODD_ONE = 50 };

#define UPDATE "main update"
#define PACE "main pace libc:nanosleep kernel:schedule"

/* The turns of the odd frame from its start. Gives its end. */
typedef double (*odd_frame)(double from);

static struct {
    store *sessions;
    cJSON *answer;
    const cJSON *slow;
    int gpu_percent, big_mhz; /* In the odd frame. */
    bool has_music;           /* A thread that never sleeps. */
    bool hides_thread;        /* As frames from a compositor do. */
} game;

/* A sleep of 4 ms, then 6 ms of work. */
static double usual(double from)
{
    return script_take_turn((script_turn){MAIN, from, 4, 0, 6, PACE, UPDATE});
}

static void ask_about(int64_t id, const char *span, double from_ms, double to_ms)
{
    problem why = {0};
    cJSON *answer = explain_as_json(game.sessions, &(session_query){id, NULL, from_ms, to_ms}, span, &why);
    ck_assert_msg(answer != NULL, "%s", why.message);
    cJSON_Delete(game.answer);
    game.answer = answer;
    game.slow = cJSON_GetArrayItem(json_get(answer, "slow"), 0);
}

static void begin(script_sight sight)
{
    if (game.sessions == NULL)
        game.sessions = open_store(new_store_path());
    script_begin(game.sessions, sight);
    script_thread(MAIN, "main");
    script_thread(STREAMER, "streamer");
    script_thread(LOADER, "loader");
    script_thread(MUSIC, "music");
    script_thread(BACKUP, "backup");
}

static int64_t play(script_sight sight, odd_frame odd)
{
    begin(sight);
    double now = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        double end = frame == ODD_ONE ? odd(now) : usual(now);
        script_frame(now, end, game.hides_thread ? 0 : MAIN);
        script_levels(now, end, frame == ODD_ONE ? game.gpu_percent : 30,
                      frame == ODD_ONE && game.big_mhz != 0 ? game.big_mhz : 2000);
        if (game.has_music)
            script_take_turn((script_turn){MUSIC, now, 0, 0, end - now, NULL, "mix", .on_little_core = true});
        now = end;
    }
    int64_t id = script_end(now);
    ask_about(id, NULL, NAN, NAN);
    ck_assert_int_eq(cJSON_GetArraySize(json_get(game.answer, "slow")), 1);
    return id;
}

#define assert_says(cause, sentence)                                                                         \
    do {                                                                                                     \
        ck_assert_str_eq(json_text(game.slow, "text", ""), sentence);                                        \
        ck_assert_str_eq(json_text(game.slow, "cause", ""), cause);                                          \
    } while (0)

static const char *stack_of(const cJSON *owner)
{
    static char words[256];
    const cJSON *name;
    words[0] = '\0';
    cJSON_ArrayForEach (name, json_get(owner, "stack"))
        snprintf(words + strlen(words), sizeof words - strlen(words), "%s%s", words[0] != '\0' ? " " : "",
                 name->valuestring);
    return words;
}

static double solves_contacts(double from)
{
    return script_take_turn(
        (script_turn){MAIN, usual(from), 0, 0, 30, NULL, "main physics solve_contacts libc:memcpy"});
}

START_TEST(own_work_is_named_by_the_programs_function_that_grew)
{
    for (int kind = 0; kind < 4; kind++) {
        game.hides_thread = game.has_music = kind / 2;
        play(kind % 2 ? SEES_AS_ROOT : SEES_AS_USER, solves_contacts);
        assert_says("running", "ran 30 ms longer in solve_contacts");
        ck_assert_str_eq(stack_of(game.slow), "main physics solve_contacts memcpy");
        ck_assert_str_eq(json_text(json_get(game.slow, "thread"), "name", ""), "main");
        ck_assert_str_eq(json_text(game.answer, "text", ""), "1 slow frame: 1 in solve_contacts");
    }
}
END_TEST

/* The usual work is most of the frame, but not what made it slow. */
static double does_a_little_more(double from)
{
    return script_take_turn((script_turn){MAIN, usual(from), 0, 0, 5.4, NULL, "main collect_garbage"});
}

START_TEST(what_every_frame_does_is_not_blamed)
{
    play(SEES_AS_ROOT, does_a_little_more);
    assert_says("running", "ran 5.4 ms longer in collect_garbage");
}
END_TEST

static double stays_in_the_kernel(double from)
{
    return script_take_turn(
        (script_turn){MAIN, usual(from), 0, 0, 30, NULL, "main draw", .sampled_every = 30});
}

START_TEST(one_sample_that_covers_a_long_time_names_no_function)
{
    play(SEES_AS_USER, stays_in_the_kernel);
    assert_says("running", "ran 30 ms longer");
}
END_TEST

static double is_displaced(double from)
{
    script_take_turn((script_turn){BACKUP, from + 4, .running = 40});
    return script_take_turn((script_turn){MAIN, from, 4, 40, 6, PACE, UPDATE});
}

static double is_displaced_beside_another(double from)
{
    script_take_turn((script_turn){BACKUP + 1, from, .running = 50, .on_little_core = true});
    return is_displaced(from);
}

START_TEST(a_wait_for_a_cpu_names_who_had_that_cpu_or_nobody)
{
    play(SEES_AS_ROOT, is_displaced_beside_another);
    assert_says("runnable", "waited 40 ms for a CPU, which \"backup\" (pid 812) had");
    ck_assert_str_eq(json_text(game.answer, "text", ""), "1 slow frame: 1 displaced by backup");
    play(SEES_AS_USER, is_displaced);
    assert_says("runnable", "waited 40 ms for a CPU, which \"stranger\" (pid 812) had");
    play(SEES_AS_USER, is_displaced_beside_another);
    assert_says("runnable", "waited 40 ms for a CPU");
}
END_TEST

static double waits_for(int waker, double from)
{
    return usual(script_take_turn(
        (script_turn){MAIN, from, 85, 0, 0.1, "main wait_for_mesh libc:pthread_mutex_lock kernel:futex_wait",
                      .waker = waker}));
}

static void inflates(double from, double ms)
{
    double end = script_take_turn(
        (script_turn){STREAMER, from - 20, 20, 0, ms, NULL, "stream inflate", .on_little_core = true});
    script_take_turn((script_turn){STREAMER, end, 200, 0, 0.1});
}

static double waits_for_streamer(double from)
{
    inflates(from, 85);
    return waits_for(STREAMER, from);
}

static double waits_for_loader_who_waits_for_streamer(double from)
{
    inflates(from, 84.9);
    script_take_turn((script_turn){LOADER, from, 84.9, 0, 0.1, "load libc:sem_wait", .waker = STREAMER});
    return waits_for(LOADER, from);
}

START_TEST(a_wait_is_followed_to_the_thread_that_did_the_work)
{
    for (int kind = 0; kind < 4; kind++) {
        game.has_music = game.hides_thread = kind / 2;
        odd_frame odd = kind % 2 ? waits_for_streamer : waits_for_loader_who_waits_for_streamer;
        play(SEES_AS_ROOT, odd);
        assert_says("blocked", "blocked 85 ms in wait_for_mesh, while thread \"streamer\" ran inflate");
        ck_assert_str_eq(stack_of(json_get(game.slow, "by")), "stream inflate");
        ck_assert_int_eq(json_integer(json_get(game.slow, "by"), "tid", 0), STREAMER);
        play(SEES_AS_USER, odd);
        assert_says("blocked", "blocked 85 ms, while thread \"streamer\" ran inflate");
    }
}
END_TEST

static double sleeps_while_streamer_works_on(double from)
{
    inflates(from, 300);
    return waits_for(0, from);
}

START_TEST(a_thread_that_was_only_busy_meanwhile_is_not_blamed)
{
    game.has_music = true;
    play(SEES_AS_ROOT, sleeps_while_streamer_works_on);
    assert_says("blocked", "blocked 85 ms in wait_for_mesh");
    play(SEES_AS_USER, sleeps_while_streamer_works_on);
    assert_says("blocked", "blocked 85 ms");
}
END_TEST

static double only_waits(double from)
{
    return waits_for(0, from);
}

START_TEST(the_gpu_is_the_cause_only_if_it_was_busy_and_no_thread_did_the_work)
{
    game.gpu_percent = 97;
    play(SEES_AS_ROOT, only_waits);
    assert_says("gpu", "waited 85 ms in wait_for_mesh for the GPU, which was 97% busy");
    play(SEES_AS_ROOT, waits_for_streamer);
    ck_assert_str_eq(json_text(game.slow, "cause", ""), "blocked");
    play(SEES_AS_ROOT, solves_contacts);
    ck_assert_str_eq(json_text(game.slow, "cause", ""), "running");
    game.gpu_percent = 60;
    play(SEES_AS_ROOT, only_waits);
    ck_assert_str_eq(json_text(game.slow, "cause", ""), "blocked");
}
END_TEST

static double takes_twice_as_long(double from)
{
    return script_take_turn(
        (script_turn){MAIN, from, 4, 0, 12, PACE, UPDATE, .on_little_core = game.big_mhz == 0});
}

START_TEST(the_clock_is_the_cause_only_if_it_explains_the_extra_time)
{
    play(SEES_AS_USER, takes_twice_as_long);
    assert_says("throttled", "its usual work took 6.0 ms longer, on slower cores at 50% of the usual clock");
    game.big_mhz = 1000;
    play(SEES_AS_USER, takes_twice_as_long);
    assert_says("throttled", "its usual work took 6.0 ms longer, at 50% of the usual clock");
    play(SEES_AS_USER, solves_contacts);
    ck_assert_str_eq(json_text(game.slow, "cause", ""), "running");
    game.big_mhz = 1900;
    play(SEES_AS_USER, takes_twice_as_long);
    assert_says("running", "ran 6.0 ms longer in update");
}
END_TEST

static const char *between_waits;

static double waits_briefly_often(double from)
{
    for (int call = 0; call < 20; call++)
        from = script_take_turn((script_turn){MAIN, from, 1.1, 0, 1, NULL, between_waits});
    return usual(from);
}

START_TEST(brief_waits_are_named_only_by_the_system_call_between_them)
{
    between_waits = "main save_game libc:fsync kernel:ext4_sync_file";
    play(SEES_AS_ROOT, waits_briefly_often);
    assert_says("blocked", "blocked 22 ms in save_game");
    between_waits = "main compress";
    play(SEES_AS_ROOT, waits_briefly_often);
    assert_says("blocked", "blocked 22 ms");
}
END_TEST

static double has_three_causes(double from)
{
    return script_take_turn((script_turn){MAIN, from, 14, 10, 16, PACE, UPDATE});
}

static double loses_its_switches(double from)
{
    return solves_contacts(from + 50);
}

START_TEST(what_the_data_cannot_tell_is_unknown_with_the_reason)
{
    play(SEES_AS_ROOT, has_three_causes);
    assert_says("unknown", "no one cause: ran 16 ms, waited for a CPU 10 ms, blocked 14 ms");
    play(SEES_AS_ROOT, loses_its_switches);
    ck_assert_ptr_nonnull(strstr(json_text(game.slow, "text", ""), "were lost"));
    ck_assert(cJSON_IsNull(json_get(game.slow, "running_ms")));
    int64_t id = play(SEES_NO_SWITCHES, solves_contacts);
    assert_says("unknown", "unknown: threads' states were not recorded then; record with --explain");
    ask_about(id, "inference", NAN, NAN);
    ck_assert_ptr_nonnull(strstr(json_text(game.answer, "reason", ""), "No span of that name"));
}
END_TEST

START_TEST(a_range_changes_which_frames_are_listed_and_no_verdict)
{
    int64_t id = play(SEES_AS_ROOT, solves_contacts);
    ask_about(id, NULL, 510, 520);
    ck_assert_int_eq(json_integer(game.answer, "count", 0), 1);
    assert_says("running", "ran 30 ms longer in solve_contacts");
    ask_about(id, NULL, 0, 500);
    ck_assert_str_eq(json_text(game.answer, "text", ""),
                     "No frame of 50 is much slower than those around it");
}
END_TEST

START_TEST(spans_that_move_between_threads_are_held_against_each_other)
{
    begin(SEES_AS_ROOT);
    double now = 0;
    for (int request = 0; request < FRAMES; request++) {
        int tid = MAIN + request % 3;
        double end = script_take_turn((script_turn){tid, now, 0, 0, 20, NULL, "serve multiply"});
        if (request % 25 == 7)
            end = script_take_turn((script_turn){tid, end, 0, 0, 12, NULL,
                                                 request < 25 ? "serve load_weights" : "serve tokenise"});
        script_span("inference", now, end, tid);
        now = end + 3;
    }
    ask_about(script_end(now), " Inference", NAN, NAN);
    ck_assert_str_eq(json_text(game.answer, "text", ""), "4 slow spans: 3 in tokenise, 1 in load_weights");
    ck_assert_str_eq(json_text(json_get(game.slow, "thread"), "name", ""), "streamer");
}
END_TEST

TESTS(brief_waits_are_named_only_by_the_system_call_between_them,
      own_work_is_named_by_the_programs_function_that_grew, what_every_frame_does_is_not_blamed,
      one_sample_that_covers_a_long_time_names_no_function, a_wait_for_a_cpu_names_who_had_that_cpu_or_nobody,
      a_wait_is_followed_to_the_thread_that_did_the_work, a_thread_that_was_only_busy_meanwhile_is_not_blamed,
      the_gpu_is_the_cause_only_if_it_was_busy_and_no_thread_did_the_work,
      the_clock_is_the_cause_only_if_it_explains_the_extra_time,
      what_the_data_cannot_tell_is_unknown_with_the_reason,
      a_range_changes_which_frames_are_listed_and_no_verdict,
      spans_that_move_between_threads_are_held_against_each_other)
