/* A meter reads a changing set of sites into one table. The polling thread opens and closes sites while the
 * sampling thread reads them, with no lock: a post's state says whose it is, and posts are reused, not freed.
 */
#ifndef HWS_CPU_METER_H
#define HWS_CPU_METER_H

#include "cpu/table.h"

typedef enum hws_post_state {
    HWS_POST_VACANT,  /* The polling thread's. */
    HWS_POST_OPENED,  /* The same. */
    HWS_POST_LIVE,    /* The reader's. */
    HWS_POST_LEAVING, /* The reader's, for one last reading. */
    HWS_POST_LEFT     /* The polling thread's, to close. */
} hws_post_state;

typedef struct hws_post {
    hws_site site;
    hws_post_state state; /* Atomic. */
    bool is_spent;        /* The reader's: it has had its last reading. */
    struct hws_post *next;
    struct hws_post *next_vacant;
} hws_post;

typedef struct hws_meter {
    hws_table table;
    const hws_os *os;
    hws_post *posts; /* Atomic. */
    hws_post *vacant;
    int64_t ticked_until_ns;
} hws_meter;

/* A meter that is all zero may be freed too. */
hws_status hws_meter_init(hws_meter *meter, const hws_plan *plan, const hws_layout *layout, hws_error *error);
void hws_meter_free(hws_meter *meter);

/* Opens a site, which is not read until it is enabled. With a CPU of -1 and a layout that is on each CPU, it
 * opens one on each. Gives a negative errno. */
int hws_meter_open(hws_meter *meter, hws_place place);
/* These two concern the sites opened since the last call of either. */
void hws_meter_enable(hws_meter *meter);
void hws_meter_discard(hws_meter *meter);
/* Lets go of every site after its next reading. */
void hws_meter_release(hws_meter *meter);
/* Closes the sites that have had their last reading, and returns how many others there are. */
size_t hws_meter_sweep(hws_meter *meter);

hws_post_state hws_post_state_of(const hws_post *post);
void hws_post_enable(const hws_meter *meter, hws_post *post);

/* For the reader: adds what is new at one site to the row. False if it has nothing to read. */
bool hws_meter_read(hws_meter *meter, hws_post *post, bool is_last);
/* For the reader: hands back the spent sites. Until then their stream is not ended, so end the row first. */
void hws_meter_hand_back(hws_meter *meter);
/* Reads every site and ends the row. */
void hws_meter_tick(hws_meter *meter, const hws_interval *interval);

#endif
