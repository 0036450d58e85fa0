/* Each Android app is a user of its own, whom the shell may not sample. */
#ifndef HWS_CORE_APP_USER_H
#define HWS_CORE_APP_USER_H

#include "core/source.h"

/* Whether the target can be sampled only through Android's tools, so that one source stands in for another.
 */
bool hws_target_is_closed_app(const hws_request *request);

#endif
