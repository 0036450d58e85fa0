/* Which counters are drawn together, under what title and in what order. This is not stored, so that an old
 * session is laid out as a new one is. */
#ifndef SUPPORT_CHARTS_H
#define SUPPORT_CHARTS_H

typedef struct chart_place {
    const char *subject; /* The heading that it comes under. */
    const char *title;   /* Of the chart that it shares with others of its unit. NULL: it has its own. */
    int rank;            /* Lower comes first. */
    const char *cap_of;  /* The counter whose upper limit it is, or NULL. */
    const char *budget;  /* What a target frame rate means for it: "frame_rate", "frame_time" or NULL. */
} chart_place;

/* `counter` is a full name with no part. */
chart_place chart_place_of(const char *counter);

#endif
