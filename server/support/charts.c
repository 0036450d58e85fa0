#include "support/charts.h"

#include <stdbool.h>
#include <string.h>

typedef enum {
    FRAMES,
    GPU,
    CPU,
    APP,
    PROGRAM,
    FRAME_DETAILS,
    MEMORY,
    HEAT,
    GPU_DETAILS,
    SYSTEM,
    FORMULAS
} subject;

static const char *const subjects[] = {
    "Frames",         "GPU",           "CPU",    "App",     "Program", "Frames in detail", "Memory",
    "Heat and power", "GPU in detail", "System", "Formulas"};

static const struct {
    subject subject;
    const char *title;
    const char *counters; /* Separated by spaces. */
    const char *budget;
} charts[] = {
    {FRAMES, "Frame rate", "frame.fps", "frame_rate"},
    {FRAMES, "Frame time", "frame.time", "frame_time"},
    {FRAME_DETAILS, "Jank", "frame.jank frame.big_jank"},
    {FRAME_DETAILS, "Stutter", "frame.stutter"},
    {FRAME_DETAILS, "GPU cycles per frame", "frame.gpu_cycles"},
    {FRAME_DETAILS, "GPU bytes per frame", "frame.gpu_bytes"},
    {FRAME_DETAILS, "CPU time per frame", "frame.cpu_time", "frame_time"},
    {FRAME_DETAILS, "GPU time per frame", "frame.gpu_time", "frame_time"},
    {FRAME_DETAILS, "Energy per frame", "frame.energy"},
    {GPU, "GPU utilisation", "gpu.util"},
    {GPU, "GPU queues",
     "gpu.MaliFragQueueUtil gpu.MaliNonFragQueueUtil gpu.MaliVertQueueUtil gpu.MaliCompQueueUtil "
     "gpu.MaliMainQueueUtil gpu.MaliBinningQueueUtil"},
    {GPU, "Shader units", "gpu.MaliALUUtil gpu.MaliLSUtil gpu.MaliVarUtil gpu.MaliTexUtil"},
    {GPU, "GPU bandwidth", "gpu.bandwidth gpu.MaliExtBusRdBPS gpu.MaliExtBusWrBPS"},
    {GPU, "GPU clock", "gpu.freq gpu.freq_cap"},
    {GPU_DETAILS, "GPU memory stalls", "gpu.MaliExtBusRdStallRate gpu.MaliExtBusWrStallRate"},
    {GPU_DETAILS, "GPU memory", "gpu.mem_used gpu.mem_allocated"},
    {GPU_DETAILS, "GPU memory traffic", "gpu.read_bytes gpu.written_bytes"},
    {GPU_DETAILS, "Vertices", "gpu.vertices"},
    {GPU_DETAILS, "Fragments", "gpu.fragments"},
    {GPU_DETAILS, "Overdraw", "gpu.MaliFragOverdraw"},
    {GPU_DETAILS, "Culling", "gpu.MaliGeomVisibleRate gpu.MaliGeomSampleCullRate"},
    {GPU_DETAILS, "Positions per primitive", "gpu.MaliGeomPosShadThreadPerPrim"},
    {GPU_DETAILS, "GPU active cycles", "gpu.cycles gpu.MaliGPUActiveCy"},
    {GPU_DETAILS, "GPU interrupts", "gpu.MaliGPUIRQUtil"},
    {CPU, "CPU utilisation", "sys.cpu_util"},
    {CPU, "CPU clock", "sys.cpu_freq sys.cpu_freq_cap"},
    {CPU, "Instructions per cycle", "cpu.ipc"},
    {CPU, "Top-down",
     "cpu.topdown_frontend_bound cpu.topdown_backend_bound cpu.topdown_retiring cpu.topdown_bad_speculation"},
    {CPU, "Misses per 1000 instructions",
     "cpu.branch_mpki cpu.cache_mpki cpu.l1d_mpki cpu.l1i_mpki cpu.l2_mpki cpu.l3_mpki cpu.llc_mpki "
     "cpu.dtlb_mpki cpu.itlb_mpki"},
    {CPU, "Miss rates",
     "cpu.branch_miss_rate cpu.cache_miss_rate cpu.l1d_miss_rate cpu.l1i_miss_rate cpu.l2_miss_rate "
     "cpu.l3_miss_rate cpu.llc_miss_rate cpu.dtlb_miss_rate cpu.itlb_miss_rate"},
    {CPU, "CPU cycles", "cpu.cycles"},
    {CPU, "Instructions", "cpu.instructions"},
    {CPU, "Context switches", "cpu.context-switches"},
    {CPU, "Migrations", "cpu.cpu-migrations"},
    {CPU, "Page faults", "cpu.page-faults"},
    {APP, "App CPU", "app.cpu_util app.busiest_thread"},
    {APP, "App CPU time", "app.cpu_time app.user_time app.system_time"},
    {APP, "App GPU time", "app.gpu_time"},
    {APP, "Waiting for a CPU", "app.runnable_time"},
    {APP, "App I/O", "app.read_bytes app.written_bytes"},
    {APP, "App disk I/O", "app.disk_read app.disk_written"},
    {APP, "App memory", "app.rss"},
    {APP, "Threads", "app.threads"},
    {MEMORY, "Memory", "sys.mem_used sys.mem_available"},
    {MEMORY, "Memory bus clock", "sys.bus_freq"},
    {HEAT, "Temperature", "sys.temp"},
    {HEAT, "Power", "sys.power"},
    {HEAT, "Cooling", "sys.cooling"},
    {HEAT, "Thermal status", "sys.thermal_status"},
    {HEAT, NULL, "sys.energy sys.battery_voltage sys.battery_current sys.battery_level sys.battery_temp"},
    {SYSTEM, "I/O wait and steal", "sys.iowait sys.steal"},
    {SYSTEM, "Disk", "sys.disk_read sys.disk_written"},
    {SYSTEM, "Network", "sys.net_received sys.net_sent"},
    {SYSTEM, "NPU utilisation", "sys.npu_util"},
    {SYSTEM, "Pressure stalls", "sys.pressure_cpu sys.pressure_memory sys.pressure_io"},
};

/* For the counters that no chart lists. */
static const struct {
    const char *domain;
    subject subject;
} domains[] = {{"frame.", FRAME_DETAILS}, {"gpu.", GPU_DETAILS}, {"cpu.", CPU},    {"app.", APP},
               {"prog.", PROGRAM},        {"wall.", PROGRAM},    {"cl.", PROGRAM}, {"user.", FORMULAS}};

static const struct {
    const char *cap;
    const char *of;
} caps[] = {{"gpu.freq_cap", "gpu.freq"}, {"sys.cpu_freq_cap", "sys.cpu_freq"}};

enum { RANKS_IN_SUBJECT = 1000 };

static bool lists(const char *counters, const char *counter)
{
    for (size_t length; *counters != '\0'; counters += length + (counters[length] == ' ')) {
        length = strcspn(counters, " ");
        if (length == strlen(counter) && memcmp(counters, counter, length) == 0)
            return true;
    }
    return false;
}

chart_place chart_place_of(const char *counter)
{
    chart_place place = {.rank = RANKS_IN_SUBJECT - 1};
    subject under = SYSTEM;
    for (size_t at = 0; at < sizeof domains / sizeof *domains; at++)
        if (strncmp(counter, domains[at].domain, strlen(domains[at].domain)) == 0)
            under = domains[at].subject;
    for (size_t at = 0; at < sizeof charts / sizeof *charts; at++)
        if (lists(charts[at].counters, counter)) {
            under = charts[at].subject;
            place = (chart_place){.title = charts[at].title, .rank = (int)at, .budget = charts[at].budget};
        }
    for (size_t at = 0; at < sizeof caps / sizeof *caps; at++)
        if (strcmp(caps[at].cap, counter) == 0)
            place.cap_of = caps[at].of;
    place.subject = subjects[under];
    place.rank += (int)under * RANKS_IN_SUBJECT;
    return place;
}
