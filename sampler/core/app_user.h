/* Each Android app is a user of its own, whom the shell may not sample. */
#ifndef HWS_CORE_APP_USER_H
#define HWS_CORE_APP_USER_H

#include "core/source.h"

/* Whether this process has an app's user, as the relay does. It then sees only that app's processes. */
bool hws_is_app_user(const hws_os *os);
/* Whether the target can be sampled only through Android's tools, so that one source stands in for another.
 */
bool hws_target_is_closed_app(const hws_request *request);

#endif
