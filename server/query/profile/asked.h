/* A profile as a user asks for it: of one range, with a thread and a kind in words. */
#ifndef QUERY_PROFILE_ASKED_H
#define QUERY_PROFILE_ASKED_H

#include "query/profile/profile.h"

typedef struct asked_profile {
    profile *found; /* Free it. */
    time_range range;
    int32_t thread;     /* The id that was asked for, or 0. */
    bool has_stacks;    /* The session has those of the CPU, */
    bool has_waits;     /* and those of waits. */
    const char *reason; /* Why it is empty, or NULL. */
} asked_profile;

/* `thread` is an id or a name, and `kind` "cpu" or "wait". Each may be NULL. */
bool ask_profile(reader *source, time_range range, const char *thread, const char *kind, asked_profile *out,
                 problem *why);

const char *profile_kind_name(profile_kind kind);

#endif
