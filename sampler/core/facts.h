/* How a source describes the device. Each `path` is a printf format: see hws_fact. */
#ifndef HWS_CORE_FACTS_H
#define HWS_CORE_FACTS_H

#include "core/fail.h"
#include "hwscope/context.h"

typedef struct hws_facts {
    hws_fact_visitor visit;
    void *arg;
    unsigned source_count;
} hws_facts;

/* NULL or empty text is "unknown". */
void hws_fact_text(hws_facts *facts, const char *text, const char *path, ...) HWS_PRINTF(3);
void hws_fact_integer(hws_facts *facts, int64_t integer, const char *path, ...) HWS_PRINTF(3);
void hws_fact_flag(hws_facts *facts, bool flag, const char *path, ...) HWS_PRINTF(3);
void hws_fact_list(hws_facts *facts, const char *path, ...) HWS_PRINTF(2);

/* Adds a row to "sources". An available source may still have a reason and remedy, for what it lacks. */
void hws_fact_source(hws_facts *facts, const char *name, bool available, const char *reason,
                     const char *remedy);

#endif
