/* For a program that launches a command in order to measure it. */
#ifndef HWSCOPE_COMMAND_H
#define HWSCOPE_COMMAND_H

#include <stddef.h>

#include "hwscope/error.h"

/* Set this to the command's process id in its environment. A descendant that loses its parent before it has
 * been seen is known by it. */
#define HWS_COMMAND_VARIABLE "HWSCOPE_COMMAND"

/* A command, which may be a zombie, and its descendants. */
typedef struct hws_command_tree hws_command_tree;

/* NULL if memory runs out. */
HWS_API hws_command_tree *hws_command_tree_open(int pid);
/* Looks afresh, visits each process that has not exited, and returns how many there are. `visit` may be NULL.
 */
HWS_API size_t hws_command_tree_visit(hws_command_tree *tree, void (*visit)(void *arg, int pid), void *arg);
HWS_API void hws_command_tree_close(hws_command_tree *tree); /* Accepts NULL. */

#endif
