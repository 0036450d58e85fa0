/* `hwscope check`: whether this machine's numbers can be trusted. Free the report's results either way. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "check/report.h"
#include "measure/machine.h"

/* `app` names the one whose frames to check, or is NULL for the foreground's. `bundle` may be NULL. */
bool check_machine(const machine *host, const char *app, text *bundle, check_report *report, problem *why);
/* The same checks on what a bundle holds. */
bool check_bundle(const char *path, check_report *report, problem *why);

#endif
