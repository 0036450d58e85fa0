/* The parts of a session's summary. */
#ifndef QUERY_SUMMARY_PARTS_H
#define QUERY_SUMMARY_PARTS_H

#include "query/meter.h"
#include "query/summary/spread.h"
#include "session/parts.h"
#include "support/series_json.h"

#endif
