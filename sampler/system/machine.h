/* The facts that say which machine this is. */
#ifndef HWS_SYSTEM_MACHINE_H
#define HWS_SYSTEM_MACHINE_H

#include "core/source.h"

void hws_describe_machine(const hws_context *context, hws_facts *facts);

#endif
