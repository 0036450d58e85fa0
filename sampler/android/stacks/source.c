/* Takes an app's call stacks by the best method that the app allows. */
#include "android/cpu/method.h"
#include "android/cpu/run_as.h"
#include "android/delegate.h"
#include "android/stacks/chunks.h"
#include "core/app_user.h"

static void list(const hws_query *query)
{
}

static hws_status open_stacks(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                              hws_error *error)
{
    if (request->unwinder == NULL || !hws_target_is_closed_app(request))
        return HWS_OK;
    pace->is_required = !request->explain;
    hws_cpu_method method = hws_find_app_method(request->context, &request->target, true);
    if (method == HWS_BY_PROC) {
        hws_set_error(error, HWS_ERR_DENIED, 0,
                      "no call stacks: the target is not an app that is debuggable or profileable");
        hws_set_remedy(error, "%s", hws_cpu_method_texts[HWS_BY_PROC].more);
        if (request->explain)
            hws_add_note(output, error->cause, error->remedy);
        return request->explain ? HWS_OK : HWS_ERR_DENIED;
    }
    return hws_delegate_open(method == HWS_BY_RUN_AS ? &hws_run_as_stacks : &hws_simpleperf_stacks, request,
                             output, pace, self, error);
}

const hws_source hws_android_stacks_source = {
    .name = "app-stacks",
    .always_open = true,
    .list = list,
    .open = open_stacks,
    .start = hws_delegate_start,
    .poll = hws_delegate_poll,
    .close = hws_delegate_close,
};
