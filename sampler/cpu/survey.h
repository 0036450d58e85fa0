/* A survey reads a changing set of sites into one table. The polling thread opens and closes sites while the
 * sampling thread reads them, with no lock: a post's state says whose it is, and posts are reused, not freed.
 */
#ifndef HWS_CPU_SURVEY_H
#define HWS_CPU_SURVEY_H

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

typedef struct hws_survey {
    hws_table table;
    const hws_os *os;
    hws_post *posts; /* Atomic. */
    hws_post *vacant;
    int64_t ticked_until_ns;
} hws_survey;

/* A survey that is all zero may be freed too. */
hws_status hws_survey_init(hws_survey *survey, const hws_plan *plan, const hws_layout *layout,
                           hws_error *error);
void hws_survey_free(hws_survey *survey);

/* Opens a site, which is not read until it is enabled. With a CPU of -1 and a layout that is on each CPU, it
 * opens one on each. Gives a negative errno. */
int hws_survey_open(hws_survey *survey, hws_place place);
/* These two concern the sites opened since the last call of either. */
void hws_survey_enable(hws_survey *survey);
void hws_survey_discard(hws_survey *survey);
/* Stops every site that is being read, and lets go of it after its next reading. */
void hws_survey_release(hws_survey *survey);
/* Closes the sites that have had their last reading, and returns how many others there are. */
size_t hws_survey_sweep(hws_survey *survey);

hws_post_state hws_post_state_of(const hws_post *post);
void hws_post_enable(const hws_survey *survey, hws_post *post);

/* For the reader: adds what is new at one site to the row. False if it has nothing to read. */
bool hws_survey_read(hws_survey *survey, hws_post *post, bool is_last);
/* For the reader: hands back the spent sites. Until then their stream is not ended, so end the row first. */
void hws_survey_hand_back(hws_survey *survey);
/* Reads every site and ends the row. */
void hws_survey_tick(hws_survey *survey, const hws_interval *interval);

#endif
