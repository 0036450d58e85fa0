#include "check/subject.h"

#include <stdarg.h>
#include <stdio.h>

#include "check/bundle/calls.h"

bool subject_step(check_subject *subject, const char *format, ...)
{
    char name[2 * HWS_NAME_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    if (subject->is_live)
        tape_add_step(subject->answers, name);
    return subject->is_live || tape_seek(subject->answers, name);
}

int64_t subject_observe(check_subject *subject, const char *name, int64_t live)
{
    call_name call = name_call("observe %s", name);
    tape_place place = tape_advance(subject->answers, call.text);
    if (subject->is_live) {
        tape_put(subject->answers, call.text, place, live, NULL, 0);
        return live;
    }
    const tape_answer *answer = tape_get(subject->answers, call.text, place);
    return answer != NULL && answer->result > 0 ? answer->result : 0;
}

void subject_wait(const check_subject *subject, int64_t ns)
{
    subject->os->poll(subject->os, NULL, 0, ns);
}
