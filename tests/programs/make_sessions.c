/* Fills a store with made-up sessions, labelled simulated, and prints the last one's id. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/synthetic.h"

static const char usage[] =
    "usage: make_sessions [-n SESSIONS] [-d SECONDS] [-i INTERVAL_MS] [-s SERIES] [-N NAME] [-v] [-k N] "
    "STORE\n"
    "The defaults are 1 session of 10 s at 100 ms with 10 series. -v adds gauges, frames, spans and gaps.\n"
    "-k kills the program after N commits.\n";

static void count_down(void *commits_left, int64_t id, const hws_progress *progress)
{
    if (--*(int64_t *)commits_left == 0)
        raise(SIGKILL);
}

int main(int count, char **arguments)
{
    int64_t commits_left = 0;
    synthetic_plan plan = {
        .interval_ns = 100 * NS_PER_MS, .series = 10, .on_commit = count_down, .arg = &commits_left};
    long sessions = 1;
    double seconds = 10;
    for (int option; (option = getopt(count, arguments, "n:d:i:s:N:vk:")) != -1;) {
        double number = optarg != NULL ? strtod(optarg, NULL) : 0;
        sessions = option == 'n' ? (long)number : option == '?' ? 0 : sessions;
        seconds = option == 'd' ? number : seconds;
        plan.interval_ns = option == 'i' ? (int64_t)(number * 1e6) : plan.interval_ns;
        plan.series = option == 's' ? (int)number : plan.series;
        plan.name = option == 'N' ? optarg : plan.name;
        commits_left = option == 'k' ? (int64_t)number : commits_left;
        plan.varied |= option == 'v';
    }
    if (optind != count - 1 || sessions < 1 || plan.interval_ns < HWS_MIN_INTERVAL_NS || plan.series < 1) {
        fputs(usage, stderr);
        return 2;
    }
    plan.samples = (int64_t)(seconds * 1e9) / plan.interval_ns;

    problem why = {0};
    store *made = sessions_open(arguments[optind], true, &why);
    int64_t id = made != NULL ? 1 : 0;
    for (; id != 0 && sessions > 0; sessions--, plan.seed++) {
        plan.start_ns = clock_ns(CLOCK_BOOTTIME);
        id = synthetic_record(made, &plan, &why);
    }
    sessions_close(made);
    if (id == 0)
        fprintf(stderr, "make_sessions: %s\n", why.message);
    else
        printf("%lld\n", (long long)id);
    return id == 0;
}
