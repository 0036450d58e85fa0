/* A simulated Mali kernel driver that plays a game. Only in a library built with HWSCOPE_SIM. */
#ifndef HWSCOPE_SIM_H
#define HWSCOPE_SIM_H

#include "hwscope/os.h"

typedef struct hws_sim hws_sim;

/* `product` is a key or a marketing name, such as "G720" or "Mali-G52". `inner` serves every call that is not
 * about the GPU, and must outlive the simulator. */
HWS_API hws_status hws_sim_open(const hws_os *inner, const char *product, hws_sim **out, hws_error *error);
/* For hws_context_options. Any number of contexts, samplers and threads may share it. */
HWS_API const hws_os *hws_sim_os(const hws_sim *sim);
HWS_API void hws_sim_close(hws_sim *sim); /* Accepts NULL. */

#endif
