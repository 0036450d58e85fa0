/* The options and the answer that `compare` and `versus` share. */
#ifndef CLI_COMPARISON_ANSWER_H
#define CLI_COMPARISON_ANSWER_H

#include "cli/command.h"
#include "compare/compare.h"

typedef enum comparison_layout { AS_TABLE, AS_JSON, AS_MARKDOWN, AS_HTML } comparison_layout;

typedef struct comparison_output {
    comparison_layout as;
    const char *path; /* NULL for standard output. */
} comparison_output;

extern const cli_option comparison_options[];

/* Reads those options. */
bool cli_comparison_request(invocation *call, compare_query *query, comparison_output *out, problem *why);
/* Writes and frees it, and gives its gate's exit code. Accepts NULL. */
int cli_answer_comparison(invocation *call, store *sessions, struct comparison *found, comparison_output out,
                          problem *why);

#endif
