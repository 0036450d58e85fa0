#include "http/credentials.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "support/clock.h"

/* Not getrandom(), which the kernels of early Mali phones lack. */
static bool make_secret(secret *out, problem *why)
{
    unsigned char bytes[SECRET_LENGTH / 2];
    FILE *source = fopen("/dev/urandom", "re");
    bool filled = source != NULL && fread(bytes, sizeof bytes, 1, source) == 1;
    int error = errno;
    if (source != NULL)
        fclose(source);
    if (!filled)
        return refuse(why, PROBLEM_FAILED, "let hwscope read /dev/urandom", "cannot make a random token: %s",
                      strerror(error));
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(out->digits + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

bool credentials_init(credentials *keys, problem *why)
{
    *keys = (credentials){.lock = PTHREAD_MUTEX_INITIALIZER};
    return make_secret(&keys->token, why);
}

bool secret_matches(const secret *kept, const char *given, size_t length)
{
    if (length != SECRET_LENGTH)
        return false;
    volatile int difference = 0;
    for (size_t i = 0; i < SECRET_LENGTH; i++)
        difference |= kept->digits[i] ^ given[i];
    return difference == 0;
}

bool credentials_make_code(credentials *keys, int64_t now_ns, secret *code, problem *why)
{
    if (!make_secret(code, why))
        return false;
    pthread_mutex_lock(&keys->lock);
    keys->code = *code;
    keys->code_expires_ns = now_ns + CODE_LIFETIME_S * NS_PER_S;
    pthread_mutex_unlock(&keys->lock);
    return true;
}

bool credentials_spend_code(credentials *keys, int64_t now_ns, const char *code)
{
    pthread_mutex_lock(&keys->lock);
    bool good = now_ns < keys->code_expires_ns && secret_matches(&keys->code, code, strlen(code));
    if (good)
        keys->code_expires_ns = 0;
    pthread_mutex_unlock(&keys->lock);
    return good;
}
