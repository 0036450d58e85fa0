#include <stdlib.h>
#include <string.h>

#include "gpu/gauges/fdinfo.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    hws_drm_client client = {0};
    if (text != NULL && hws_drm_parse_fdinfo(text, "panfrost", &client) &&
        client.engine_count > HWS_DRM_ENGINES)
        abort();
    free(text);
    return 0;
}
