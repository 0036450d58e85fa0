/* The server's token, and the single-use code that can be traded for it. Any thread may call in. */
#ifndef HTTP_CREDENTIALS_H
#define HTTP_CREDENTIALS_H

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

#include "support/problem.h"

#define SECRET_LENGTH 32 /* Hexadecimal digits. */
#define CODE_LIFETIME_S 30

typedef struct secret {
    char digits[SECRET_LENGTH + 1];
} secret;

typedef struct credentials {
    secret token;
    pthread_mutex_t lock;
    secret code;
    int64_t code_expires_ns; /* 0 when there is none. */
} credentials;

bool credentials_init(credentials *keys, problem *why);

/* Takes the same time wherever the two differ. */
bool secret_matches(const secret *kept, const char *given, size_t length);

/* The new code replaces any earlier one. */
bool credentials_make_code(credentials *keys, int64_t now_ns, secret *code, problem *why);
/* True once for each code, within its lifetime. */
bool credentials_spend_code(credentials *keys, int64_t now_ns, const char *code);

#endif
