/* Stand-ins for Android's getprop, run-as, simpleperf and simpleperf_app_runner: a link of each name leads
 * here. They follow run-as.cpp, and simpleperf's cmd_stat.cpp and event_selection_set.cpp. */
#include <grp.h>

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
    setenv("PATH", "/usr/bin:/bin", 1);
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

/* Like the real one, it never flushes. */
static int simpleperf(char **words)
{
    char *events[MOST_EVENTS];
    int count = 0;
    bool repeats = false;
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
