#include "hwscope/command.h"

#include <stdlib.h>

#include "proc/target/family.h"

struct hws_command_tree {
    hws_os os;
    hws_family family;
};

hws_command_tree *hws_command_tree_open(int pid)
{
    hws_command_tree *tree = malloc(sizeof *tree);
    if (tree == NULL)
        return NULL;
    *tree = (hws_command_tree){hws_os_native(), {.os = &tree->os, .inherits = true, .command = pid}};
    hws_candidate command = {.pid = pid};
    if (hws_read_process(&tree->os, pid, &command.stat))
        hws_family_add(&tree->family, &command);
    return tree;
}

size_t hws_command_tree_visit(hws_command_tree *tree, void (*visit)(void *arg, int pid), void *arg)
{
    hws_candidate_list all = {.os = &tree->os};
    hws_visit_pids(&tree->os, "/proc", hws_add_candidate, &all);
    hws_family_adopt(&tree->family, &all);
    free(all.items);
    hws_family_read(&tree->family);
    size_t living = 0;
    for (size_t at = 0; at < tree->family.census.count; at++) {
        const hws_process *member = &tree->family.census.processes[at];
        living += !member->stat.has_exited;
        if (visit != NULL && !member->stat.has_exited)
            visit(arg, member->pid);
    }
    return living;
}

void hws_command_tree_close(hws_command_tree *tree)
{
    if (tree != NULL)
        hws_family_close(&tree->family);
    free(tree);
}
