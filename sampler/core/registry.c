/* Every source. Where two list the same name, the earlier one is tried first. */
#include "core/catalog/catalog.h"

extern const hws_source hws_wall_source;
extern const hws_source hws_target_source;
extern const hws_source hws_cpu_source;
extern const hws_source hws_gpu_source;
extern const hws_source hws_system_source;
extern const hws_source hws_target_totals_source;
extern const hws_source hws_android_frames_source;
extern const hws_source hws_android_device_source;
extern const hws_source hws_android_power_source;
extern const hws_source hws_android_gpu_source;
extern const hws_source hws_android_cpu_source;
extern const hws_source hws_android_schedule_source;
extern const hws_source hws_android_stacks_source;
extern const hws_source hws_annotate_source;
extern const hws_source hws_program_source;
extern const hws_source hws_stacks_source;
extern const hws_source hws_sched_source;
extern const hws_source hws_usage_source;
extern const hws_preset hws_frame_presets[];

/* clang-format off */
const hws_source *const hws_sources[] = {
    &hws_wall_source,
#ifdef HWS_WITH_SYSTEM
    &hws_target_source,
#endif
#ifdef HWS_WITH_CPU
    &hws_cpu_source,
#endif
#ifdef HWS_WITH_GPU
    &hws_gpu_source,
#endif
#ifdef HWS_WITH_SYSTEM
    &hws_system_source,
    &hws_target_totals_source,
#endif
#ifdef HWS_WITH_ANDROID
    &hws_android_frames_source,
    &hws_android_device_source,
    &hws_android_power_source,
    &hws_android_gpu_source,
    &hws_android_cpu_source,
    &hws_android_schedule_source,
    &hws_android_stacks_source,
#endif
#ifdef HWS_WITH_ANNOTATE
    &hws_annotate_source,
    &hws_program_source,
#endif
#ifdef HWS_WITH_SCHED
    &hws_sched_source,
    &hws_usage_source,
#endif
#ifdef HWS_WITH_STACKS
    &hws_stacks_source,
#endif
    NULL,
};

const hws_preset *const hws_shared_presets[] = {
#if defined(HWS_WITH_ANDROID) || defined(HWS_WITH_ANNOTATE)
    hws_frame_presets,
#endif
    NULL,
};
/* clang-format on */
