/* Prometheus' text format. docs/prometheus.md says how series become metrics. */
#ifndef HTTP_METRICS_H
#define HTTP_METRICS_H

#include "support/json.h"

#define METRICS_MEDIA_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* `device` is from machine_device(), and `totals` from hub_totals(). */
void metrics_write(text *out, const cJSON *device, const cJSON *totals);

#endif
