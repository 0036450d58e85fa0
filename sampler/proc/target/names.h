/* What a process is called. */
#ifndef HWS_PROC_TARGET_NAMES_H
#define HWS_PROC_TARGET_NAMES_H

#include "proc/processes.h"

typedef struct hws_process_names {
    char command[4096]; /* Its arguments, each terminated. The first is the program. */
    const char *script; /* Among them: what an interpreter runs. Or empty. */
    const char *comm;
} hws_process_names;

/* The names point into `stat` too. */
void hws_read_process_names(const hws_os *os, int pid, const hws_process_stat *stat,
                            hws_process_names *names);

typedef enum hws_match {
    HWS_NO_MATCH,
    HWS_MATCHES_HELPER, /* It is called NAME:something, as an Android app's services are. */
    HWS_MATCHES
} hws_match;

hws_match hws_match_process(const hws_process_names *names, const char *name);
/* The one name to list it under, which it matches. */
const char *hws_process_title(const hws_process_names *names);

#endif
