/* The circumstances of a session, which both the comparison and the diagnosis weigh. */
#ifndef SESSION_CIRCUMSTANCES_H
#define SESSION_CIRCUMSTANCES_H

#include "session/reader.h"

/* A condition of a session's JSON, such as "display_hz". NaN if it has none. */
double condition_number(const cJSON *session, const char *key);

typedef enum target_kind {
    TARGET_MACHINE,
    TARGET_PIDS,
    TARGET_COMMAND,
    TARGET_APP,
    TARGET_CGROUP
} target_kind;

typedef struct session_target {
    target_kind kind;
    const char *name; /* The command, app or cgroup; else "". It lasts as long as the JSON. */
} session_target;

session_target target_of(const cJSON *session);
const char *target_kind_name(target_kind kind);

/* Whether events that a series is made of, such as frames, are or may be among the loss. */
bool loss_spoils(const hws_loss *loss, const hws_series_set *set, int32_t series);

/* Follows the markers of where throttling began and ended. Start from {0}. */
typedef struct throttling {
    bool throttled;
    int64_t until_ns;
    int64_t throttled_ns;
} throttling;

/* The share of the range that was throttled, from 0 to 1. Ranges in time order read each marker once. */
double throttled_share(throttling *self, reader *session, time_range range);

#endif
