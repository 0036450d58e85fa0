#include "core/array.h"

#include <stdlib.h>
#include <string.h>

bool hws_array_grow(void *items, size_t count, size_t item_size)
{
    bool is_full = (count & (count - 1)) == 0;
    if (!is_full)
        return true;
    void *array;
    memcpy(&array, items, sizeof array);
    array = realloc(array, (count == 0 ? 1 : count * 2) * item_size);
    if (array != NULL)
        memcpy(items, &array, sizeof array);
    return array != NULL;
}
