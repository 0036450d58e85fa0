/* What a bundle may hold. Other processes are left out, and names and serial numbers are overwritten in
 * place, so that what is left still parses. */
#ifndef CHECK_BUNDLE_PRIVACY_H
#define CHECK_BUNDLE_PRIVACY_H

#include <stdbool.h>
#include <stddef.h>

typedef struct privacy {
    int pids[2];   /* hwscope's own, and that of the app whose frames are checked or 0. */
    char app[256]; /* Its name, which becomes a's so that its layers can still be found. */
} privacy;

bool privacy_allows(const privacy *self, const char *path);
/* Each takes terminated text of that size. */
void privacy_mask_file(const privacy *self, const char *path, char *text, size_t size);
void privacy_mask_output(const privacy *self, const char *command, char *text, size_t size);
void privacy_mask_command(const privacy *self, char *command);
/* The app's name and hardware addresses, in a path or any other text. */
void privacy_mask_names(const privacy *self, char *text, size_t size);

#endif
