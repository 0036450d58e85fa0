#include "http/peer.h"

#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>

enum { LOCAL = 1, REMOTE = 2, STATE = 3, USER = 7, INODE = 9, FIELD_COUNT };

/* "0100007F:1F90": one or four 32-bit words, each printed as it lies in memory, then the port. */
static bool field_is(const char *field, const endpoint *wanted)
{
    size_t digits = strcspn(field, ":");
    if ((digits != 8 && digits != 32) || field[digits] != ':')
        return false;
    uint32_t words[4] = {0};
    for (size_t i = 0; i < digits / 8; i++) {
        char word[9] = {0};
        memcpy(word, field + 8 * i, 8);
        words[i] = (uint32_t)strtoul(word, NULL, 16);
    }
    endpoint end = endpoint_of_ipv4((struct in_addr){words[0]}, (int)strtol(field + digits + 1, NULL, 16));
    if (digits == 32)
        memcpy(&end.address, words, sizeof words);
    return endpoint_equal(&end, wanted);
}

bool peer_user_in_table(FILE *table, const endpoint *peer, const endpoint *server, uid_t *user)
{
    char line[512];
    while (fgets(line, sizeof line, table) != NULL) {
        char *fields[FIELD_COUNT];
        char *rest = NULL;
        int count = 0;
        while (count < FIELD_COUNT &&
               (fields[count] = strtok_r(count == 0 ? line : NULL, " \n", &rest)) != NULL)
            count++;
        /* A socket that its owner has closed shows user 0 and inode 0. */
        if (count == FIELD_COUNT && strtol(fields[STATE], NULL, 16) == TCP_ESTABLISHED &&
            strtoull(fields[INODE], NULL, 10) != 0 && field_is(fields[LOCAL], peer) &&
            field_is(fields[REMOTE], server)) {
            *user = (uid_t)strtoul(fields[USER], NULL, 10);
            return true;
        }
    }
    return false;
}

static bool peer_user_in_file(const char *path, const endpoint *peer, const endpoint *server, uid_t *user)
{
    FILE *table = fopen(path, "re");
    if (table == NULL)
        return false;
    bool found = peer_user_in_table(table, peer, server, user);
    fclose(table);
    return found;
}

bool peer_user(int fd, uid_t *user)
{
    endpoint server, peer;
    if (!socket_endpoints(fd, &server, &peer) || !endpoint_is_loopback(&peer))
        return false;
    /* The kernel hands a table out in pieces, and can skip a row when others come and go in between. */
    for (int attempt = 0; attempt < 2; attempt++)
        if (peer_user_in_file("/proc/net/tcp", &peer, &server, user) ||
            peer_user_in_file("/proc/net/tcp6", &peer, &server, user))
            return true;
    return false;
}
