#include "core/catalog/preferred.h"

void hws_ask_preferred_sources(const hws_query *query, const hws_source *asker)
{
    for (const hws_source *const *source = hws_sources; *source != asker; source++)
        (*source)->list(query);
}
