/* Some processes, the roots, with all their descendants, present and future, and the CPU time of them all. */
#ifndef HWS_PROC_TARGET_FAMILY_H
#define HWS_PROC_TARGET_FAMILY_H

#include "proc/processes.h"

enum { HWS_MAX_PROCESSES = 4096 };

typedef struct hws_process {
    int pid;
    bool is_root;
    bool is_old; /* It ran for long before it joined, and that time is not counted. */
    int64_t counted_from_ns;
    uint32_t joined_at;    /* The number of the census that found it. */
    hws_process_stat stat; /* With `cpu_ns` exact where the kernel tells it. */

    int stat_fd; /* The rest is the family's own. This is -1 when descriptors are scarce. */
    int64_t reaped_before_ns;
    int64_t owed_ns; /* The time of children that have gone, which `reaped_ns` should take over. */
} hws_process;

/* The family at one moment. */
typedef struct hws_census {
    hws_process *processes; /* Parents before their children. Zombies are among them. */
    size_t count;
    uint32_t number;
    /* Grows when a process joins that was not born to a member, and so has inherited no counters. */
    uint32_t arrivals;
    /* Of members past and present. It dips when a child's exact time becomes its parent's whole ticks. */
    int64_t cpu_ns;
    int64_t system_ns; /* The kernel's part of that, in ticks. */
    /* The threads of all the members that went between two readings and left no account of that time. */
    int64_t unseen_exits;
    bool is_partial; /* There have been more than HWS_MAX_PROCESSES at once, or too little memory. */
} hws_census;

/* Start from {os, inherits, command}. */
typedef struct hws_family {
    const hws_os *os;
    bool inherits;
    int command;           /* A launched command's id, which its orphans have in their environment. Or 0. */
    int64_t old_before_ns; /* A process that joins from now on is old if it started before this. */
    hws_census census;
    int64_t settled_ns; /* What the members' own totals lack, or have too much. */
    int64_t settled_system_ns;
    hws_id_list above_command; /* Its ancestors, once they are needed. */
    uint32_t ordered_arrivals;
} hws_family;

/* NULL if it is no member. */
hws_process *hws_census_find(const hws_census *census, int pid);
/* Every thread of every member that has not exited. */
hws_id_list hws_census_threads(const hws_os *os, const hws_census *census);

/* Adds a process, unless it is a member, and gives it. NULL if there is no room. */
hws_process *hws_family_add(hws_family *family, const hws_candidate *process);
/* Adds those of the candidates that descend from a member. */
void hws_family_adopt(hws_family *family, const hws_candidate_list *candidates);
/* Reads every member afresh, and drops those that have gone. */
void hws_family_read(hws_family *family);
void hws_family_close(hws_family *family);

#endif
