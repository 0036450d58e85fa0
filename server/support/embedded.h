/* The files built into the program by deploy/cmake/EmbedWeb.cmake. */
#ifndef SUPPORT_EMBEDDED_H
#define SUPPORT_EMBEDDED_H

#include <stddef.h>

typedef struct embedded_file {
    const char *name;  /* For a page, its URL's path: "/index.html", "/vendor/chart.js". */
    const char *bytes; /* Terminated. */
    size_t size;
    const char *gzipped;
    size_t gzipped_size;
    const char *digest;
} embedded_file;

/* Ended by a NULL name. */
extern const embedded_file embedded_files[];

/* NULL if there is none. */
const embedded_file *embedded_find(const char *name);

#endif
