/* Where each of a GPU's gauges comes from on this machine, and how the catalog describes it. */
#ifndef HWS_GPU_ROUTES_H
#define HWS_GPU_ROUTES_H

#include "gpu/gauges.h"

typedef enum hws_gpu_route {
    HWS_ROUTE_NONE = 0,
    HWS_ROUTE_FILE,
    HWS_ROUTE_FDINFO,
    HWS_ROUTE_COUNTERS, /* Active cycles over the clock that a file gives. */
    HWS_ROUTE_ESTIMATE  /* From the counters and the driver's own cycle counts. */
} hws_gpu_route;

const char *hws_gpu_gauge_name(hws_gpu_gauge gauge);

void hws_gpu_choose_routes(const hws_os *os, const hws_gpu *gpu, const hws_gpu_files *files,
                           hws_gpu_route routes[HWS_GPU_GAUGES]);
void hws_gpu_explain_no_route(const hws_gpu *gpu, hws_gpu_gauge gauge, hws_error *why);

bool hws_gpu_gauge_is_wanted(const hws_query *query, hws_gpu_gauge gauge);
void hws_gpu_offer_gauge(const hws_query *query, const hws_gpu *gpu, hws_gpu_gauge gauge,
                         hws_gpu_route route);

#endif
