#include "diagnosis/rules.h"

#include <stddef.h>

#define OURS "hwscope's own default"
#define SPECIFICATION "Arm's counter specification"
#define TRIAGE "Arm's Streamline triage tutorial"
#define BUDGETS "Arm's Performance Advisor budget tutorial"
#define RUNBOOK "AWS's Graviton performance runbook"
#define NUMBER_OURS "; the number is hwscope's own"

const char *const test_signs[] = {[ABOVE] = ">", [AT_LEAST] = ">=", [BELOW] = "<", [AT_MOST] = "<="};

/* clang-format off */
const threshold thresholds[THRESHOLDS] = {
    [TARGET_FPS] =        {"target_fps", 60, "fps", "the display's rate if it was recorded, or else " OURS},
    [CAP_TOLERANCE] =     {"frame_cap", 3, "%", OURS},
    [REFRESH_WORK_AT] =   {"misses_refresh", 100, "%", OURS},
    [GPU_BUSY_AT] =       {"gpu_busy", 90, "%", OURS},
    [THREAD_BUSY_AT] =    {"thread_busy", 90, "%", TRIAGE NUMBER_OURS},
    [CPU_BUSY_AT] =       {"cpu_busy", 90, "%", OURS},
    [OWN_SHARE_AT] =      {"own_share", 50, "%", OURS},
    [WAITING_AT] =        {"waiting", 5, "%", OURS},
    [QUEUE_BUSY_AT] =     {"queue_busy", 90, "%", SPECIFICATION NUMBER_OURS},
    [UNIT_BUSY_AT] =      {"unit_busy", 80, "%", SPECIFICATION},
    [STALLS_AT] =         {"memory_stalls", 10, "%", SPECIFICATION},
    [SEVERE_STALLS_AT] =  {"severe_memory_stalls", 30, "%", TRIAGE},
    [LATE_READS_AT] =     {"slow_memory", 25, "%", TRIAGE NUMBER_OURS},
    [MW_PER_GBPS] =       {"mw_per_gbps", 100, "mW", TRIAGE},
    [BANDWIDTH_POWER_AT] =   {"bandwidth_cost", 0.5, "W", TRIAGE " for the cost of a GB/s; the limit is hwscope's own"},
    [OVERDRAW_AT] =       {"overdraw", 3, "", OURS},
    [VISIBLE_LOW_AT] =    {"visible_low", 25, "%", SPECIFICATION " expects 50%; the margin is hwscope's own"},
    [VISIBLE_HIGH_AT] =   {"visible_high", 75, "%", SPECIFICATION " expects 50%; the margin is hwscope's own"},
    [TINY_TRIANGLES_AT] = {"tiny_triangles", 10, "%", SPECIFICATION ", which says 5 to 10%"},
    [VERTEX_THREADS_AT] = {"vertex_reuse", 1.5, "", SPECIFICATION},
    [INTERRUPTS_AT] =     {"interrupt_load", 3, "%", SPECIFICATION},
    [GPU_BUDGET_AT] =     {"gpu_budget", 100, "%", BUDGETS},
    [THROTTLED_AT] =      {"throttled", 0, "%", OURS},
    [BRANCH_MPKI_AT] =    {"branch_mpki", 10, "", RUNBOOK},
    [L1I_MPKI_AT] =       {"l1i_mpki", 20, "", RUNBOOK},
    [L1D_MPKI_AT] =       {"l1d_mpki", 20, "", RUNBOOK},
    [OUTER_MPKI_AT] =     {"l2_l3_mpki", 10, "", RUNBOOK},
};

const topic topics[TOPICS] = {
    [TOPIC_FRAMES] =     {"Frame rate", "frames", "frame.pacing", " --app NAME"},
    [TOPIC_GPU] =        {"GPU counters", "gpu", "gpu.overview", ""},
    [TOPIC_THREADS] =    {"The busiest thread", "target", "app.process", " --pid N"},
    [TOPIC_HEAT] =       {"Throttling", "thermal", "sys.heat", ""},
    [TOPIC_BRANCHES] =   {"CPU branches", "pmu", "cpu.branch", ""},
    [TOPIC_CACHES] =     {"CPU caches", "pmu", "cpu.cache", ""},
};

#define QUEUE(figure) (BIT(figure) | BIT(BUSIEST_QUEUE))
#define UNIT(figure) (BIT(figure) | BIT(BUSIEST_UNIT))

const probe probes[] = {
    {BIT(FPS), "Frame rate", "fps", "frame.fps"},
    {BIT(FPS_GAP), "Distance from the target frame rate", "%",
     "100 * max(frame.fps - target_fps, target_fps - frame.fps) / target_fps"},
    {BIT(REFRESH_WORK), "A frame's GPU time, of one refresh fewer", "%", "gpu.util / quicker_share"},
    {BIT(REFRESH_WORK), "A frame's time on the busiest thread, of one refresh fewer", "%", "app.busiest_thread / quicker_share"},

    {BIT(GPU_BUSY), "GPU active", "%", "gpu.util"},
    {BIT(GPU_BUSY), "GPU active, from its mean clock", "%", "100 * gpu.cycles / gpu.freq", NULL, true},
    {BIT(GPU_BUSY), "GPU active, from its top clock", "%", "100 * gpu.cycles / gpu_top_hz", NULL, true},
    {BIT(GPU_CLOCK), "GPU clock", "Hz", "gpu.freq"},
    {BIT(THREAD_BUSY), "Busiest thread", "%", "app.busiest_thread"},
    {BIT(CPU_BUSY), "All CPUs", "%", "sys.cpu_util"},
    {BIT(TARGET_LOAD), "The target, where 100% is one CPU", "%", "app.cpu_util"},
    {BIT(TARGET_LOAD), "The target, where 100% is one CPU", "%", "app.cpu_time / 10000000"},
    {BIT(TARGET_LOAD), "The target, where 100% is one CPU", "%", "cpu.task-clock / 10000000"},
    {BIT(WAITING), "Time that slow frames lost to waiting", "%", "100 * waiting_share"},

    {QUEUE(FRAGMENT_QUEUE), "Fragment queue", "%", "gpu.MaliFragQueueUtil"},
    {QUEUE(FRAGMENT_QUEUE), "Main queue", "%", "gpu.MaliMainQueueUtil"},
    {QUEUE(OTHER_QUEUE), "Non-fragment queue", "%", "gpu.MaliNonFragQueueUtil"},
    {QUEUE(OTHER_QUEUE), "Vertex queue", "%", "gpu.MaliVertQueueUtil"},
    {QUEUE(OTHER_QUEUE), "Binning queue", "%", "gpu.MaliBinningQueueUtil"},
    {QUEUE(OTHER_QUEUE), "Compute queue", "%", "gpu.MaliCompQueueUtil"},

    {UNIT(ARITHMETIC_UNIT), "Arithmetic unit", "%", "gpu.MaliALUUtil"},
    {UNIT(LOAD_STORE_UNIT), "Load/store unit", "%", "gpu.MaliLSUtil"},
    {UNIT(VARYING_UNIT), "Varying unit", "%", "gpu.MaliVarUtil"},
    {UNIT(TEXTURE_UNIT), "Texture unit", "%", "gpu.MaliTexUtil"},

    {BIT(STALLS), "External read stalls", "%", "gpu.MaliExtBusRdStallRate"},
    {BIT(STALLS), "External write stalls", "%", "gpu.MaliExtBusWrStallRate"},
    {BIT(LATE_READS), "Read beats later than 256 cycles", "%",
     "100 * (gpu.MaliExtBusRdLat256 + gpu.MaliExtBusRdLat320 + gpu.MaliExtBusRdLat384) / gpu.MaliExtBusRdBt",
     "gpu.MaliExtBusRdBt"},
    {BIT(BANDWIDTH), "GPU bandwidth", "bytes/s", "gpu.bandwidth"},
    {BIT(BANDWIDTH_POWER), "Memory power for that bandwidth", "W",
     "gpu.bandwidth / 1000000000 * mw_per_gbps / 1000", NULL, true},

    {BIT(OVERDRAW), "Fragments per pixel", "", "gpu.MaliFragOverdraw"},
    {BIT(VISIBLE), "Visible primitives", "%", "gpu.MaliGeomVisibleRate", "gpu.MaliGeomTotalPrim"},
    {BIT(TINY_TRIANGLES), "Primitives culled by the sample test", "%", "gpu.MaliGeomSampleCullRate"},
    {BIT(VERTEX_THREADS), "Position threads per primitive", "", "gpu.MaliGeomPosShadThreadPerPrim"},
    {BIT(INTERRUPTS), "GPU interrupts pending", "%", "gpu.MaliGPUIRQUtil"},
    {BIT(GPU_BUDGET), "GPU cycles per frame, of top clock / target frame rate", "%",
     "100 * gpu.cycles / frame.count / (gpu_top_hz / target_fps)"},

    {BIT(THROTTLED), "Time throttled", "%", "100 * throttled_share"},
    {BIT(TEMPERATURE), "Hottest sensor", "°C", "sys.temp"},

    {BIT(BRANCH_MPKI), "Branch misses per 1000 instructions", "", "cpu.branch_mpki"},
    {BIT(L1I_MPKI), "L1 instruction misses per 1000 instructions", "", "cpu.l1i_mpki"},
    {BIT(L1D_MPKI), "L1 data misses per 1000 instructions", "", "cpu.l1d_mpki"},
    {BIT(OUTER_MPKI), "L2 misses per 1000 instructions", "", "cpu.l2_mpki"},
    {BIT(OUTER_MPKI), "L3 misses per 1000 instructions", "", "cpu.l3_mpki"},
    {BIT(FRONT_END), "Slots lost to the front end", "%", "cpu.topdown_frontend_bound"},
    {BIT(BACK_END), "Slots lost to the back end", "%", "cpu.topdown_backend_bound"},

    {BIT(CYCLES_A_FRAME), "GPU cycles", "cycles", "gpu.cycles / frame.count", "frame.count"},
    {BIT(BYTES_A_FRAME), "GPU memory traffic", "bytes", "gpu.bandwidth / frame.count", "frame.count"},
    {BIT(CPU_TIME_A_FRAME), "CPU time", "ns", "app.cpu_time / frame.count", "frame.count"},
    {BIT(ENERGY_A_FRAME), "Energy", "J", "sys.energy / frame.count", "frame.count"},
    {0},
};

#define LOADS (BIT(FPS) | BIT(GPU_BUSY) | BIT(GPU_CLOCK) | BIT(THREAD_BUSY))
#define OF_GPU(words) .only_if = "gpu_bound", .detail = (words)

const diagnosis_rule diagnosis_rules[] = {
    {"frame_cap", "At the frame cap", FPS_GAP, AT_MOST, CAP_TOLERANCE, TOPIC_FRAMES,
     "The rate is at its cap. What the GPU and the busiest thread leave unused is headroom for that rate.",
     .limit = FRAME_CAP, .context = LOADS},
    {"misses_refresh", "Too slow for the next refresh", REFRESH_WORK, ABOVE, REFRESH_WORK_AT, TOPIC_NONE,
     "At these clocks a frame's work does not fit in one refresh fewer, so lifting a cap would gain nothing. Shorten that work.",
     .only_if = "frame_cap", .detail = "or missing refreshes", .context = LOADS},
    {"gpu_bound", "GPU bound", GPU_BUSY, AT_LEAST, GPU_BUSY_AT, TOPIC_GPU,
     "Cut the work of the busiest queue and unit. If a lower resolution helps, it is per-pixel work.",
     .limit = GPU_LIMIT, .context = LOADS},
    {"cpu_bound", "CPU bound", THREAD_BUSY, AT_LEAST, THREAD_BUSY_AT, TOPIC_THREADS,
     "One thread runs nearly always. Shorten or spread its work; --stacks names its functions.",
     .limit = CPU_LIMIT, .context = LOADS},
    {"cpus_saturated", "All CPUs busy", CPU_BUSY, AT_LEAST, CPU_BUSY_AT, TOPIC_NONE,
     "No core is idle. Record cpu.topdown to see where the cycles go.",
     .limit = CPU_LIMIT, .whose = OWN_LOAD, .context = LOADS | BIT(TARGET_LOAD)},
    {"waiting", "Limited by waiting", WAITING, AT_LEAST, WAITING_AT, TOPIC_NONE,
     "Slow frames wait for a lock, a file, another thread or a CPU. `hwscope explain` says which, for each.",
     .limit = WAITING_LIMIT, .context = LOADS},
    {"busy_machine", "The machine is busy", CPU_BUSY, AT_LEAST, CPU_BUSY_AT, TOPIC_NONE,
     "The target may have to wait for a CPU behind other work. Stop that work, or measure on a quiet machine.",
     .whose = OTHERS_LOAD, .context = BIT(TARGET_LOAD)},

    {"fragment_bound", "Fragment bound", FRAGMENT_QUEUE, AT_LEAST, QUEUE_BUSY_AT, TOPIC_GPU,
     "Shade fewer pixels (resolution, overdraw, passes) or make the fragment shaders cheaper.",
     OF_GPU("fragment queue")},
    {"non_fragment_bound", "Vertex or compute bound", OTHER_QUEUE, AT_LEAST, QUEUE_BUSY_AT, TOPIC_GPU,
     "Send less geometry (levels of detail, culling), or make the vertex and compute shaders cheaper.",
     OF_GPU("non-fragment queue")},
    {"serialised_queues", "Serialised queues", BUSIEST_QUEUE, BELOW, QUEUE_BUSY_AT, TOPIC_GPU,
     "The queues take turns where they could overlap. Look for barriers that are too wide, fences and read-backs.",
     OF_GPU("serialised queues"), .context = BIT(FRAGMENT_QUEUE) | BIT(OTHER_QUEUE)},

    {"arithmetic_bound", "Arithmetic bound", ARITHMETIC_UNIT, ABOVE, UNIT_BUSY_AT, TOPIC_GPU,
     "Use 16-bit precision where it will do, simplify the maths, and move uniform work out of the shaders.",
     OF_GPU("arithmetic unit"), .peak_of = BUSIEST_UNIT},
    {"load_store_bound", "Load/store bound", LOAD_STORE_UNIT, ABOVE, UNIT_BUSY_AT, TOPIC_GPU,
     "Use vector loads and narrower types, let neighbouring threads read neighbouring data, and avoid spills.",
     OF_GPU("load/store unit"), .peak_of = BUSIEST_UNIT},
    {"varying_bound", "Varying bound", VARYING_UNIT, ABOVE, UNIT_BUSY_AT, TOPIC_GPU,
     "Interpolate fewer values, in 16 bits, packed into whole vectors.",
     OF_GPU("varying unit"), .peak_of = BUSIEST_UNIT},
    {"texture_bound", "Texture bound", TEXTURE_UNIT, ABOVE, UNIT_BUSY_AT, TOPIC_GPU,
     "Take fewer samples, use less anisotropy or bilinear filtering, and choose narrower or compressed formats.",
     OF_GPU("texture unit"), .peak_of = BUSIEST_UNIT},
    {"shader_cores_starved", "Shader cores starved", BUSIEST_UNIT, AT_MOST, UNIT_BUSY_AT, TOPIC_GPU,
     "No unit is busy: the cores wait for memory or have too few threads. Check stalls, registers and tiny draws.",
     OF_GPU("shader cores starved"), .context = BIT(STALLS)},

    {"memory_stalls", "Memory stalls", STALLS, ABOVE, STALLS_AT, TOPIC_GPU,
     "The memory system cannot keep up. Cut bandwidth: compress and mipmap textures, and merge render passes.",
     .detail = "memory stalls", .context = BIT(BANDWIDTH)},
    {"severe_memory_stalls", "Severe memory stalls", STALLS, AT_LEAST, SEVERE_STALLS_AT, TOPIC_GPU,
     "Fix the bandwidth first: cheaper shaders will not help while the GPU waits this long.",
     .only_if = "memory_stalls"},
    {"slow_memory", "Slow memory", LATE_READS, ABOVE, LATE_READS_AT, TOPIC_GPU,
     "Reads come back late. Cut bandwidth, and check the memory clock and what else uses the bus.",
     .context = BIT(BANDWIDTH)},
    {"bandwidth_cost", "Costly bandwidth", BANDWIDTH_POWER, ABOVE, BANDWIDTH_POWER_AT, TOPIC_GPU,
     "Memory traffic heats the device. Keep attachments in tile memory, and use smaller or compressed formats.",
     .context = BIT(BANDWIDTH) | BIT(BYTES_A_FRAME)},

    {"overdraw", "Overdraw", OVERDRAW, ABOVE, OVERDRAW_AT, TOPIC_GPU,
     "Draw opaque objects front to back with blending off, and trim layered transparency and particles."},
    {"poor_culling", "Poor culling", VISIBLE, ABOVE, VISIBLE_HIGH_AT, TOPIC_GPU,
     "Hardly anything is culled. In a 3D scene, turn on back-face culling; for 2D this is as it should be."},
    {"unseen_geometry", "Much geometry is never seen", VISIBLE, BELOW, VISIBLE_LOW_AT, TOPIC_GPU,
     "Cull objects outside the view before drawing them, and split large batches."},
    {"tiny_triangles", "Tiny triangles", TINY_TRIANGLES, ABOVE, TINY_TRIANGLES_AT, TOPIC_GPU,
     "Many triangles cover no sample. Use simpler meshes at a distance."},
    {"poor_vertex_reuse", "Poor vertex reuse", VERTEX_THREADS, ABOVE, VERTEX_THREADS_AT, TOPIC_GPU,
     "Use indexed draws, order the indices for locality, and leave no gaps in their range."},
    {"interrupt_load", "Interrupt load", INTERRUPTS, AT_LEAST, INTERRUPTS_AT, TOPIC_GPU,
     "The GPU waits for the CPU to answer it. Submit fewer, larger render passes and dispatches."},
    {"over_budget", "Over the GPU budget", GPU_BUDGET, ABOVE, GPU_BUDGET_AT, TOPIC_NONE,
     "Even at its top clock the GPU cannot reach the target. Cut cycles per frame, or lower the target.",
     .context = BIT(CYCLES_A_FRAME) | BIT(FPS)},

    {"throttled", "Throttled", THROTTLED, ABOVE, THROTTLED_AT, TOPIC_HEAT,
     "A clock cap fell, a cooling device engaged or the thermal status rose. Cool down between runs; cut power.",
     .context = BIT(TEMPERATURE) | BIT(GPU_CLOCK)},

    {"cpu_branch_misses", "CPU front end: branch misses", BRANCH_MPKI, ABOVE, BRANCH_MPKI_AT, TOPIC_BRANCHES,
     "Make branches predictable or remove them, and try profile-guided optimisation.",
     .context = BIT(FRONT_END)},
    {"cpu_instruction_misses", "CPU front end: instruction misses", L1I_MPKI, ABOVE, L1I_MPKI_AT, TOPIC_CACHES,
     "The hot code does not fit in the cache. Inline less, and lay it out by profile.",
     .context = BIT(FRONT_END)},
    {"cpu_data_misses", "CPU back end: L1 data misses", L1D_MPKI, ABOVE, L1D_MPKI_AT, TOPIC_CACHES,
     "Keep data that is used together close together, and walk it in order.", .context = BIT(BACK_END)},
    {"cpu_memory_misses", "CPU back end: L2 or L3 misses", OUTER_MPKI, ABOVE, OUTER_MPKI_AT, TOPIC_CACHES,
     "Shrink the working set or work on it in blocks, and prefetch what cannot be predicted.",
     .context = BIT(BACK_END)},
    {0},
};
/* clang-format on */

_Static_assert(sizeof probes / sizeof *probes <= MAX_PROBES, "raise MAX_PROBES");
_Static_assert(sizeof diagnosis_rules / sizeof *diagnosis_rules <= MAX_RULES, "rules are bits of a uint64_t");
