#include "core/facts.h"

#include <stdarg.h>
#include <stdio.h>

static void emit(hws_facts *facts, hws_fact fact, const char *format, va_list arguments)
{
    char path[256];
    vsnprintf(path, sizeof path, format, arguments);
    fact.path = path;
    facts->visit(facts->arg, &fact);
}

#define EMIT(facts, path, ...)                                                                               \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, path);                                                                           \
        emit(facts, (hws_fact){__VA_ARGS__}, path, arguments);                                               \
        va_end(arguments);                                                                                   \
    } while (0)

void hws_fact_text(hws_facts *facts, const char *text, const char *path, ...)
{
    EMIT(facts, path, .type = text != NULL && *text != '\0' ? HWS_FACT_TEXT : HWS_FACT_NULL, .text = text);
}

void hws_fact_integer(hws_facts *facts, int64_t integer, const char *path, ...)
{
    EMIT(facts, path, .type = HWS_FACT_INTEGER, .integer = integer);
}

void hws_fact_flag(hws_facts *facts, bool flag, const char *path, ...)
{
    EMIT(facts, path, .type = HWS_FACT_FLAG, .integer = flag);
}

void hws_fact_list(hws_facts *facts, const char *path, ...)
{
    EMIT(facts, path, .type = HWS_FACT_LIST);
}

void hws_fact_source(hws_facts *facts, const char *name, bool available, const char *reason,
                     const char *remedy)
{
    unsigned row = facts->source_count++;
    hws_fact_text(facts, name, "sources/%u/name", row);
    hws_fact_flag(facts, available, "sources/%u/available", row);
    hws_fact_text(facts, reason, "sources/%u/reason", row);
    hws_fact_text(facts, remedy, "sources/%u/remedy", row);
}
