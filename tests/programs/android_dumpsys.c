/* A stand-in for dumpsys. It follows SurfaceFlinger's FrameTracker.cpp, FrameTimeline.cpp and TimeStats.cpp,
 * GpuWork.cpp and BatteryService.java. Of the runs of frames, only the last one's layer exists. */
#include "android_scene.h"

#define WINDOW PACKAGE "/" PACKAGE ".MainActivity"

enum { ROWS = 127, SHARED_ROWS = 64, MOST_RUNS = 64 };

static long version;
static struct {
    int64_t layer, from_ns, to_ns, fps;
} runs[MOST_RUNS];
static int run_count;

static void read_runs(void)
{
    for (char *at = scene; run_count < MOST_RUNS && (at = strstr(at, "\nrun ")) != NULL; run_count++) {
        runs[run_count].layer = strtoll(at + strlen("\nrun "), &at, 10);
        runs[run_count].from_ns = strtoll(at, &at, 10);
        runs[run_count].to_ns = strtoll(at, &at, 10);
        runs[run_count].fps = strtoll(at, &at, 10);
    }
}

static const char *window_name(void)
{
    return version >= 15 ? "VRI-" WINDOW "#4" : version >= 8 ? WINDOW "#4" : WINDOW;
}

static const char *drawn_name(void)
{
    static char name[256];
    int64_t id = version >= 13 && run_count > 0 ? runs[run_count - 1].layer : 0;
    if (scene_has("draws", "window"))
        return window_name();
    if (version >= 12)
        snprintf(name, sizeof name, "%sSurfaceView[" WINDOW "](BLAST)#%" PRId64,
                 version >= 15 ? "c0cc179 " : "", id);
    else
        snprintf(name, sizeof name, "SurfaceView%s%s", version >= 7 ? " - " WINDOW : "",
                 version >= 8 ? "#0" : "");
    return name;
}

/* Keeps the last ROWS present times in a ring, and gives how many frames the layer has had since then. */
static int64_t find_presents(int64_t since_ns, int64_t presents[ROWS])
{
    int64_t count = 0;
    for (int at = 0; at < run_count; at++)
        for (int64_t frame = 0; runs[at].layer == runs[run_count - 1].layer; frame++) {
            int64_t present = runs[at].from_ns + frame * 1000000000 / runs[at].fps;
            if (present > scene_ns || present > runs[at].to_ns)
                break;
            if (present >= since_ns)
                presents[count++ % ROWS] = present;
        }
    return count;
}

static void list_layers(void)
{
    const char *const names[] = {"StatusBar#88", "SurfaceView[" PACKAGE "2/" PACKAGE "2.Main](BLAST)#3",
                                 "Background for SurfaceView[" WINDOW "]#5", window_name(), drawn_name()};
    int count = scene_has("mode", "no-layers") ? 0 : run_count == 0 ? 2 : is(names[3], names[4]) ? 4 : 5;
    for (int at = 0; at < count; at++)
        printf(version >= 15 ? "RequestedLayerState{%s parentId=2}\n" : "%s\n", names[at]);
}

static void print_latency(const char *layer)
{
    printf("%ld\n", 1000000000 / scene_number("hz"));
    bool is_drawn = is(layer, drawn_name());
    if (run_count == 0 || scene_has("mode", "no-layers") || (!is_drawn && !is(layer, window_name())))
        return;
    int64_t presents[ROWS] = {0};
    int64_t count = is_drawn && !scene_has("mode", "no-latency") ? find_presents(0, presents) : 0;
    for (int row = version >= 16 ? ROWS - SHARED_ROWS : 0; row < ROWS; row++) {
        int64_t present = presents[(count + row) % ROWS];
        bool is_pending = row == ROWS - 1 && scene_ns - present < 4000000;
        if (version < 16 || (present > 0 && !is_pending))
            printf("%" PRId64 "\t%" PRId64 "\t%" PRId64 "\n", present > 0 ? present - 9000000 : 0,
                   is_pending ? INT64_MAX : present, present > 0 ? present - 5000000 : 0);
    }
    putchar('\n');
}

static bool has_word(char **words, const char *word)
{
    while (*words != NULL && !is(*words, word))
        words++;
    return *words != NULL;
}

/* While they are on, the link `timestats` holds the time since which they count. The order is fixed. */
static void timestats(char **words)
{
    char since[32] = "";
    if (has_word(words, "-disable"))
        unlink("timestats");
    bool is_on = readlink("timestats", since, sizeof since - 1) > 0;
    if (has_word(words, "-dump") && is_on) {
        int64_t since_ns = strtoll(since, NULL, 10);
        int64_t count = find_presents(since_ns, (int64_t[ROWS]){0}) - 1;
        printf("SurfaceFlinger TimeStats:\nstatsStart = %" PRId64 "\ntotalFrames = 99999\n\n",
               since_ns / 1000000000);
        if (count > 0)
            printf("layerName = %s\npackageName = \ntotalFrames = %" PRId64 "\naverageFPS = 62.500\n"
                   "present2present histogram is as below:\n0ms=0 16ms=%" PRId64 " 1000ms=0\n",
                   drawn_name(), count, count);
    }
    if (is_on ? has_word(words, "-clear") : has_word(words, "-enable")) {
        snprintf(since, sizeof since, "%" PRId64, clock_ns(CLOCK_MONOTONIC));
        unlink("timestats");
        (void)!symlink(since, "timestats");
    }
}

static void battery(char **words)
{
    if (words[0] == NULL)
        printf("Current Battery Service state:\n  AC powered: false\n  USB powered: %s\n"
               "  Max charging voltage: 5000000\n  status: %d\n  present: true\n  level: 80\n  scale: 100\n"
               "  voltage: 3900\n  temperature: 315\n",
               scene_number("plugged") ? "true" : "false", scene_number("plugged") ? 2 : 3);
    else if (version < 12)
        puts("Unknown command: get");
    else if (version < 15)
        puts("Unknown get option: current_now");
    else if (scene_number("tellsCurrent") && is(words[0], "get") && has_word(words, "current_now"))
        printf("%ld\n", scene_number("current"));
}

/* The GPU works for the app a quarter of the time, whichever user the test runs it as. */
static void gpu_work(void)
{
    if (version < 13 || !scene_number("gpuWork")) {
        puts(version < 13 ? "Stable Game Driver: unsupported" : "GPU work information is not available.");
        return;
    }
    int64_t now = clock_ns(CLOCK_MONOTONIC);
    printf("GPU work information.\ngpu_id uid total_active_duration_ns total_inactive_duration_ns\n"
           "0 %ld %" PRId64 " 5\n[errors:2]0 99999 %" PRId64 " 5\n\n",
           scene_number("gpuWork") - 1, now / 4, now / 2);
}

int main(int argc, char **argv)
{
    enter_scene(argc, argv);
    version = scene_number("version");
    read_runs();
    bool is_flinger = is(argv[1], "SurfaceFlinger");
    if (scene_has("mode", "hang"))
        sleep(600);
    else if (scene_has("mode", "garbage"))
        puts("16666666 \xff\x01 {{ " PACKAGE "?\n-7\t99999999999999999999999\nThermal Status: hot");
    else if (is(argv[1], "thermalservice") && version >= 10)
        printf("Thermal Status: %ld\nCurrent temperatures from HAL:\n"
               "\tTemperature{mValue=43.7, mType=3, mName=skin, mStatus=0}\n",
               scene_number("thermalStatus"));
    else if (is(argv[1], "battery"))
        battery(argv + 2);
    else if (is(argv[1], "gpu") && is(argv[2], "--gpuwork"))
        gpu_work();
    else if (is(argv[1], "package"))
        puts("Packages:\n  Package [" PACKAGE
             "] (5e6ac22):\n    versionCode=42 minSdk=24\n    versionName=4.2.0");
    else if (is_flinger && is(argv[2], "--list"))
        list_layers();
    else if (is_flinger && is(argv[2], "--latency"))
        print_latency(argv[3]);
    else if (is_flinger && is(argv[2], "--timestats") && version >= 9)
        timestats(argv + 3);
    return 0;
}
