/* Reads what `hwscope relay` prints, and repeats its streams here. The relay runs with the app's rights from
 * the app's folder, so nothing it says is trusted. Its lines are:
 *
 *   stream INDEX PERIOD_NS WIDTH LABEL              streams are numbered in order from 0
 *   column STREAM IS_TIME ENABLED RUNNING SCALE NAME    as in hws_column; one for each of a stream's columns
 *   row STREAM START END VALUE...                   "-" is not measured
 *   lost COUNT
 *   modes TEXT                                      the condition cpu_modes
 *   note CAUSE<tab>REMEDY
 *   ready                                           it is open, and starts when it reads a byte
 *   failed CAUSE<tab>REMEDY */
#ifndef HWS_ANDROID_RELAY_READER_H
#define HWS_ANDROID_RELAY_READER_H

#include "core/source.h"

typedef struct hws_relayed_stream {
    char label[64];
    int64_t period_ns;
    uint32_t width;
    uint32_t known; /* How many columns have been told. */
    hws_column *columns;
    hws_ring *ring; /* NULL until all are known, and for a stream that was refused. */
} hws_relayed_stream;

/* Start from {request, output}. */
typedef struct hws_relay_reader {
    const hws_request *request;
    hws_output *output;
    hws_relayed_stream
        *streams; /* Of every relay so far. One that is started anew goes on in the same rings. */
    size_t count;
    size_t first; /* Where this relay's streams begin. */
    size_t column_count;
    int64_t earliest_ns; /* Rows must lie between these. */
    int64_t latest_ns;
    bool is_ready;
    hws_error failure;
} hws_relay_reader;

void hws_relay_read_line(hws_relay_reader *reader, const char *line);
void hws_relay_reader_free(hws_relay_reader *reader);

#endif
