#include "inject/presents.h"

#include "inject/now.h"

enum { PLACES = 64 };

/* The threads that are within a present, each in the first free place from its id on. */
static int32_t presenting[PLACES];

present present_begin(void)
{
    present self = {channel_for(HWS_SHIM_PRESENTS)};
    if (self.channel == NULL)
        return self;
    self.thread = own_thread();
    for (size_t at = 0; at < PLACES; at++)
        if (__atomic_load_n(&presenting[at], __ATOMIC_RELAXED) == self.thread)
            return (present){0};
    for (uint32_t at = 0; at < PLACES && self.presenting == NULL; at++) {
        int32_t *place = &presenting[((uint32_t)self.thread + at) % PLACES];
        int32_t nobody = 0;
        self.presenting = HWS_SWAP_IF(*place, nobody, self.thread) ? place : NULL;
    }
    self.time_ns = boottime_ns();
    return self;
}

/* A fork has new threads too, so the process is asked for only when the thread is another. */
static int32_t process_of(int32_t thread)
{
    static uint64_t last;
    uint64_t known = __atomic_load_n(&last, __ATOMIC_RELAXED);
    if ((int32_t)known != thread) {
        known = (uint64_t)SYSTEM_CALL(SYS_getpid) << 32 | (uint32_t)thread;
        __atomic_store_n(&last, known, __ATOMIC_RELAXED);
    }
    return (int32_t)(known >> 32);
}

void present_end(const present *self, uint64_t surface, bool succeeded)
{
    if (self->presenting != NULL)
        HWS_STORE(*self->presenting, 0);
    if (self->channel == NULL || !succeeded)
        return;
    hws_message message;
    message.kind = HWS_MESSAGE_PRESENT;
    message.thread = self->thread;
    message.depth = 0;
    message.start_ns = message.end_ns = self->time_ns;
    hws_surface shown = {surface, process_of(self->thread)};
    __builtin_memcpy(message.name, &shown, sizeof shown);
    hws_channel_send(self->channel, &message, offsetof(hws_message, name) + sizeof shown);
}
