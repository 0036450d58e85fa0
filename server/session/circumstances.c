#include "session/circumstances.h"

#include <stdlib.h>
#include <string.h>

double condition_number(const cJSON *session, const char *key)
{
    return strtod(json_text(json_get(session, "conditions"), key, "nan"), NULL);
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
    bool began = strcmp(marker->name, "throttling began") == 0;
    if (began || strcmp(marker->name, "throttling ended") == 0) {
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
