#include "cpu/survey.h"

#include <errno.h>
#include <stdlib.h>

hws_post_state hws_post_state_of(const hws_post *post)
{
    return __atomic_load_n(&post->state, __ATOMIC_ACQUIRE);
}

static void set_state(hws_post *post, hws_post_state state)
{
    __atomic_store_n(&post->state, state, __ATOMIC_RELEASE);
}

hws_status hws_survey_init(hws_survey *survey, const hws_plan *plan, const hws_layout *layout,
                           hws_error *error)
{
    *survey = (hws_survey){.os = plan->access.cores.os};
    return hws_table_init(&survey->table, plan, layout, error);
}

void hws_survey_free(hws_survey *survey)
{
    while (survey->posts != NULL) {
        hws_post *post = survey->posts;
        survey->posts = post->next;
        hws_site_close(survey->os, &post->site);
        free(post);
    }
    hws_table_free(&survey->table);
}

static int open_one(hws_survey *survey, const hws_place *place)
{
    if (survey->vacant == NULL) {
        if ((survey->vacant = calloc(1, sizeof *survey->vacant)) == NULL)
            return -ENOMEM;
        survey->vacant->next = survey->posts;
        __atomic_store_n(&survey->posts, survey->vacant, __ATOMIC_RELEASE);
    }
    hws_post *post = survey->vacant;
    int result = hws_site_open(survey->table.plan, place, &post->site);
    if (result == 0) {
        survey->vacant = post->next_vacant;
        set_state(post, HWS_POST_OPENED);
    }
    return result;
}

int hws_survey_open(hws_survey *survey, hws_place place)
{
    if (place.cpu >= 0 || !survey->table.layout.on_each_cpu)
        return open_one(survey, &place);
    const hws_topology *topology = &survey->table.plan->access.cores.topology;
    int result = 0;
    for (place.cpu = 0; result == 0 && place.cpu < (int)topology->cpu_count; place.cpu++)
        if (topology->cluster_of[place.cpu] >= 0 && (result = open_one(survey, &place)) == -ENODEV)
            result = 0;
    return result;
}

void hws_post_enable(const hws_survey *survey, hws_post *post)
{
    hws_site_enable(survey->os, &post->site);
    set_state(post, HWS_POST_LIVE);
}

void hws_survey_enable(hws_survey *survey)
{
    for (hws_post *post = survey->posts; post != NULL; post = post->next)
        if (hws_post_state_of(post) == HWS_POST_OPENED)
            hws_post_enable(survey, post);
}

static size_t vacate_all(hws_survey *survey, hws_post_state state)
{
    size_t others = 0;
    for (hws_post *post = survey->posts; post != NULL; post = post->next) {
        hws_post_state now = hws_post_state_of(post);
        others += now != state && now != HWS_POST_VACANT;
        if (now != state)
            continue;
        hws_site_close(survey->os, &post->site);
        set_state(post, HWS_POST_VACANT);
        post->next_vacant = survey->vacant;
        survey->vacant = post;
    }
    return others;
}

void hws_survey_discard(hws_survey *survey)
{
    vacate_all(survey, HWS_POST_OPENED);
}

size_t hws_survey_sweep(hws_survey *survey)
{
    return vacate_all(survey, HWS_POST_LEFT);
}

void hws_survey_release(hws_survey *survey)
{
    for (hws_post *post = survey->posts; post != NULL; post = post->next)
        if (hws_post_state_of(post) == HWS_POST_LIVE) {
            hws_site_disable(survey->os, &post->site);
            set_state(post, HWS_POST_LEAVING);
        }
}

bool hws_survey_read(hws_survey *survey, hws_post *post, bool is_last)
{
    hws_post_state state = hws_post_state_of(post);
    if (state != HWS_POST_LIVE && state != HWS_POST_LEAVING)
        return false;
    hws_site *site = &post->site;
    /* What one reading misses the next one has, but the last has to wait. */
    for (int waits = 0; !hws_site_read(survey->os, site); waits++) {
        if (!is_last || waits == 100)
            return false;
        survey->os->poll(survey->os, NULL, 0, 1000000);
    }
    for (unsigned at = 0; at < site->lane_count; at++)
        hws_table_add(&survey->table, site, &site->lanes[at]);
    post->is_spent = state == HWS_POST_LEAVING || site->is_frozen;
    return true;
}

static hws_post *first_post(const hws_survey *survey)
{
    return __atomic_load_n(&survey->posts, __ATOMIC_ACQUIRE);
}

void hws_survey_hand_back(hws_survey *survey)
{
    for (hws_post *post = first_post(survey); post != NULL; post = post->next) {
        if (post->is_spent) {
            post->is_spent = false;
            set_state(post, HWS_POST_LEFT);
        }
    }
}

void hws_survey_tick(hws_survey *survey, const hws_interval *interval)
{
    hws_table *table = &survey->table;
    if (__atomic_load_n(&table->ring, __ATOMIC_ACQUIRE) == NULL || interval->end_ns < table->since_ns)
        return;
    bool has_slept = survey->ticked_until_ns != 0 && interval->start_ns > survey->ticked_until_ns;
    table->since_ns = has_slept ? interval->start_ns : table->since_ns;
    survey->ticked_until_ns = interval->end_ns;

    bool any_live = false;
    bool any_read = false;
    for (hws_post *post = first_post(survey); post != NULL; post = post->next) {
        any_read |= hws_survey_read(survey, post, interval->last);
        any_live |= hws_post_state_of(post) == HWS_POST_LIVE;
    }
    if (any_read)
        hws_table_end_row(table, interval->end_ns);
    else if (!any_live)
        table->since_ns = interval->end_ns;
    hws_survey_hand_back(survey);
}
