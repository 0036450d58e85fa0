#include "diagnosis/hot_functions.h"

#include "query/profile/profile.h"

hot_thread hot_thread_of(reader *session, time_range range)
{
    hot_thread hot = {0};
    profile *all = profile_of(session, &(profile_query){&range, 1, PROFILE_CPU});
    /* Samples of another event do not say where the time went. */
    if (all != NULL && all->thread_count > 0 && all->event == NULL) {
        hot.tid = all->threads[0].tid;
        snprintf(hot.name, sizeof hot.name, "%s", all->threads[0].name);
    }
    profile_free(all);
    profile *own =
        hot.tid != 0 ? profile_of(session, &(profile_query){&range, 1, PROFILE_CPU, hot.tid}) : NULL;
    for (size_t at = 0; own != NULL && at < own->function_count && at < MOST_HOT_FUNCTIONS &&
                        own->functions[at].self > own->total / 100;
         at++) {
        hot_function *one = &hot.functions[hot.function_count++];
        snprintf(one->name, sizeof one->name, "%s", own->functions[at].name);
        snprintf(one->module, sizeof one->module, "%s", own->functions[at].module);
        one->percent = 100 * (double)own->functions[at].self / (double)own->total;
    }
    profile_free(own);
    return hot;
}
