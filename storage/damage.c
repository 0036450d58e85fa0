/* The damaged chunks that a view has met. */
#include "view_parts.h"

store_damage store_view_damage(const store_view *self)
{
    return self->damage;
}

static void note(store_view *self, int64_t id, store_lost_time *lost, int64_t from_ns, int64_t to_ns)
{
    if (to_ns > 0 && (lost->to_ns == 0 || from_ns < lost->from_ns))
        lost->from_ns = from_ns;
    if (to_ns > lost->to_ns)
        lost->to_ns = to_ns;
    for (size_t at = 0; at < self->damage.chunks; at++)
        if (self->damaged_ids[at] == id)
            return;
    if (self->damage.chunks < DAMAGE_REMEMBERED)
        self->damaged_ids[self->damage.chunks++] = id;
}

void view_note_damage(store_view *self, int64_t id, int64_t from_ns, int64_t to_ns)
{
    note(self, id, &self->damage.samples, from_ns, to_ns);
}

void view_note_record_damage(store_view *self, int64_t id, int64_t from_ns, int64_t to_ns)
{
    note(self, id ^ INT64_MIN, &self->damage.records, from_ns, to_ns);
}
