#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "inject/tracer.h"

static void *tree;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int by_handle(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const object *)left)->handle;
    uintptr_t b = (uintptr_t)((const object *)right)->handle;
    return (a > b) - (a < b);
}

static object *find(const void *handle)
{
    object **node = tfind(&(object){.handle = handle}, &tree, by_handle);
    return node != NULL ? *node : NULL;
}

void objects_put(const object *known)
{
    pthread_mutex_lock(&lock);
    object *kept = find(known->handle);
    if (kept != NULL) {
        *kept = *known;
    } else if ((kept = malloc(sizeof *kept)) != NULL) {
        *kept = *known;
        if (tsearch(kept, &tree, by_handle) == NULL)
            free(kept);
    }
    pthread_mutex_unlock(&lock);
}

bool objects_get(const void *handle, object *out)
{
    pthread_mutex_lock(&lock);
    const object *kept = find(handle);
    if (kept != NULL)
        *out = *kept;
    pthread_mutex_unlock(&lock);
    return kept != NULL;
}

int64_t objects_reference(const void *handle, int change)
{
    int64_t bytes = 0;
    pthread_mutex_lock(&lock);
    object *kept = find(handle);
    if (kept != NULL && (kept->references += change) <= 0) {
        bytes = kept->bytes;
        tdelete(kept, &tree, by_handle);
        free(kept);
    }
    pthread_mutex_unlock(&lock);
    return bytes;
}
