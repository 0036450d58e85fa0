/* Stand-ins for Android's dumpsys, getprop, run-as and simpleperf: a link of each name leads here. They
 * follow SurfaceFlinger's FrameTracker.cpp and TimeStats.cpp, run-as.cpp and simpleperf's cmd_stat.cpp.
 *
 * The folder $STAND_IN holds `calls`, to which each run adds its arguments, and `scene`, which has a line of
 * "ANDROID_VERSION MODE APP_TYPE THERMAL_STATUS" and then one of "LAYER_ID FROM_NS TO_NS FPS" for each run of
 * frames. Only the last run's layer exists. */
#include <grp.h>
#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define PACKAGE "com.example.game"
#define WINDOW PACKAGE "/" PACKAGE ".MainActivity"

enum { APP_UID = 10234, ROWS = 127, MOST_RUNS = 64 };

static struct {
    long version;
    char mode[32];     /* normal, hang, garbage or no-latency */
    char app_type[32]; /* release, profileable or debuggable */
    long thermal_status;
    struct {
        int64_t layer, from_ns, to_ns, fps;
    } runs[MOST_RUNS];
    int run_count;
} scene;

static bool is(const char *word, const char *expected)
{
    return word != NULL && strcmp(word, expected) == 0;
}

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void read_scene(void)
{
    FILE *file = fopen("scene", "r");
    char line[256];
    char *at;
    if (file == NULL || fgets(line, sizeof line, file) == NULL)
        exit(1);
    scene.version = strtol(line, &at, 10);
    sscanf(at, "%31s %31s", scene.mode, scene.app_type);
    scene.thermal_status = strtol(strrchr(line, ' '), NULL, 10);
    for (; scene.run_count < MOST_RUNS && fgets(line, sizeof line, file) != NULL; scene.run_count++) {
        scene.runs[scene.run_count].layer = strtoll(line, &at, 10);
        scene.runs[scene.run_count].from_ns = strtoll(at, &at, 10);
        scene.runs[scene.run_count].to_ns = strtoll(at, &at, 10);
        scene.runs[scene.run_count].fps = strtoll(at, &at, 10);
    }
    fclose(file);
}

static const char *surface_name(void)
{
    static char name[256];
    int64_t id = scene.version >= 13 && scene.run_count > 0 ? scene.runs[scene.run_count - 1].layer : 0;
    if (scene.version >= 12)
        snprintf(name, sizeof name, "%sSurfaceView[" WINDOW "](BLAST)#%" PRId64,
                 scene.version >= 15 ? "c0cc179 " : "", id);
    else
        snprintf(name, sizeof name, "SurfaceView - " WINDOW "%s", scene.version >= 8 ? "#0" : "");
    return name;
}

/* Keeps the last ROWS present times in a ring, and gives how many frames the layer has had. */
static int64_t find_presents(int64_t presents[ROWS])
{
    int64_t count = 0;
    int64_t now = now_ns();
    for (int at = 0; at < scene.run_count; at++)
        for (int64_t frame = 0; scene.runs[at].layer == scene.runs[scene.run_count - 1].layer; frame++) {
            int64_t present = scene.runs[at].from_ns + frame * 1000000000 / scene.runs[at].fps;
            if (present > now || present > scene.runs[at].to_ns)
                break;
            presents[count++ % ROWS] = present;
        }
    return count;
}

static void list_layers(void)
{
    const char *const names[] = {"StatusBar#88", "SurfaceView[" PACKAGE "2/" PACKAGE "2.Main](BLAST)#3",
                                 "Background for SurfaceView[" WINDOW "]#5", WINDOW "#4", surface_name()};
    for (int at = 0; at < (scene.run_count > 0 ? 5 : 2); at++)
        printf(scene.version >= 15 ? "RequestedLayerState{%s parentId=2}\n" : "%s\n", names[at]);
}

static void print_latency(const char *layer)
{
    puts("8333333");
    bool is_surface = is(layer, surface_name());
    if (scene.run_count == 0 || (!is_surface && !is(layer, WINDOW "#4")))
        return;
    int64_t presents[ROWS] = {0};
    int64_t count = is_surface && !is(scene.mode, "no-latency") ? find_presents(presents) : 0;
    for (int row = 0; row < ROWS; row++) {
        int64_t present = presents[(count + row) % ROWS];
        bool is_pending = row == ROWS - 1 && now_ns() - present < 4000000;
        printf("%" PRId64 "\t%" PRId64 "\t%" PRId64 "\n", present > 0 ? present - 9000000 : 0,
               is_pending ? INT64_MAX : present, present > 0 ? present - 5000000 : 0);
    }
    putchar('\n');
}

static void timestats(char **words)
{
    for (; *words != NULL; words++) {
        if (is(*words, "-enable"))
            (void)!symlink("on", "timestats");
        if (is(*words, "-disable"))
            unlink("timestats");
        if (!is(*words, "-dump"))
            continue;
        char target[8];
        int64_t count =
            readlink("timestats", target, sizeof target) > 0 ? find_presents((int64_t[ROWS]){0}) : 0;
        printf("SurfaceFlinger TimeStats:\ntotalFrames = %" PRId64 "\n\n", count);
        if (count > 0)
            printf("layerName = %s\npackageName = \ntotalFrames = %" PRId64 "\naverageFPS = 62.500\n"
                   "present2present histogram is as below:\n0ms=0 16ms=%" PRId64 " 1000ms=0\n",
                   surface_name(), count, count);
    }
}

static int dumpsys(char **words)
{
    if (is(scene.mode, "hang"))
        sleep(600);
    else if (is(scene.mode, "garbage"))
        puts("16666666 \xff\x01 {{ " PACKAGE "\n-7\t99999999999999999999999\nThermal Status: hot");
    else if (is(words[0], "thermalservice"))
        printf("Thermal Status: %ld\nCurrent temperatures from HAL:\n"
               "\tTemperature{mValue=43.7, mType=3, mName=skin, mStatus=0}\n",
               scene.thermal_status);
    else if (is(words[0], "battery"))
        puts("Current Battery Service state:\n  AC powered: false\n  USB powered: true\n  level: 80");
    else if (is(words[0], "package"))
        puts("Packages:\n  Package [" PACKAGE
             "] (5e6ac22):\n    versionCode=42 minSdk=24\n    versionName=4.2.0");
    else if (is(words[1], "--list"))
        list_layers();
    else if (is(words[1], "--latency"))
        print_latency(words[2]);
    else if (is(words[1], "--timestats"))
        timestats(words + 2);
    return 0;
}

static int getprop(char **words)
{
    if (is(words[0], "ro.build.version.release"))
        printf("%ld", scene.version);
    puts(is(words[0], "ro.product.model") ? "Stand-in phone" : "");
    return 0;
}

static int run_as(char **words)
{
    if (!is(words[0], PACKAGE) || !is(scene.app_type, "debuggable") || words[1] == NULL ||
        setgroups(0, NULL) != 0 || setgid(APP_UID) != 0 || setuid(APP_UID) != 0 || chdir("app") != 0)
        return 1;
    setenv("PATH", "/usr/bin:/bin", 1);
    execvp(words[1], words + 1);
    return 1;
}

static volatile sig_atomic_t is_interrupted;

static void interrupt(int signal_number)
{
    is_interrupted = 1;
}

/* Every event counts 1000 a second, and a clock runs half the time. Like the real one, it never flushes. */
static int simpleperf(char **words)
{
    const char *events = "";
    bool repeats = false;
    for (; *words != NULL; words++) {
        if (is(*words, "--app") && (!is(words[1], PACKAGE) || is(scene.app_type, "release")))
            return 1;
        events = is(*words, "-e") && words[1] != NULL ? words[1] : events;
        repeats |= is(*words, "--interval");
    }
    signal(SIGINT, interrupt);
    for (int64_t start = now_ns(); repeats && usleep(100000) == 0 && !is_interrupted;) {
        double seconds = (double)(now_ns() - start) / 1e9;
        puts("Performance counter statistics,");
        for (const char *event = events; *event != '\0'; event += strspn(event, ",")) {
            int length = (int)strcspn(event, ",");
            if (strncmp(event, "task-clock", 10) == 0)
                printf("%f(ms),%.*s,0.500000,cpus used,\n", seconds * 500, length, event);
            else
                printf("%.0f,%.*s,1.000,K/sec,\n", seconds * 1000, length, event);
            event += length;
        }
        printf("Total test time,%f,seconds,\n", seconds);
    }
    return 0;
}

int main(int argc, char **argv)
{
    const char *folder = getenv("STAND_IN");
    FILE *calls = folder != NULL && chdir(folder) == 0 ? fopen("calls", "a") : NULL;
    if (calls == NULL)
        return 1;
    const char *tool = basename(argv[0]);
    for (int at = 0; at < argc; at++)
        fprintf(calls, "%s%c", at == 0 ? tool : argv[at], at + 1 < argc ? '\t' : '\n');
    fclose(calls);
    read_scene();
    if (argc < 2)
        return 1;
    if (is(tool, "dumpsys"))
        return dumpsys(argv + 1);
    if (is(tool, "getprop"))
        return getprop(argv + 1);
    return is(tool, "run-as") ? run_as(argv + 1) : simpleperf(argv + 1);
}
