#include "cpu/meter.h"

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

hws_status hws_meter_init(hws_meter *meter, const hws_plan *plan, const hws_layout *layout, hws_error *error)
{
    *meter = (hws_meter){.os = plan->access.cores.os};
    return hws_table_init(&meter->table, plan, layout, error);
}

void hws_meter_free(hws_meter *meter)
{
    while (meter->posts != NULL) {
        hws_post *post = meter->posts;
        meter->posts = post->next;
        hws_site_close(meter->os, &post->site);
        free(post);
    }
    hws_table_free(&meter->table);
}

static int open_one(hws_meter *meter, const hws_place *place)
{
    if (meter->vacant == NULL) {
        if ((meter->vacant = calloc(1, sizeof *meter->vacant)) == NULL)
            return -ENOMEM;
        meter->vacant->next = meter->posts;
        __atomic_store_n(&meter->posts, meter->vacant, __ATOMIC_RELEASE);
    }
    hws_post *post = meter->vacant;
    int result = hws_site_open(meter->table.plan, place, &post->site);
    if (result == 0) {
        meter->vacant = post->next_vacant;
        set_state(post, HWS_POST_OPENED);
    }
    return result;
}

int hws_meter_open(hws_meter *meter, hws_place place)
{
    if (place.cpu >= 0 || !meter->table.layout.on_each_cpu)
        return open_one(meter, &place);
    const hws_topology *topology = &meter->table.plan->access.cores.topology;
    int result = 0;
    for (place.cpu = 0; result == 0 && place.cpu < (int)topology->cpu_count; place.cpu++)
        if (topology->cluster_of[place.cpu] >= 0 && (result = open_one(meter, &place)) == -ENODEV)
            result = 0;
    return result;
}

void hws_post_enable(const hws_meter *meter, hws_post *post)
{
    hws_site_enable(meter->os, &post->site);
    set_state(post, HWS_POST_LIVE);
}

void hws_meter_enable(hws_meter *meter)
{
    for (hws_post *post = meter->posts; post != NULL; post = post->next)
        if (hws_post_state_of(post) == HWS_POST_OPENED)
            hws_post_enable(meter, post);
}

static size_t vacate_all(hws_meter *meter, hws_post_state state)
{
    size_t others = 0;
    for (hws_post *post = meter->posts; post != NULL; post = post->next) {
        hws_post_state now = hws_post_state_of(post);
        others += now != state && now != HWS_POST_VACANT;
        if (now != state)
            continue;
        hws_site_close(meter->os, &post->site);
        set_state(post, HWS_POST_VACANT);
        post->next_vacant = meter->vacant;
        meter->vacant = post;
    }
    return others;
}

void hws_meter_discard(hws_meter *meter)
{
    vacate_all(meter, HWS_POST_OPENED);
}

size_t hws_meter_sweep(hws_meter *meter)
{
    return vacate_all(meter, HWS_POST_LEFT);
}

void hws_meter_release(hws_meter *meter)
{
    for (hws_post *post = meter->posts; post != NULL; post = post->next)
        if (hws_post_state_of(post) == HWS_POST_LIVE)
            set_state(post, HWS_POST_LEAVING);
}

bool hws_meter_read(hws_meter *meter, hws_post *post, bool is_last)
{
    hws_post_state state = hws_post_state_of(post);
    if (state != HWS_POST_LIVE && state != HWS_POST_LEAVING)
        return false;
    hws_site *site = &post->site;
    /* What one reading misses the next one has, but the last has to wait. */
    for (int waits = 0; !hws_site_read(meter->os, site); waits++) {
        if (!is_last || waits == 100)
            return false;
        meter->os->poll(meter->os, NULL, 0, 1000000);
    }
    for (unsigned at = 0; at < site->lane_count; at++)
        hws_table_add(&meter->table, site, &site->lanes[at]);
    post->is_spent = state == HWS_POST_LEAVING || site->is_frozen;
    return true;
}

static hws_post *first_post(const hws_meter *meter)
{
    return __atomic_load_n(&meter->posts, __ATOMIC_ACQUIRE);
}

void hws_meter_hand_back(hws_meter *meter)
{
    for (hws_post *post = first_post(meter); post != NULL; post = post->next) {
        if (post->is_spent) {
            post->is_spent = false;
            set_state(post, HWS_POST_LEFT);
        }
    }
}

void hws_meter_tick(hws_meter *meter, const hws_interval *interval)
{
    hws_table *table = &meter->table;
    if (__atomic_load_n(&table->ring, __ATOMIC_ACQUIRE) == NULL || interval->end_ns < table->since_ns)
        return;
    bool has_slept = meter->ticked_until_ns != 0 && interval->start_ns > meter->ticked_until_ns;
    table->since_ns = has_slept ? interval->start_ns : table->since_ns;
    meter->ticked_until_ns = interval->end_ns;

    bool any_live = false;
    bool any_read = false;
    for (hws_post *post = first_post(meter); post != NULL; post = post->next) {
        any_read |= hws_meter_read(meter, post, interval->last);
        any_live |= hws_post_state_of(post) == HWS_POST_LIVE;
    }
    if (any_read)
        hws_table_end_row(table, interval->end_ns);
    else if (!any_live)
        table->since_ns = interval->end_ns;
    hws_meter_hand_back(meter);
}
