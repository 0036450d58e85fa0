/* What the HTTP server parses by itself: WebSocket frames, a query, a body, and /proc/net/tcp. */
#include <stdlib.h>
#include <string.h>

#include "http/inbound.h"
#include "http/peer.h"
#include "http/query.h"

static void read_frames(const uint8_t *data, size_t size)
{
    inbound in = {0};
    text_append(&in.received, data, size);
    const char *payload = NULL;
    size_t length = 0;
    for (inbound_kind kind;
         (kind = inbound_next(&in, &payload, &length)) == INBOUND_MESSAGE || kind == INBOUND_PING;)
        cJSON_Delete(json_parse(payload, length, "the message", &(problem){0}));
    inbound_free(&in);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_frames(data, size);
    cJSON_Delete(json_parse((const char *)data, size, "the body", &(problem){0}));

    char *string = strndup((const char *)data, size);
    cJSON_Delete(query_parse(string, "series fail_if interval_ms pid per_cpu app", &(problem){0}));
    FILE *table = fmemopen(string, strlen(string) + 1, "r");
    endpoint end;
    endpoint_parse(&end, "127.0.0.1", 1);
    peer_user_in_table(table, &end, &end, &(uid_t){0});
    fclose(table);
    free(string);
    return 0;
}
