/* Stores a made-up --explain session of so many minutes, at 100 frames and 3000 switches a second with one
 * frame in a hundred slow, and prints its id. Usage: explain_long STORE MINUTES. */
#include <stdio.h>
#include <stdlib.h>

#include "support/scripted.h"

enum { MAIN = 10, STREAMER = 11, FIRST_WORKER = 20, WORKERS = 7 };

static double play_frame(long frame, double from)
{
    double now = script_take_turn((script_turn){MAIN, from, 4, 0, 6, "main pace", "main update"});
    if (frame % 200 == 50) {
        now = script_take_turn((script_turn){MAIN, now, 0, 0, 30, NULL, "main solve_contacts"});
    } else if (frame % 200 == 150) {
        script_take_turn(
            (script_turn){STREAMER, now, 0, 0, 30, NULL, "stream inflate", .on_little_core = true});
        now = script_take_turn((script_turn){MAIN, now, 30, 0, 0.1, "main wait_for_mesh", .waker = STREAMER});
    }
    double step = (now - from) / 4;
    for (int turn = 0; turn < 4 * WORKERS; turn++)
        script_take_turn((script_turn){FIRST_WORKER + turn % WORKERS,
                                       from + step * (turn - turn % WORKERS) / WORKERS, step - 0.1, 0.02,
                                       0.08, "worker idle", .waker = MAIN, .on_little_core = true});
    script_frame(from, now, MAIN);
    script_levels(from, now, 30, 2000);
    return now;
}

int main(int argc, char **argv)
{
    store *sessions = argc == 3 ? sessions_open(argv[1], true, &(problem){0}) : NULL;
    if (sessions == NULL)
        return 2;
    script_begin(sessions, SEES_AS_ROOT);
    script_thread(MAIN, "main");
    script_thread(STREAMER, "streamer");
    double now = 0;
    for (long frame = 0; now < 60000 * strtod(argv[2], NULL); frame++) {
        now = play_frame(frame, now);
        if (frame % 100 == 99)
            script_commit();
    }
    printf("%lld\n", (long long)script_end(now));
    sessions_close(sessions);
    return 0;
}
