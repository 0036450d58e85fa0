#include "http/routes.h"

#define SESSION API_ROOT "/sessions/{id}"
#define TARGET "pid app cgroup"
#define SAMPLING "series interval_ms per_cpu per_thread no_inherit " TARGET

const route routes[] = {
    {"GET", API_ROOT "/device", get_device, TARGET},
    {"GET", API_ROOT "/counters", get_counters, "names " TARGET},
    {"GET", API_ROOT "/apps", get_apps, ""},
    {"GET", API_ROOT "/now", get_now, SAMPLING},
    {"GET", API_ROOT "/live", get_live, SAMPLING},
    {"GET", "/metrics", get_metrics, ""},

    {"GET", API_ROOT "/sessions", get_sessions, "search"},
    {"POST", API_ROOT "/sessions", post_session, "", TAKES_JSON | CREATES},
    {"GET", SESSION, get_session, ""},
    {"PATCH", SESSION, patch_session, "", TAKES_JSON},
    {"DELETE", SESSION, delete_session, "", UNCHECKED_ID},
    {"POST", SESSION "/stop", post_stop, "", FOR_RECORDING},
    {"POST", SESSION "/markers", post_marker, "", TAKES_JSON | CREATES | FOR_RECORDING},
    {"PATCH", SESSION "/markers/{marker}", patch_marker, "", TAKES_JSON | FOR_RECORDING},
    {"DELETE", SESSION "/markers/{marker}", delete_marker, "", FOR_RECORDING},
    {"POST", SESSION "/values", post_values, "", TAKES_JSON | CREATES | FOR_RECORDING},

    {"GET", SESSION "/samples", get_samples, "series from to points"},
    {"GET", SESSION "/summary", get_summary, "series from to"},
    {"GET", SESSION "/events", get_events, "from to points"},
    {"GET", SESSION "/schedule", get_schedule, "from to points"},
    {"GET", SESSION "/profile", get_profile, "from to thread kind"},
    {"GET", SESSION "/diagnosis", get_diagnosis, "from to points thresholds"},
    {"GET", SESSION "/explanations", get_explanations, "from to span"},
    {"GET", SESSION "/export", get_export, "format series from to interval_ms thread kind"},
    {"POST", API_ROOT "/import", post_import, "", CREATES},
    {"GET", API_ROOT "/compare", get_compare,
     "base new series per from to scene scenes paired fail_if format charts"},

    {"GET", API_ROOT "/openapi.json", get_openapi, ""},
    {"POST", API_ROOT "/codes", post_code, "", CREATES},
    {"POST", API_ROOT "/token", post_token, "", TAKES_JSON | OPEN_TO_ALL},
    {0},
};
