#ifndef MEASURE_SETTLE_H
#define MEASURE_SETTLE_H

#include "storage/store.h"

/* Stores the totals of the sessions that have ended and lack them. A failure leaves that for the next time.
 */
void sessions_settle(store *sessions);

#endif
