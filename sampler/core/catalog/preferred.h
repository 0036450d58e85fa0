/* For a source that stands in for another, and offers what that one would. */
#ifndef HWS_CORE_CATALOG_PREFERRED_H
#define HWS_CORE_CATALOG_PREFERRED_H

#include "core/source.h"

/* Puts the query to the sources that would serve a counter before `asker` does. */
void hws_ask_preferred_sources(const hws_query *query, const hws_source *asker);

#endif
