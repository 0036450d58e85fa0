/* Which of one run's series a comparison needs. */
#ifndef COMPARE_SERIES_CHOICE_H
#define COMPARE_SERIES_CHOICE_H

#include "compare/statistic.h"

typedef struct chosen_statistic {
    statistic asked;
    int32_t series;    /* HWS_NONE for spans. */
    bool is_of_length; /* It is of wall.time, of which a run has just one value. */
    char name[2 * HWS_NAME_SIZE];
} chosen_statistic;

/* Start from {all, session, is_last_run}, and free `series.indexes` and `statistics`. */
typedef struct series_choice {
    struct comparison *all;
    reader *session;
    bool is_last_run;
    series_list series;
    size_t shown_count; /* The first so many are shown; the rest serve the warnings. */
    int32_t frames;     /* The series that counts them, or HWS_NONE. */
    chosen_statistic *statistics;
    size_t statistic_count;
} series_choice;

/* Also finds the rules' series. `seen` has a flag for each item of the query's list, kept from run to run. */
bool choose_series(series_choice *self, bool *seen, problem *why);

#endif
