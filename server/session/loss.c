#include "session/loss.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *key;
    const char *one;
} kinds[HWS_LOSS_KINDS] = {
    [HWS_LOST_SAMPLES] = {"samples", "sample"},
    [HWS_LOST_FRAMES] = {"frames", "frame"},
    [HWS_LOST_SPANS] = {"spans", "span"},
    [HWS_LOST_KERNELS] = {"kernels", "kernel"},
    [HWS_LOST_MARKERS] = {"markers", "marker"},
    [HWS_LOST_STACKS] = {"stacks", "stack"},
    [HWS_LOST_SWITCHES] = {"switches", "context switch"},
    [HWS_LOST_OTHER] = {"other", "other event"},
};

const char *loss_kind_name(hws_loss_kind kind)
{
    return kinds[kind].key;
}

void loss_add(hws_loss *sum, const hws_loss *more)
{
    for (int kind = 0; kind < HWS_LOSS_KINDS; kind++)
        sum->of[kind] += more->of[kind];
}

bool loss_is_any(const hws_loss *loss)
{
    return loss->of[HWS_LOST_SAMPLES] > 0 || hws_loss_events(loss) > 0;
}

bool loss_touches(const hws_loss *loss, hws_loss_kind kind)
{
    return loss->of[kind] > 0 || (kind != HWS_LOST_SAMPLES && loss->of[HWS_LOST_OTHER] > 0);
}

void json_add_loss(cJSON *object, const hws_loss *loss)
{
    json_add_integer(object, "lost_samples", loss->of[HWS_LOST_SAMPLES]);
    json_add_integer(object, "lost_events", hws_loss_events(loss));
    cJSON *by_kind = json_add_object(object, "lost");
    for (int kind = 0; kind < HWS_LOSS_KINDS; kind++)
        json_add_integer(by_kind, kinds[kind].key, loss->of[kind]);
}

/* What is stored may be imported, and sums of these must not overflow. */
static int64_t plausible(int64_t count)
{
    const int64_t most = INT64_C(1) << 48;
    return count < 0 ? 0 : count > most ? most : count;
}

static hws_loss read_kinds(const cJSON *by_kind)
{
    hws_loss loss;
    for (int kind = 0; kind < HWS_LOSS_KINDS; kind++)
        loss.of[kind] = plausible(json_integer(by_kind, kinds[kind].key, 0));
    return loss;
}

hws_loss json_loss(const cJSON *object)
{
    return read_kinds(json_get(object, "lost"));
}

loss_wording loss_words(const hws_loss *loss)
{
    int left = 0;
    for (int kind = 0; kind < HWS_LOSS_KINDS; kind++)
        left += loss->of[kind] > 0;
    loss_wording words = {"0 lost"};
    size_t length = 0;
    for (int kind = 0; kind < HWS_LOSS_KINDS && length < sizeof words.text; kind++) {
        long long count = loss->of[kind];
        if (count <= 0)
            continue;
        left--;
        length += (size_t)snprintf(words.text + length, sizeof words.text - length, "%lld %s%s%s", count,
                                   kinds[kind].one,
                                   count == 1                  ? ""
                                   : kind == HWS_LOST_SWITCHES ? "es"
                                                               : "s",
                                   left == 0   ? " lost"
                                   : left == 1 ? " and "
                                               : ", ");
    }
    return words;
}

/* Events of a kind that is not named, or not known to this version, are `other`. */
hws_loss loss_of_stored(const store_progress *progress)
{
    cJSON *by_kind = progress->lost_events > 0
                         ? json_parse(progress->lost, strlen(progress->lost), "", &(problem){0})
                         : NULL;
    hws_loss loss = read_kinds(by_kind);
    cJSON_Delete(by_kind);
    loss.of[HWS_LOST_SAMPLES] = plausible(progress->lost_samples);
    loss.of[HWS_LOST_OTHER] += plausible(plausible(progress->lost_events) - hws_loss_events(&loss));
    return loss;
}

void loss_to_stored(const hws_loss *loss, store_progress *progress)
{
    progress->lost_samples = loss->of[HWS_LOST_SAMPLES];
    progress->lost_events = hws_loss_events(loss);
    char *at = stpcpy(progress->lost, "{");
    for (int kind = HWS_LOST_SAMPLES + 1; kind < HWS_LOSS_KINDS; kind++)
        if (loss->of[kind] > 0)
            at += sprintf(at, "%s\"%s\":%lld", at > progress->lost + 1 ? "," : "", kinds[kind].key,
                          (long long)loss->of[kind]);
    stpcpy(at, "}");
}
