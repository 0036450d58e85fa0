/* The API's routes. A new one is a function, a row in routes.c and an entry in openapi.json. */
#ifndef HTTP_ROUTES_H
#define HTTP_ROUTES_H

#include "http/request.h"

#define API_ROOT "/api/v1"

/* Gives the document to answer with. Gives NULL with a problem, or after answering by itself. */
typedef cJSON *route_handler(request *r, problem *why);

enum route_flags {
    TAKES_JSON = 1,
    CREATES = 2, /* Answers 201. */
    OPEN_TO_ALL = 4,
    FOR_RECORDING = 8, /* `latest` is the session that is recording, though a newer one has come and gone. */
    UNCHECKED_ID = 16  /* The session need not exist. */
};

typedef struct route {
    const char *method;
    const char *path; /* {id} is a session, which must exist. */
    route_handler *handle;
    const char *parameters; /* Separated by spaces. */
    int flags;
} route;

/* Ended by a NULL method. */
extern const route routes[];

/* device_routes.c */
route_handler get_device, get_counters, get_apps, get_now, get_live, get_metrics;
/* session_routes.c */
route_handler get_sessions, post_session, get_session, patch_session, delete_session, post_stop, post_marker,
    patch_marker, delete_marker, post_values;
/* analysis_routes.c */
route_handler get_samples, get_summary, get_events, get_schedule, get_profile, get_diagnosis,
    get_explanations, get_export, post_import, get_compare;
/* server_routes.c */
route_handler get_openapi, post_code, post_token;

#endif
