#include "http/listen.h"

#include <arpa/inet.h>
#include <civetweb.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DEFAULT_HOST "127.0.0.1"
#define DEFAULT_PORT "8080"

static bool is_port(const char *digits)
{
    return *digits != '\0' && digits[strspn(digits, "0123456789")] == '\0' &&
           strtoul(digits, NULL, 10) <= 65535;
}

static bool set_host(listen_address *out, const char *host)
{
    if (*host == '\0' || strcasecmp(host, "localhost") == 0)
        host = DEFAULT_HOST;
    char inside[INET6_ADDRSTRLEN];
    int length = 0;
    struct in_addr v4;
    struct in6_addr v6;
    const char *url_host;
    if (inet_pton(AF_INET, host, &v4) == 1)
        url_host = v4.s_addr == INADDR_ANY ? DEFAULT_HOST : host;
    else if (sscanf(host, "[%45[^]]]%n", inside, &length) == 1 && host[length] == '\0' &&
             inet_pton(AF_INET6, inside, &v6) == 1)
        url_host = IN6_IS_ADDR_UNSPECIFIED(&v6) ? "[::1]" : host;
    else
        return false;
    snprintf(out->host, sizeof out->host, "%s", host);
    snprintf(out->url_host, sizeof out->url_host, "%s", url_host);
    return true;
}

bool listen_parse(const char *typed, listen_address *out, problem *why)
{
    char word[80] = "";
    char extra;
    bool is_one_word = sscanf(typed, " %79s %c", word, &extra) == 1;
    const char *host = word;
    const char *port = DEFAULT_PORT;
    char *colon = strrchr(word, ':');
    if (is_port(word)) {
        host = "";
        port = word;
    } else if (colon != NULL && strchr(colon, ']') == NULL) {
        *colon = '\0';
        port = colon + 1;
    }
    if (!is_one_word || !is_port(port) || !set_host(out, host))
        return refuse(why, PROBLEM_INVALID,
                      "give a numeric address and a port up to 65535, such as `--listen 127.0.0.1:8080`",
                      "cannot listen on \"%.80s\": that is not an address and a port", typed);
    if (out->host[0] == '[' && !mg_check_feature(MG_FEATURES_IPV6))
        return refuse(why, PROBLEM_INVALID,
                      "listen on an IPv4 address, or use the binary of `deploy/build static`",
                      "cannot listen on %s: this system's civetweb was built without IPv6", out->host);
    out->port = (int)strtol(port, NULL, 10);
    return true;
}

void listen_explain(const listen_address *address, int error, problem *why)
{
    const char *cause = strerror(error);
    const char *remedy = "try another address with `--listen`";
    if (error == EADDRINUSE) {
        cause = "the port is already in use";
        remedy = "stop the program that has it (another hwscope?), or take a free port with `--listen "
                 "127.0.0.1:0`";
    } else if (error == EADDRNOTAVAIL) {
        cause = "no interface of this machine has that address";
        remedy = "listen on 127.0.0.1, or on 0.0.0.0 for every interface";
    } else if (error == EACCES) {
        cause = "this user may not open that port";
        remedy = "take a port from 1024 up, such as `--listen 127.0.0.1:8080`";
    }
    problem_set(why, PROBLEM_FAILED, remedy, "cannot listen on %s:%d: %s", address->host, address->port,
                cause);
}
