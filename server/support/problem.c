#include "support/problem.h"

#include <stdarg.h>
#include <stdio.h>

static const struct {
    const char *name;
    int http_status;
    int exit_code;
} codes[] = {
    [PROBLEM_NONE] = {"none", 200, 0},
    [PROBLEM_INVALID] = {"invalid", 400, 2},
    [PROBLEM_UNKNOWN_SERIES] = {"unknown_counter", 400, 2},
    [PROBLEM_NOT_FOUND] = {"not_found", 404, 1},
    [PROBLEM_CONFLICT] = {"conflict", 409, 1},
    [PROBLEM_TOO_LARGE] = {"too_large", 413, 2},
    [PROBLEM_CANNOT_MEASURE] = {"cannot_measure", 422, 3},
    [PROBLEM_BAD_FILE] = {"bad_file", 422, 1},
    [PROBLEM_STORAGE] = {"storage", 507, 1},
    [PROBLEM_BUSY] = {"busy", 503, 1},
    [PROBLEM_UNAUTHORIZED] = {"unauthorized", 401, 1},
    [PROBLEM_FORBIDDEN] = {"forbidden", 403, 1},
    [PROBLEM_METHOD] = {"method_not_allowed", 405, 2},
    [PROBLEM_FAILED] = {"failed", 500, 1},
};

void problem_set(problem *out, problem_code code, const char *hint, const char *message, ...)
{
    /* The arguments may point into `out` itself. */
    problem fresh = {.code = code};
    va_list arguments;
    va_start(arguments, message);
    vsnprintf(fresh.message, sizeof fresh.message, message, arguments);
    va_end(arguments);
    snprintf(fresh.hint, sizeof fresh.hint, "%s", hint != NULL ? hint : "");
    *out = fresh;
}

static problem_code code_for(hws_status status)
{
    switch (status) {
    case HWS_ERR_INVALID:
    case HWS_ERR_BAD_FORMULA:
    case HWS_ERR_LIMIT:
        return PROBLEM_INVALID;
    case HWS_ERR_UNKNOWN_COUNTER:
        return PROBLEM_UNKNOWN_SERIES;
    case HWS_ERR_NO_MEMORY:
        return PROBLEM_FAILED;
    default:
        return PROBLEM_CANNOT_MEASURE;
    }
}

void problem_set_from_sampler(problem *out, const hws_error *error)
{
    problem_set(out, code_for(error->status), error->remedy, "%s", error->cause);
}

const char *problem_name(problem_code code)
{
    return codes[code].name;
}

int problem_http_status(problem_code code)
{
    return codes[code].http_status;
}

int problem_exit_code(problem_code code)
{
    return codes[code].exit_code;
}
