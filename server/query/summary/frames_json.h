/* A summary's `frames`. */
#ifndef QUERY_SUMMARY_FRAMES_JSON_H
#define QUERY_SUMMARY_FRAMES_JSON_H

#include "query/summary/frames.h"

/* Null for NULL. */
cJSON *frames_json(const frame_statistics *frames);

#endif
