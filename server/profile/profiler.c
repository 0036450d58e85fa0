#include "profile/profiler.h"

#include <stdlib.h>
#include <string.h>

#include "profile/places.h"
#include "profile/symbols/build_ids.h"

static const unwind_engine *const engines[] = {UNWIND_ENGINES NULL};
enum { ENGINE_SLOTS = sizeof engines / sizeof(const unwind_engine *) };

struct profiler {
    hws_unwinder unwinder;
    void *spaces[ENGINE_SLOTS];
    places places;
    build_ids build_ids;
};

/* Innermost first, until it is turned. One place is kept for the root. */
typedef struct {
    uint32_t numbers[MAX_STACK_DEPTH];
    size_t count;
} frames;

static bool add_frame(frames *stack, uint32_t number)
{
    if (stack->count == MAX_STACK_DEPTH - 1)
        return false;
    stack->numbers[stack->count++] = number;
    return true;
}

static void add_kernel_frames(profiler *self, const hws_stack_sample *sample, frames *stack)
{
    for (size_t at = 0; at < sample->kernel_count; at++) {
        const remembered_place *place =
            find_kernel_place(&self->places, sample->kernel_addresses[at] - (at > 0));
        /* Every wait ends in the scheduler, which says nothing of what it is for. */
        bool is_last_of_wait = sample->kind == HWS_STACK_WAIT && stack->count == 0 && place->is_scheduler;
        if (!is_last_of_wait && (at == 0 || self->places.kernel != NULL))
            add_frame(stack, place->function);
    }
}

/* These two give whether they reached the root. */
static bool add_unwound_frames(profiler *self, const hws_stack_sample *sample, size_t engine, frames *stack)
{
    if (self->spaces[engine] == NULL && (self->spaces[engine] = engines[engine]->open()) == NULL)
        return false;
    stack_walk walk;
    user_place place;
    walk_begin(&walk, engines[engine], self->spaces[engine], sample);
    bool has_met_root = false;
    step_result result = STEPPED;
    while (result == STEPPED && find_user_place(&self->places, sample, &walk, walk_address(&walk), &place) &&
           add_frame(stack, place.function)) {
        has_met_root |= place.begins_threads;
        result = walk_step(&walk, &place.code);
    }
    /* Within exec the registers are still the old program's, and the kernel's frames are all there is. */
    const address_space *space = space_of(&self->places.spaces, sample->pid);
    return result == STEP_AT_ROOT || has_met_root ||
           (space != NULL && space->is_starting && sample->kernel_count > 0);
}

static bool add_user_frames(profiler *self, const hws_stack_sample *sample, frames *stack)
{
    for (size_t engine = 0; engines[engine] != NULL; engine++)
        if (engines[engine]->machine == sample->machine)
            return add_unwound_frames(self, sample, engine, stack);
    user_place place = {0};
    for (size_t at = 0; at < sample->user_count; at++)
        if (!find_user_place(&self->places, sample, NULL, sample->user_addresses[at] - (at > 0), &place) ||
            !add_frame(stack, place.function))
            return false;
    /* A thread of the kernel's has no more. */
    return place.begins_threads ||
           (sample->user_count == 0 && sample->machine == HWS_NO_MACHINE && stack->count > 0);
}

static void add_named_frames(profiler *self, const hws_stack_sample *sample, frames *stack)
{
    for (size_t at = sample->frame_count; at-- > 0;) {
        const hws_named_frame *frame = &sample->frames[at];
        const char *slash = strrchr(frame->module, '/');
        stack_function function = {(function_role)frame->role,
                                   frame->name,
                                   slash != NULL ? slash + 1 : frame->module,
                                   build_id_for(&self->build_ids, frame),
                                   frame->address,
                                   frame->name[0] != '\0'};
        if (!add_frame(stack, function_number(&self->places.functions, &function))) {
            stack->numbers[stack->count++] =
                pseudo_function_number(&self->places.functions, FUNCTION_CUT_SHORT, "[cut short]");
            return;
        }
    }
}

static void find_frames(profiler *self, const hws_stack_sample *sample, frames *stack)
{
    static const char *const gaps[] = {[HWS_STACK_LOST] = "[lost]",
                                       [HWS_STACK_IN_KERNEL] = "[kernel, not sampled]",
                                       [HWS_STACK_UNSAMPLED] = "[between samples]",
                                       [HWS_STACK_BRIEF] = "[brief waits]"};
    function_numbers *functions = &self->places.functions;
    if (sample->gap == HWS_STACK_IN_FAULTS)
        add_frame(stack, pseudo_function_number(functions, FUNCTION_KERNEL, "[page faults, estimated]"));
    if (sample->gap != HWS_STACK_TAKEN && sample->gap != HWS_STACK_IN_FAULTS) {
        add_frame(stack, pseudo_function_number(
                             functions, sample->gap == HWS_STACK_LOST ? FUNCTION_LOST : FUNCTION_UNSAMPLED,
                             gaps[sample->gap]));
    } else if (sample->frame_count > 0) {
        add_named_frames(self, sample, stack);
    } else {
        add_kernel_frames(self, sample, stack);
        if (!add_user_frames(self, sample, stack))
            stack->numbers[stack->count++] =
                pseudo_function_number(functions, FUNCTION_CUT_SHORT, "[cut short]");
    }
}

static void take_sample(void *arg, const hws_stack_sample *sample, const hws_record_outlet *outlet)
{
    profiler *self = arg;
    self->places.functions.outlet = outlet;
    self->places.functions.time_ns = sample->end_ns;
    frames stack;
    stack.count = 0;
    find_frames(self, sample, &stack);
    for (size_t low = 0, high = stack.count; low + 1 < high; low++, high--) {
        uint32_t inner = stack.numbers[low];
        stack.numbers[low] = stack.numbers[high - 1];
        stack.numbers[high - 1] = inner;
    }
    encoded_stack encoded;
    stack_encode(stack.numbers, stack.count, &encoded);
    hws_value values[STACK_FIELDS] = {[STACK_FRAMES] = {(int64_t)encoded.size, encoded.bytes},
                                      [STACK_THREAD] = {sample->tid},
                                      [STACK_PROCESS] = {sample->pid},
                                      [STACK_KIND] = {sample->kind},
                                      [STACK_WEIGHT] = {sample->weight}};
    outlet->add(outlet->self, &stack_records, sample->start_ns, sample->end_ns, values);
}

static void take_change(void *arg, const hws_process_change *change)
{
    spaces_apply(&((profiler *)arg)->places.spaces, change);
}

profiler *profiler_new(void)
{
    profiler *self = calloc(1, sizeof *self);
    if (self != NULL) {
        self->unwinder = (hws_unwinder){self, take_change, take_sample};
        places_open(&self->places);
    }
    return self;
}

const hws_unwinder *profiler_unwinder(profiler *self)
{
    return self != NULL ? &self->unwinder : NULL;
}

void profiler_free(profiler *self)
{
    if (self == NULL)
        return;
    for (size_t engine = 0; engines[engine] != NULL; engine++)
        if (self->spaces[engine] != NULL)
            engines[engine]->close(self->spaces[engine]);
    build_ids_free(&self->build_ids);
    places_close(&self->places);
    free(self);
}
