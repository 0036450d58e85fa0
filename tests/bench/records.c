/* records STORE MILLIONS: stores that many spans as a server with four threads would make them, and prints as
 * JSON the bytes that one takes, the ms that windows take to answer at 1000 points, and the most memory used.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "measure/session_writer.h"
#include "support/clock.h"

enum { THREADS = 4, STEPS = 3, SPANS_PER_COMMIT = 200000, TRIES = 5 };

static uint64_t seed = 1;

static int64_t below(int64_t limit)
{
    seed = seed * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (int64_t)(seed >> 11) % limit;
}

static void add_span(const hws_sink *sink, const char *name, int thread, int depth, int64_t start_ns,
                     int64_t end_ns)
{
    hws_value values[HWS_SPAN_FIELDS] = {{(int64_t)strlen(name), name}, {4100 + 37 * thread}, {depth}};
    hws_sink_record(sink, &(hws_record){&hws_span_records, start_ns, end_ns, values, "bench"});
}

/* A request with three steps in it. One step in 20,000 stalls for up to 20 ms. */
static int64_t add_request(const hws_sink *sink, int thread, int64_t start_ns)
{
    static const char *const names[STEPS] = {"parse", "lookup", "respond"};
    int64_t at_ns = start_ns;
    for (int step = 0; step < STEPS; step++) {
        int64_t from_ns = at_ns + 40 + below(200);
        at_ns = from_ns + 2000 + below(below(20000) == 0 ? 20 * NS_PER_MS : 20000);
        add_span(sink, names[step], thread, 1, from_ns, at_ns);
    }
    add_span(sink, "request", thread, 0, start_ns, at_ns + 50);
    return at_ns + 100 + below(5000);
}

static int64_t fill(store *sessions, int64_t count, problem *why)
{
    session_writer *writer = session_writer_open(
        sessions, &(session_header){.interval_ns = 100 * NS_PER_MS, .simulated = true}, why);
    if (writer == NULL)
        return 0;
    hws_sink sink = session_writer_sink(writer);
    int64_t clocks_ns[THREADS] = {0};
    hws_progress progress = {0};
    for (int64_t made = STEPS + 1; made <= count; made += STEPS + 1) {
        int next = 0;
        for (int thread = 1; thread < THREADS; thread++)
            next = clocks_ns[thread] < clocks_ns[next] ? thread : next;
        clocks_ns[next] = add_request(&sink, next, clocks_ns[next]);
        progress.stop_ns = clocks_ns[next] > progress.stop_ns ? clocks_ns[next] : progress.stop_ns;
        if (made % SPANS_PER_COMMIT == 0 && session_writer_seal(writer, &progress, why))
            session_writer_commit(writer, &(bool){false}, why);
    }
    return session_writer_finish(writer, &progress, NULL, why) ? progress.stop_ns : 0;
}

/* The least CPU time of a few tries, with the answer printed. */
static double answer_ms(cJSON *(*ask)(store *, const session_query *, problem *), store *sessions,
                        double from_ms, double to_ms)
{
    double least_ms = INFINITY;
    for (int try = 0; try < TRIES; try++) {
        int64_t began_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
        cJSON *answer = ask(sessions, &(session_query){1, NULL, from_ms, to_ms, 1000}, &(problem){0});
        if (answer == NULL)
            abort();
        text out = {0};
        json_print(&out, answer);
        text_finish(&out);
        cJSON_Delete(answer);
        least_ms = fmin(least_ms, (double)(clock_ns(CLOCK_THREAD_CPUTIME_ID) - began_ns) / 1e6);
    }
    return least_ms;
}

int main(int argc, char **argv)
{
    problem why = {.message = "usage: records STORE MILLIONS"};
    store *sessions = argc == 3 ? sessions_open(argv[1], true, &why) : NULL;
    int64_t count = sessions != NULL ? (int64_t)(1e6 * strtod(argv[2], NULL)) : 0;
    double length_ms = sessions != NULL ? (double)fill(sessions, count, &why) / 1e6 : 0;
    if (length_ms == 0) {
        fprintf(stderr, "%s\n", why.message);
        return 1;
    }
    double at_start_ms = 0;
    double at_end_ms = 0;
    double slowest_ms = 0;
    double summary_ms = 0;
    for (int halvings = 0; halvings < 20; halvings++) {
        double window_ms = ldexp(length_ms, -halvings);
        double first_ms = answer_ms(sessions_events, sessions, 0, window_ms);
        double last_ms = answer_ms(sessions_events, sessions, length_ms - window_ms, length_ms);
        at_start_ms += first_ms;
        at_end_ms += last_ms;
        slowest_ms = fmax(slowest_ms, fmax(first_ms, last_ms));
        summary_ms = fmax(summary_ms, answer_ms(sessions_summary, sessions, (length_ms - window_ms) / 2,
                                                (length_ms + window_ms) / 2));
    }
    sessions_close(sessions);
    struct stat file = {0};
    struct rusage usage = {0};
    stat(argv[1], &file);
    getrusage(RUSAGE_SELF, &usage);
    printf("{\"bytes\": %f, \"slowest\": %f, \"endOverStart\": %f, \"summary\": %f, \"megabytes\": %f}\n",
           (double)file.st_size / (double)count, slowest_ms, at_end_ms / at_start_ms, summary_ms,
           (double)usage.ru_maxrss / 1024);
    return 0;
}
