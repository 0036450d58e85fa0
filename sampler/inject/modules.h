/* Finding functions in the program's other modules, by their own tables. dlsym(RTLD_NEXT) would miss a
 * library that a plug-in brought in with RTLD_LOCAL, and is itself one of the functions to find. */
#ifndef HWS_INJECT_MODULES_H
#define HWS_INJECT_MODULES_H

#include "inject/system.h"

/* The first definition in a module that was loaded after the shim, or NULL. */
void *find_function(const char *name);
void *find_function_anywhere(const char *name);
/* The same for a function of the C library, remembered in `*kept`. It works before a sanitizer has started.
 */
void *find_lasting_function(const char *name, void **kept);

/* Changes whenever a module is unloaded. */
uint32_t unload_count(void);
bool is_loaded(const void *address);
bool is_in_shim(const void *address);
/* The shim's file, from its ELF head on. */
const uint8_t *shim_bytes(void);
/* The path by which the shim was loaded, or NULL. */
const char *shim_path(void);

#endif
