#include "sched/wake_ups.h"

#include <stdio.h>
#include <string.h>

#include "core/lines.h"
#include "os/files.h"

#define FIRST_PID_NAMESPACE "pid:[4026531836]"

enum { FLAGS_AT = 2, IN_HARD_INTERRUPT = 0x08, IN_SOFT_INTERRUPT = 0x10, IN_NMI = 0x40 };

static bool read_format(const hws_os *os, const char *tracefs, hws_waking_format *out)
{
    char text[2048];
    hws_read_text(os, text, sizeof text, "%s/events/sched/sched_waking/format", tracefs);
    const char *id = hws_find_value(text, "ID");
    const char *field = strstr(text, " pid;");
    const char *offset = field != NULL ? hws_after_word(field, "offset:") : NULL;
    int64_t numbers[2];
    if (!hws_take_number(&id, &numbers[0]) || !hws_take_number(&offset, &numbers[1]) ||
        numbers[1] > HWS_WAKING_MOST_BYTES - (int64_t)sizeof(int32_t))
        return false;
    *out = (hws_waking_format){(uint64_t)numbers[0], (unsigned)numbers[1]};
    return true;
}

bool hws_find_waking(const hws_os *os, hws_waking_format *out)
{
    char text[64];
    if (os->read_link(os, "/proc/self/ns/pid", text, sizeof text) > 0 &&
        strcmp(text, FIRST_PID_NAMESPACE) != 0)
        return false;
    if (read_format(os, "/sys/kernel/tracing", out) || read_format(os, "/sys/kernel/debug/tracing", out))
        return true;
    int fd = os->open_tracefs(os);
    snprintf(text, sizeof text, "/proc/self/fd/%d", fd);
    bool found = fd >= 0 && read_format(os, text, out);
    hws_close_file(os, &fd);
    return found;
}

int hws_woken_thread(const hws_waking_format *format, const unsigned char *data, bool *is_in_interrupt)
{
    int32_t tid;
    memcpy(&tid, data + format->thread_at, sizeof tid);
    *is_in_interrupt = (data[FLAGS_AT] & (IN_HARD_INTERRUPT | IN_SOFT_INTERRUPT | IN_NMI)) != 0;
    return tid;
}
