#include "android/gpu_work.h"

#include <string.h>

#include "core/lines.h"

static void add(int64_t *total, int64_t amount)
{
    *total = amount < INT64_MAX - *total ? *total + amount : INT64_MAX;
}

bool hws_is_among_users(int64_t uid, const int64_t *users, size_t user_count)
{
    for (size_t at = 0; at < user_count; at++)
        if (users[at] == uid)
            return true;
    return false;
}

/* A row is "GPU UID ACTIVE INACTIVE", perhaps after "[errors:N]". */
bool hws_parse_gpu_work(const char *text, const int64_t *users, size_t user_count, hws_gpu_work *out)
{
    *out = (hws_gpu_work){0};
    const char *heading = strstr(text, "gpu_id uid total_active_duration_ns");
    if (heading == NULL)
        return false;
    for (const char *line = hws_next_line(heading); *line != '\0'; line = hws_next_line(line)) {
        int64_t errors = 0;
        const char *at = hws_after(line, "[errors:");
        at = hws_take_number(&at, &errors) ? hws_after(at, "]") : line;
        int64_t gpu;
        int64_t owner;
        int64_t active_ns;
        if (!hws_take_number(&at, &gpu) || !hws_take_number(&at, &owner) || !hws_take_number(&at, &active_ns))
            break;
        add(&out->everyones_ns, active_ns);
        if (hws_is_among_users(owner, users, user_count)) {
            add(&out->active_ns, active_ns);
            add(&out->errors, errors);
        }
    }
    return true;
}
