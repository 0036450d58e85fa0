/* Stand-ins for Android's getprop, run-as, simpleperf and simpleperf_app_runner: a link of each name leads
 * here. They follow run-as.cpp, and simpleperf's cmd_stat.cpp, cmd_record.cpp,
 * cmd_report_sample.cpp and event_selection_set.cpp. */
#include <grp.h>

#include "android_protobuf.h"
#include "android_scene.h"

static int getprop(char **words)
{
    if (is(words[0], "ro.build.version.release"))
        printf("%ld", scene_number("version"));
    puts(is(words[0], "ro.product.model") ? "Stand-in phone" : "");
    return 0;
}

static int run_as(char **words)
{
    if (!is(words[0], PACKAGE) || !scene_has("appType", "debuggable") || words[1] == NULL ||
        setgroups(0, NULL) != 0 || setgid(APP_UID) != 0 || setuid(APP_UID) != 0 || chdir("app") != 0)
        return 1;
    execvp(words[1], words + 1);
    return 1;
}

static int app_runner(char **words)
{
    if (scene_number("version") < 12 || !is(words[0], PACKAGE) || !is(words[1], "--show-app-type"))
        return 1;
    puts(scene_has("appType", "release")      ? "non_profileable"
         : scene_has("appType", "debuggable") ? "debuggable"
                                              : "profileable");
    return 0;
}

enum { MOST_EVENTS = 32 };

static bool is_clock(const char *event)
{
    return strncmp(event, "task-clock", 10) == 0 || strncmp(event, "cpu-clock", 9) == 0;
}

/* One event that is named twice, a clock with a modifier, or a forbidden kernel mode fails them all. */
static bool can_open(char *const *events, int count)
{
    for (int at = 0; at < count; at++) {
        for (int other = 0; other < at; other++)
            if (is(events[other], events[at]))
                return false;
        bool has_modifier = strchr(events[at], ':') != NULL;
        if (has_modifier ? is_clock(events[at]) : scene_number("userModeOnly") != 0)
            return false;
    }
    return count > 0;
}

/* Every event counts 1000 a second, and a clock runs half the time. */
static void print_report(char *const *events, int count, double seconds)
{
    const char *share = scene_number("version") < 12 ? "(100%)," : "";
    puts("Performance counter statistics,");
    for (int at = 0; at < count; at++)
        if (is_clock(events[at]))
            printf("%f(ms),%s,0.500000,cpus used,%s\n", seconds * 500, events[at], share);
        else
            printf("%.0f,%s,2.000,K/sec,%s\n", seconds * 1000, events[at], share);
    printf("Total test time,%f,seconds,\n", seconds);
}

static const char *value_of(char **words, const char *option)
{
    while (*words != NULL && !is(*words, option))
        words++;
    return *words == NULL ? NULL : words[1] != NULL ? words[1] : "";
}

/* It takes a while to begin, and its file, here only "FROM_NS TO_NS PERIOD_NS", is written at its end. */
static int record(char **words)
{
    const char *path = value_of(words, "-o");
    const char *rate = value_of(words, "-f");
    const char *seconds = value_of(words, "--duration");
    if (!is(value_of(words, "--app"), PACKAGE) || scene_has("appType", "release") || path == NULL ||
        rate == NULL || seconds == NULL || value_of(words, "-g") == NULL ||
        !is(value_of(words, "-e"), "cpu-clock:u"))
        return 1;
    clockid_t clock = is(value_of(words, "--clockid"), "boottime") ? CLOCK_BOOTTIME : CLOCK_THREAD_CPUTIME_ID;
    FILE *out = fopen(path, "w");
    usleep(200000);
    int64_t from_ns = clock_ns(clock);
    int64_t until_ns = clock_ns(CLOCK_MONOTONIC) + strtoll(seconds, NULL, 10) * 1000000000;
    while (!is_interrupted && clock_ns(CLOCK_MONOTONIC) < until_ns)
        usleep(20000);
    return out == NULL || fprintf(out, "%" PRId64 " %" PRId64 " %ld", from_ns, clock_ns(clock),
                                  1000000000 / strtol(rate, NULL, 10)) < 0;
}

static void write_record(FILE *out, uint64_t kind, const message *content)
{
    message whole = {0};
    add_part(&whole, kind, content);
    fwrite(&(uint32_t){(uint32_t)whole.size}, sizeof(uint32_t), 1, out);
    fwrite(whole.bytes, 1, whole.size, out);
}

/* Of ten samples six are in Physics::step, three in Java, and one has no name and no root. */
static void write_sample(FILE *out, int64_t time_ns, int64_t period_ns, bool has_callers)
{
    int64_t tenth = time_ns / period_ns % 10;
    const int chain[][2] = {{tenth < 6 || tenth == 9 ? 0 : 2, tenth == 9 ? -1 : 0}, {1, 1}, {1, 0}};
    message sample = {0};
    add_number(&sample, 1, time_ns);
    add_number(&sample, 2, scene_number("game"));
    for (int at = 0; at < (has_callers && tenth != 9 ? 3 : 1); at++) {
        message frame = {0};
        add_number(&frame, 1, tenth == 9 ? 0x4084 : 0x4000 + 4 * tenth);
        add_number(&frame, 2, chain[at][0]);
        add_number(&frame, 3, chain[at][1]);
        add_part(&sample, 3, &frame);
    }
    add_number(&sample, 4, period_ns);
    write_record(out, 1, &sample);
}

static int report_sample(char **words)
{
    char text[512] = "";
    FILE *in = value_of(words, "-i") != NULL ? fopen(value_of(words, "-i"), "r") : NULL;
    if (in == NULL || fgets(text, sizeof text, in) == NULL || fclose(in) != 0 ||
        value_of(words, "--protobuf") == NULL)
        return 1;
    FILE *out = fopen(value_of(words, "-o") != NULL ? value_of(words, "-o") : "report_sample.trace", "w");
    char *rest;
    int64_t from_ns = strtoll(text, &rest, 10);
    int64_t to_ns = strtoll(rest, &rest, 10);
    int64_t period_ns = strtoll(rest, &rest, 10);
    if (out == NULL || fwrite("SIMPLEPERF\1", 12, 1, out) != 1)
        return 1;
    for (int64_t time_ns = from_ns / period_ns * period_ns + period_ns; time_ns <= to_ns;
         time_ns += period_ns)
        write_sample(out, time_ns, period_ns, value_of(words, "--show-callchain") != NULL);
    snprintf(text, sizeof text, "%s/base.apk!/lib/libgame.so", getenv("STAND_IN"));
    const char *const files[][3] = {
        {text, "Physics::step(float)"},
        {"/apex/com.android.runtime/lib64/bionic/libc.so", "__start_thread", "__pthread_start(void*)"},
        {"[JIT app cache]", PACKAGE ".Hud.draw"}};
    for (int at = 0; at < 3; at++) {
        message file = {0};
        add_number(&file, 1, at);
        for (uint64_t part = 0; part < 3 && files[at][part] != NULL; part++)
            add_text(&file, part == 0 ? 2 : 3, files[at][part]);
        write_record(out, 3, &file);
    }
    message thread = {0};
    add_number(&thread, 1, scene_number("game"));
    add_number(&thread, 2, scene_number("game"));
    add_text(&thread, 3, "UnityMain");
    write_record(out, 4, &thread);
    fwrite(&(uint32_t){0}, sizeof(uint32_t), 1, out);
    return fclose(out) != 0;
}

/* Like the real one, it never flushes. */
static int simpleperf(char **words)
{
    char *events[MOST_EVENTS];
    int count = 0;
    bool repeats = false;
    if (is(words[0], "record"))
        return record(words + 1);
    if (is(words[0], "report-sample"))
        return report_sample(words + 1);
    if (!is(words[0], "stat"))
        return 1;
    for (words++; *words != NULL; words++) {
        if (is(*words, "--csv") || is(*words, "--no-inherit"))
            continue;
        const char *option = *words++;
        if (*words == NULL)
            return 1;
        if (is(option, "-e"))
            for (char *rest = *words; rest != NULL && count < MOST_EVENTS;)
                events[count++] = strsep(&rest, ",");
        else if (is(option, "--interval"))
            repeats = true;
        else if (is(option, "--app")
                     ? !is(*words, PACKAGE) || scene_has("appType", "release") || scene_number("version") < 10
                     : !is(option, "--duration") && !is(option, "-p"))
            return 1;
    }
    if (!can_open(events, count))
        return 1;
    /* There SELinux gives the app's side /dev/null in place of the shell's pipe. */
    if (scene_number("version") < 12 && !isatty(STDOUT_FILENO) && freopen("/dev/null", "w", stdout) == NULL)
        return 1;
    for (int64_t start = clock_ns(CLOCK_MONOTONIC); repeats && usleep(100000) == 0 && !is_interrupted;)
        print_report(events, count, (double)(clock_ns(CLOCK_MONOTONIC) - start) / 1e9);
    return 0;
}

int main(int argc, char **argv)
{
    const char *tool = enter_scene(argc, argv);
    if (is(tool, "getprop"))
        return getprop(argv + 1);
    if (is(tool, "simpleperf_app_runner"))
        return app_runner(argv + 1);
    return is(tool, "run-as") ? run_as(argv + 1) : simpleperf(argv + 1);
}
