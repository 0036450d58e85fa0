/* Running Android's tools: found on PATH, with no shell, and never waited on for long. */
#ifndef HWS_ANDROID_TOOLS_H
#define HWS_ANDROID_TOOLS_H

#include "core/app_user.h"
#include "os/files.h"
#include "os/programs.h"

#define HWS_TOOL_TIMEOUT_NS INT64_C(2000000000)
#define HWS_ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { HWS_PACKAGE_SIZE = 256, HWS_SHELL_USER = 2000 };

/* They do not answer an app. */
bool hws_has_android_tools(const hws_context *context);

/* The package that an app or process target belongs to. False if it has no valid package name, which is the
 * only kind that may be given to a tool. */
bool hws_target_package(const hws_os *os, const hws_target *target, char package[HWS_PACKAGE_SIZE]);

void hws_temporary_path(const hws_os *os, const char *name, char path[HWS_PATH_SIZE]);

/* 14 for Android 14. 0 if it is not known. */
long hws_android_version(const hws_os *os);

/* A running tool and what it has printed. Start from zero. */
typedef struct hws_tool {
    const hws_os *os;
    hws_child child;
    char *text; /* Terminated, once there is any. */
    size_t length;
    size_t capacity;
    size_t taken; /* How much of it hws_tool_line() has given out. */
} hws_tool;

/* These return 0 or a negative errno. */
int hws_tool_start(hws_tool *tool, const hws_os *os, const char *const *argv);
int hws_tool_start_on_terminal(hws_tool *tool, const hws_os *os, const char *const *argv);
/* Takes in what the tool prints next, waiting until CLOCK_MONOTONIC reaches the deadline (-ETIMEDOUT). The
 * end of its output is -EPIPE, and more than 8 MB that has not been taken is -EFBIG. */
int hws_tool_read(hws_tool *tool, int64_t deadline_ns);
/* The next whole line, terminated, or NULL. It lasts until the next read. */
const char *hws_tool_line(hws_tool *tool);
/* For a text that fits in a pipe. */
void hws_tool_write(hws_tool *tool, const char *text);
/* Gives the exit code, after killing a tool that outlives the grace. Accepts one that was never started. */
int hws_tool_close(hws_tool *tool, int64_t grace_ns);

/* Runs a tool to its end, which must come in time. Gives its exit code or a negative errno. With `output`,
 * which the caller frees, it also gives what the tool printed: NULL unless the result is 0. */
int hws_run_tool(const hws_os *os, const char *const *argv, char **output);

/* What dumpsys printed, for the caller to free; or NULL, and a note. A time-out sets *is_stuck, and nothing
 * is run while that is set, so that one poll waits out at most one hang. */
char *hws_ask_dumpsys(hws_output *output, const hws_os *os, const char *const *argv, bool *is_stuck);

#endif
