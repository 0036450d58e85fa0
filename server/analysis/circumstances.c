#include "analysis/circumstances.h"

#include <stdlib.h>
#include <string.h>

double condition_number(const cJSON *session, const char *key)
{
    return strtod(json_text(json_get(session, "conditions"), key, "nan"), NULL);
}

typedef struct {
    bool throttled;
    int64_t until_ns;
    int64_t throttled_ns;
} tally;

static void advance(tally *self, int64_t at_ns)
{
    if (at_ns <= self->until_ns)
        return;
    self->throttled_ns += self->throttled ? at_ns - self->until_ns : 0;
    self->until_ns = at_ns;
}

static bool follow(void *arg, const hws_event *marker)
{
    tally *self = arg;
    bool began = strcmp(marker->name, "throttling began") == 0;
    if (began || strcmp(marker->name, "throttling ended") == 0) {
        advance(self, marker->start_ns);
        self->throttled = began;
    }
    return true;
}

double throttled_share(reader *session, time_range range)
{
    tally self = {.until_ns = range.from_ns};
    reader_events(session, HWS_EVENT_MARKER, (time_range){-STORE_MAX_TIME, range.to_ns}, follow, &self);
    advance(&self, range.to_ns);
    return self.throttled_ns > 0 ? (double)self.throttled_ns / (double)(range.to_ns - range.from_ns) : 0;
}
