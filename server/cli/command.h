/* A command is one const table and one row in registry.c. Parsing, --help, --json and errors are done for it.
 */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <limits.h>

#include "measure/machine.h"
#include "session/sessions.h"

typedef struct cli_option {
    const char *name;  /* Without the dashes. */
    char letter;       /* 0 for none. */
    const char *value; /* What --help calls its value, such as "FILE". NULL for a switch. */
    const char *help;
} cli_option;

typedef struct invocation invocation;

typedef struct cli_command {
    const char *name;
    const char *usage;   /* What follows the name, such as "ID [OPTIONS]". */
    const char *summary; /* One line. NULL hides the command. */
    const char *details; /* More for --help, or NULL. */
    /* Up to three lists, each ended by a NULL name. --json, --db, --sysroot and --help need no entry. */
    const cli_option *options[3];
    int least_operands;
    int most_operands; /* -1 for any number. */
    bool launches;     /* Takes "-- CMD". */
    /* Gives the exit code. A problem that it sets is printed, and gives the exit code if this returns 0. */
    int (*run)(invocation *call, problem *why);
} cli_command;

struct invocation {
    const cli_command *command;
    bool json;
    char **operands;
    int operand_count;
    char **launched; /* The words after "--", ended by NULL. NULL if there are none. */
    /* Private. */
    struct given_option {
        const cli_option *option;
        const char *value;
    } * given;
    int given_count;
    bool answered;
    store *sessions;
    machine *host;
};

/* The last value given, "" for a switch that is set, or NULL. */
const char *cli_value(const invocation *call, const char *name);
/* For a repeatable option: its value number `index`, or NULL. */
const char *cli_nth_value(const invocation *call, const char *name, int index);
/* These leave *out alone when the option is not given. */
bool cli_integer(const invocation *call, const char *name, int64_t least, int64_t most, int64_t *out,
                 problem *why);
/* A time with its unit: "10ms", "1.5 s", "2min". A bare number is in `bare_unit`, or refused if that is NULL.
 */
bool cli_duration(const invocation *call, const char *name, const char *bare_unit, int64_t *out_ns,
                  problem *why);

/* --from and --to. */
extern const cli_option range_options[];
/* Sets the query's id from the first operand, where a name means its newest session, and its range from those
 * options. */
bool cli_query(invocation *call, session_query *query, problem *why);

/* What --db names, or the default, which is written to `standard`. */
const char *cli_store_path(const invocation *call, char standard[PATH_MAX], problem *why);
/* Opened on first use by --db, --sysroot, --simulate-gpu and --gpu, and closed after the command. */
store *cli_store(invocation *call, bool create, problem *why);
machine *cli_machine(invocation *call, problem *why);
/* The store and the session that an operand names: a number, "latest", or a name that only one has. */
store *cli_session(invocation *call, const char *id_text, int64_t *id, problem *why);

/* Prints the document as JSON with --json, else through `print`, and deletes it. Accepts NULL. Returns 0. */
int cli_answer(invocation *call, cJSON *document, void (*print)(const cJSON *document));

#endif
