#include "session/circumstances.h"

#include <stdlib.h>
#include <string.h>

double condition_number(const cJSON *session, const char *key)
{
    return strtod(json_text(json_get(session, "conditions"), key, "nan"), NULL);
}

const char *target_kind_name(target_kind kind)
{
    static const char *const names[] = {"system", "pid", "command", "app", "cgroup"};
    return names[kind];
}

session_target target_of(const cJSON *session)
{
    const cJSON *target = json_get(json_get(session, "settings"), "target");
    for (target_kind kind = TARGET_PIDS; kind <= TARGET_CGROUP; kind++)
        if (json_get(target, target_kind_name(kind)) != NULL)
            return (session_target){kind, json_text(target, target_kind_name(kind), "")};
    return (session_target){TARGET_MACHINE, ""};
}

bool loss_spoils(const hws_loss *loss, const hws_series_set *set, int32_t series)
{
    static const struct {
        const char *domain;
        hws_loss_kind made_of;
    } domains[] = {{"frame.", HWS_LOST_FRAMES}, {"cl.", HWS_LOST_KERNELS}, {"prog.", HWS_LOST_OTHER}};
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(set, series, &count);
    for (size_t leaf = 0; leaf < count; leaf++)
        for (size_t at = 0; at < sizeof domains / sizeof *domains; at++)
            if (loss_touches(loss, domains[at].made_of) &&
                strncmp(hws_series_set_get(set, leaves[leaf])->name, domains[at].domain,
                        strlen(domains[at].domain)) == 0)
                return true;
    return false;
}

static void advance(throttling *self, int64_t at_ns)
{
    if (at_ns <= self->until_ns)
        return;
    self->throttled_ns += self->throttled ? at_ns - self->until_ns : 0;
    self->until_ns = at_ns;
}

static bool follow(void *arg, const hws_event *marker)
{
    throttling *self = arg;
    bool began = marker->marker_kind == HWS_MARKER_THROTTLING_BEGAN;
    if (began || marker->marker_kind == HWS_MARKER_THROTTLING_ENDED) {
        advance(self, marker->start_ns);
        self->throttled = began;
    }
    return true;
}

static void follow_until(throttling *self, reader *session, int64_t until_ns)
{
    self->throttled_ns = 0;
    int64_t from_ns = self->until_ns > 0 ? self->until_ns : -STORE_MAX_TIME;
    reader_events(session, HWS_EVENT_MARKER, (time_range){from_ns, until_ns}, follow, self);
    advance(self, until_ns);
}

double throttled_share(throttling *self, reader *session, time_range range)
{
    if (range.from_ns < self->until_ns)
        *self = (throttling){0};
    follow_until(self, session, range.from_ns);
    follow_until(self, session, range.to_ns);
    return self->throttled_ns > 0 ? (double)self->throttled_ns / (double)(range.to_ns - range.from_ns) : 0;
}
