#include "query/summary/frames_json.h"

#include "support/json.h"

static void add_count(cJSON *parent, const char *key, int64_t count)
{
    if (count != HWS_NOT_MEASURED)
        json_add_integer(parent, key, count);
    else
        json_add_text(parent, key, NULL);
}

static void add_place(cJSON *parent, time_range time)
{
    json_add_milliseconds(parent, "start", time.from_ns);
    json_add_milliseconds(parent, "end", time.to_ns);
}

static void add_stretch(cJSON *parent, const char *key, time_range time)
{
    cJSON *out = json_add_object(parent, key);
    add_place(out, time);
    json_add_milliseconds(out, "ms", time.to_ns - time.from_ns);
}

cJSON *frames_json(const frame_statistics *frames)
{
    if (frames == NULL)
        return cJSON_CreateNull();
    cJSON *out = cJSON_CreateObject();
    add_count(out, "count", frames->count);
    json_add_number(out, "fps", frames->fps);
    json_add_number(out, "one_percent_low", frames->one_percent_low);
    json_add_number(out, "p50", frames->times.p50);
    json_add_number(out, "p95", frames->times.p95);
    json_add_number(out, "p99", frames->times.p99);
    json_add_number(out, "max", frames->times.peaks.high);
    add_count(out, "jank", frames->jank);
    add_count(out, "big_jank", frames->big_jank);
    json_add_number(out, "stutter", frames->stutter);
    json_add_number(out, "slow_50ms", frames->slow_50ms);
    json_add_number(out, "slow_34ms", frames->slow_34ms);
    json_add(out, "slow_session",
             isnan(frames->slow_50ms) ? cJSON_CreateNull() : cJSON_CreateBool(frames->is_slow_session));
    add_count(out, "pauses", frames->pauses);
    if (frames->pauses > 0)
        add_stretch(out, "longest_pause", frames->longest_pause);
    else
        json_add_text(out, "longest_pause", NULL);
    json_add_text(out, "reason", frames->reason);
    cJSON *worst = json_add_array(out, "worst");
    for (size_t at = 0; at < frames->worst_count; at++)
        add_stretch(worst, NULL, frames->worst[at]);
    cJSON *histogram = json_add_array(out, "histogram");
    for (int ms = 0; ms < FRAME_BUCKETS; ms++) {
        if (frames->histogram[ms].count == 0)
            continue;
        cJSON *bucket = json_add_object(histogram, NULL);
        json_add_integer(bucket, "ms", ms);
        json_add_integer(bucket, "count", frames->histogram[ms].count);
        add_place(bucket, frames->histogram[ms].longest);
    }
    return out;
}
