#include "android/tools.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/context.h"

enum { READ_SIZE = 16384, MAX_OUTPUT = 8 << 20 };

/* Each source asks, and the answer takes a walk along PATH. */
bool hws_has_android_tools(const hws_context *context)
{
    int *known = &hws_context_shared(context)->android_tools;
    int answer = __atomic_load_n(known, __ATOMIC_RELAXED);
    if (answer == 0) {
        answer = !hws_is_app_user(context->os) && hws_is_android(context->os) ? 1 : -1;
        __atomic_store_n(known, answer, __ATOMIC_RELAXED);
    }
    return answer > 0;
}

/* Two or more words joined by dots, each a letter followed by letters, digits and "_". */
static bool is_package(const char *name)
{
    unsigned words = 0;
    do {
        if (!isalpha((unsigned char)*name))
            return false;
        while (isalnum((unsigned char)*name) || *name == '_')
            name++;
        words++;
    } while (*name++ == '.');
    return name[-1] == '\0' && words > 1;
}

bool hws_target_package(const hws_os *os, const hws_target *target, char package[HWS_PACKAGE_SIZE])
{
    *package = '\0';
    if (target->kind == HWS_TARGET_APP && target->name != NULL && strlen(target->name) < HWS_PACKAGE_SIZE)
        snprintf(package, HWS_PACKAGE_SIZE, "%s", target->name);
    else if (target->kind == HWS_TARGET_PROCESS)
        hws_read_text(os, package, HWS_PACKAGE_SIZE, "/proc/%d/cmdline", target->pid);
    package[strcspn(package, ":")] = '\0'; /* An app's other processes are called PACKAGE:NAME. */
    return is_package(package);
}

/* adb's shell sets TMPDIR. */
void hws_temporary_path(const hws_os *os, const char *name, char path[HWS_PATH_SIZE])
{
    const char *folder = getenv("TMPDIR");
    if (folder == NULL)
        folder = hws_find_android(os) == HWS_ANDROID_SYSTEM ? "/data/local/tmp" : "/tmp";
    snprintf(path, HWS_PATH_SIZE, "%s/%s", folder, name);
}

long hws_android_version(const hws_os *os)
{
    char *value;
    if (hws_run_tool(os, HWS_ARGV("getprop", "ro.build.version.release"), &value) != 0)
        return 0;
    long version = strtol(value, NULL, 10);
    free(value);
    return version;
}

static int start(hws_tool *tool, const hws_os *os, const char *const *argv, bool on_terminal)
{
    *tool = (hws_tool){.child.on_terminal = on_terminal};
    int result = os->spawn(os, argv, &tool->child);
    tool->os = result == 0 ? os : NULL;
    return result;
}

int hws_tool_start(hws_tool *tool, const hws_os *os, const char *const *argv)
{
    return start(tool, os, argv, false);
}

int hws_tool_start_on_terminal(hws_tool *tool, const hws_os *os, const char *const *argv)
{
    return start(tool, os, argv, true);
}

static int make_room(hws_tool *tool)
{
    if (tool->taken > 0) {
        memmove(tool->text, tool->text + tool->taken, tool->length - tool->taken + 1);
        tool->length -= tool->taken;
        tool->taken = 0;
    }
    if (tool->length + READ_SIZE < tool->capacity)
        return 0;
    if (tool->length > MAX_OUTPUT)
        return -EFBIG;
    size_t capacity = 2 * (tool->length + READ_SIZE);
    char *text = realloc(tool->text, capacity);
    if (text == NULL)
        return -ENOMEM;
    text[tool->length] = '\0';
    tool->text = text;
    tool->capacity = capacity;
    return 0;
}

int hws_tool_read(hws_tool *tool, int64_t deadline_ns)
{
    const hws_os *os = tool->os;
    int result = make_room(tool);
    if (result != 0)
        return result;
    int64_t left_ns = deadline_ns - os->now(os, CLOCK_MONOTONIC);
    result = os->poll(os, &(struct pollfd){tool->child.output, POLLIN}, 1, left_ns > 0 ? left_ns : 0);
    if (result <= 0)
        return result < 0 ? result : -ETIMEDOUT;
    long length = os->read(os, tool->child.output, tool->text + tool->length, READ_SIZE);
    if (length <= 0)
        return length < 0 && length != -EIO ? (int)length : -EPIPE;
    tool->length += (size_t)length;
    tool->text[tool->length] = '\0';
    return 0;
}

const char *hws_tool_line(hws_tool *tool)
{
    char *end =
        tool->text != NULL ? memchr(tool->text + tool->taken, '\n', tool->length - tool->taken) : NULL;
    if (end == NULL)
        return NULL;
    const char *line = tool->text + tool->taken;
    *end = '\0';
    tool->taken = (size_t)(end + 1 - tool->text);
    return line;
}

void hws_tool_write(hws_tool *tool, const char *text)
{
    /* Writing to a tool that has died would raise SIGPIPE. */
    const hws_os *os = tool->os;
    struct pollfd input = {tool->child.input, POLLOUT};
    if (os->poll(os, &input, 1, 0) == 1 && input.revents == POLLOUT)
        os->write(os, input.fd, text, strlen(text));
}

int hws_tool_close(hws_tool *tool, int64_t grace_ns)
{
    int result = tool->os != NULL ? tool->os->reap(tool->os, &tool->child, grace_ns) : -ECHILD;
    free(tool->text);
    *tool = (hws_tool){0};
    return result;
}

int hws_run_tool(const hws_os *os, const char *const *argv, char **output)
{
    int64_t deadline_ns = os->now(os, CLOCK_MONOTONIC) + HWS_TOOL_TIMEOUT_NS;
    hws_tool tool;
    int result = hws_tool_start(&tool, os, argv);
    while (result == 0)
        result = hws_tool_read(&tool, deadline_ns);
    char *text = tool.text;
    tool.text = NULL;
    int exit_code = hws_tool_close(&tool, result == -EPIPE ? HWS_TOOL_TIMEOUT_NS : 0);
    /* A host program that ignores SIGCHLD gets no exit codes. */
    if (result == -EPIPE)
        result = exit_code == -ECHILD ? 0 : exit_code;
    if (output != NULL)
        *output = result == 0 ? text : NULL;
    if (output == NULL || result != 0)
        free(text);
    return result;
}

char *hws_ask_dumpsys(hws_output *output, const hws_os *os, const char *const *argv, bool *is_stuck)
{
    if (*is_stuck)
        return NULL;
    char *text;
    int result = hws_run_tool(os, argv, &text);
    *is_stuck = result == -ETIMEDOUT;
    if (result != 0) {
        char cause[HWS_TEXT_SIZE];
        snprintf(cause, sizeof cause, "`dumpsys %s` %s, so its figures have gaps", argv[1],
                 *is_stuck ? "gave no answer in 2 s" : "failed");
        hws_add_note(output, cause, NULL);
    }
    return text;
}
