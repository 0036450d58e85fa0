/* How every call of the library fails. */
#ifndef HWSCOPE_ERROR_H
#define HWSCOPE_ERROR_H

#ifdef __cplusplus
#define HWS_API extern "C" __attribute__((visibility("default")))
#define HWS_DATA HWS_API
#else
#define HWS_API __attribute__((visibility("default")))
#define HWS_DATA extern HWS_API
#endif

/* The numbers are stable. */
typedef enum hws_status {
    HWS_OK = 0,
    HWS_ERR_NO_MEMORY = 1,
    HWS_ERR_INVALID = 2, /* An argument is malformed or out of range. */
    HWS_ERR_UNKNOWN_COUNTER = 3,
    HWS_ERR_BAD_FORMULA = 4,
    HWS_ERR_DENIED = 5,      /* The counter exists, but this user may not read it. */
    HWS_ERR_UNSUPPORTED = 6, /* This machine, driver or target has no such counter. */
    HWS_ERR_NO_TARGET = 7,   /* No such process or cgroup. */
    HWS_ERR_BUSY = 8,        /* Another program holds the counters. */
    HWS_ERR_LIMIT = 9,
    HWS_ERR_SYSTEM = 10, /* An unexpected failure: see system_error. */
    HWS_ERR_NOT_MEASURED = 11
} hws_status;

#define HWS_TEXT_SIZE 320

/* Any function that takes one accepts NULL. */
typedef struct hws_error {
    hws_status status;
    int system_error; /* An errno, or 0. */
    char cause[HWS_TEXT_SIZE];
    char remedy[HWS_TEXT_SIZE]; /* Empty when nothing would help. A command stands in `backquotes`. */
} hws_error;

#endif
