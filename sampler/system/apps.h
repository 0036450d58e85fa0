/* Processes by name. */
#ifndef HWS_SYSTEM_APPS_H
#define HWS_SYSTEM_APPS_H

#include "core/source.h"

/* Start from {os, name}, and show it each candidate. The base name of argv[0] outranks comm, which outranks
 * another letter case; among equals the oldest process wins, as a server does over its workers. */
typedef struct hws_app_search {
    const hws_os *os;
    const char *name;
    int pid; /* The best so far, or 0. */
    int rank;
    int64_t started_ns;
} hws_app_search;

/* An hws_pid_visitor. */
void hws_app_search_consider(void *search, int pid);

/* The facts of HWS_TOPIC_APPS: each name once, the foreground app first. */
void hws_describe_apps(const hws_os *os, hws_facts *facts);

#endif
