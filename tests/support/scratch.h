/* A temporary folder that goes when the test's process exits. */
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

/* A new, empty folder at each call. */
const char *scratch_folder(void);

/* Writes FOLDER/PATH, making the folders on the way. */
void scratch_write(const char *folder, const char *path, const char *text);

#endif
