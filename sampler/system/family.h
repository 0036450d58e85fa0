/* The target's processes: the one that is followed, and for a launched command all that descend from it. */
#ifndef HWS_SYSTEM_FAMILY_H
#define HWS_SYSTEM_FAMILY_H

#include "proc/processes.h"
#include "system/sensor.h"

#define HWS_NO_PROCESS "the target is not a process"
#define HWS_NO_PROCESS_REMEDY "choose one with --app NAME, --pid N or -- COMMAND"

/* With so many processes or threads open, the usual limit on descriptors comes into sight. */
enum { HWS_MANY_FILES = 128 };

typedef struct hws_member {
    int pid;
    int stat_fd;
    bool has_heir;         /* Its parent is a member, whose `reaped_ns` will take over its time. */
    hws_process_stat stat; /* As last read, but with `cpu_ns` exact where the kernel tells it. */
} hws_member;

typedef struct hws_family {
    const hws_panel *panel;
    hws_member *members; /* Parents before their children. */
    size_t count;
    int root;
    int loadavg_fd;
    int newest_pid;
    int64_t departed_ns; /* The CPU time of past members that no member's `reaped_ns` holds. */
} hws_family;

/* Whether the panel's target is one that has processes. */
bool hws_family_open(hws_family *family, hws_panel *panel);
/* Reads every member afresh. Returns whether the family is a new one, as when an app has restarted. */
bool hws_family_refresh(hws_family *family);
/* The CPU time of all members, past and present. */
int64_t hws_family_cpu_ns(const hws_family *family);
void hws_family_close(hws_family *family);

/* Whether the CPU time that a newly found member has used may lie before the interval. */
bool hws_member_predates(const hws_member *member, const hws_interval *interval);

#endif
