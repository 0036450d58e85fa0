#include "check/bundle/tape.h"

#include "hwscope/catalog.h"
#include "support/array.h"

void tape_free(tape *self)
{
    for (size_t at = 0; at < self->track_count; at++) {
        tape_track *track = self->tracks[at];
        for (size_t answer = 0; answer < track->count; answer++)
            free(track->answers[answer].bytes);
        free(track->answers);
        free(track->call);
        free(track);
    }
    for (size_t at = 0; at < self->step_count; at++)
        free(self->steps[at]);
    free(self->tracks);
    free(self->steps);
}

void tape_add_step(tape *self, const char *name)
{
    char *copy = ARRAY_GROW(self->steps, self->step_count) ? strdup(name) : NULL;
    self->failed |= copy == NULL;
    if (copy != NULL) {
        self->step = (int64_t)self->step_count;
        self->steps[self->step_count++] = copy;
    }
}

bool tape_seek(tape *self, const char *name)
{
    for (size_t at = 0; at < self->step_count; at++)
        if (strcmp(self->steps[at], name) == 0) {
            self->step = (int64_t)at;
            return true;
        }
    return false;
}

static tape_track *track_of(tape *self, const char *call)
{
    tape_track **first = &self->by_hash[hws_counter_id(call) % (sizeof self->by_hash / sizeof(tape_track *))];
    for (tape_track *track = *first; track != NULL; track = track->same_hash)
        if (strcmp(track->call, call) == 0)
            return track;
    tape_track *track = calloc(1, sizeof *track);
    if (track == NULL || !array_grow(&self->tracks, self->track_count, sizeof(tape_track *)) ||
        (track->call = strdup(call)) == NULL) {
        free(track);
        self->failed = true;
        return NULL;
    }
    track->same_hash = *first;
    return *first = self->tracks[self->track_count++] = track;
}

tape_place tape_advance(tape *self, const char *call)
{
    tape_track *track = track_of(self, call);
    if (track == NULL)
        return (tape_place){self->step, 0};
    if (track->next.step != self->step)
        track->next = (tape_place){self->step, 0};
    return (tape_place){self->step, track->next.nth++};
}

void tape_put(tape *self, const char *call, tape_place place, int64_t result, const void *bytes, size_t size)
{
    tape_track *track = track_of(self, call);
    if (track == NULL)
        return;
    const tape_answer *last = track->count > 0 ? &track->answers[track->count - 1] : NULL;
    if (last != NULL && last->result == result && last->size == size &&
        (size == 0 || memcmp(last->bytes, bytes, size) == 0))
        return;
    char *copy = ARRAY_GROW(track->answers, track->count) ? calloc(1, size + 1) : NULL;
    self->failed |= copy == NULL;
    if (copy != NULL && size > 0)
        memcpy(copy, bytes, size);
    if (copy != NULL)
        track->answers[track->count++] = (tape_answer){place, result, copy, size};
}

const tape_answer *tape_get(tape *self, const char *call, tape_place place)
{
    const tape_track *track = track_of(self, call);
    if (track == NULL || track->count == 0)
        return NULL;
    const tape_answer *answer = &track->answers[track->count - 1];
    while (answer > track->answers && (answer->place.step > place.step ||
                                       (answer->place.step == place.step && answer->place.nth > place.nth)))
        answer--;
    return answer;
}
