/* A session's summary on a terminal, as `show` and `record` print it. */
#ifndef CLI_SUMMARY_TABLE_H
#define CLI_SUMMARY_TABLE_H

#include <stdio.h>

#include "cli/command.h"

/* Answers with the summary, and without --json with the diagnosis too. */
int cli_answer_summary(invocation *call, const session_query *query, problem *why);

/* A list of {message, hint}. */
void print_messages(const cJSON *messages, FILE *file);
/* `hint` may be NULL or empty. */
void print_message(const char *message, const char *hint, FILE *file);

/* "850 ms", "12.3 s" or "1:02:03". */
const char *duration_text(double ms, char buffer[32]);

#endif
