/* A gate's rule, and a diagnosis's thresholds: whatever is accepted gives finite numbers. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/rule.h"
#include "diagnosis/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const units[] = {"", "%", "ns/frame", "bytes/s", "cycles", "°C"};
    char *typed = strndup((const char *)data, size);
    problem why;
    rule parsed;
    bool is_rule = typed != NULL && rule_parse(typed, &parsed, &why);
    for (size_t at = 0; is_rule && at < sizeof units / sizeof *units; at++) {
        rule_limit meant;
        if (parsed.series[0] == '\0' ||
            (rule_limit_in(&parsed, units[at], &meant, &why) && !isfinite(meant.value)))
            abort();
    }
    diagnosis_settings settings;
    if (diagnosis_settings_read(typed, NAN, &settings, &why) && !(settings.value[TARGET_FPS] > 0))
        abort();
    free(typed);
    return 0;
}
