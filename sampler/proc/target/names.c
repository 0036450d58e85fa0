#include "proc/target/names.h"

#include <string.h>
#include <strings.h>

#include "core/fail.h"
#include "os/files.h"

enum { COMM_LENGTH = 15 };

/* Each list is of words between spaces. */
static const struct interpreter {
    const char *programs;    /* Without a version. */
    const char *inline_code; /* After one of these options there is no script. */
    const char *with_value;  /* These take the next argument. */
    const char *passed_over;
} interpreters[] = {
    {" python pypy ", " -c ", " -W -X --check-hash-based-pycs ", ""},
    {" sh bash dash ash ksh mksh zsh ", " -c -s -lc -ec -xc -ic ", " -o +o -O --rcfile ", ""},
    {" node nodejs deno bun ", " -e -p --eval --print ", " -r --require --import --loader --config ",
     " run "},
    {" perl ruby lua luajit tclsh rscript julia ", " -e -E -ne -pe ", " -I -r -C ", ""},
    {" php ", " -r ", " -c -d -z ", ""},
    {" java dotnet mono ", "", " -cp -classpath --class-path -p --module-path --add-opens --add-modules ",
     " exec "},
};

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static bool is_among(const char *words, const char *word, size_t length)
{
    for (const char *at = words; length > 0 && (at = strchr(at, ' ')) != NULL && *++at != '\0';)
        if (strcspn(at, " ") == length && (*word == '-' ? strncmp : strncasecmp)(at, word, length) == 0)
            return true;
    return false;
}

static const char *script_of(const char *command, const char *end)
{
    const char *program = base_name(command);
    const struct interpreter *kind = interpreters;
    while (!is_among(kind->programs, program, strcspn(program, "0123456789")))
        if (++kind == interpreters + HWS_LENGTH(interpreters))
            return "";
    bool is_value = false;
    for (const char *word = command + strlen(command) + 1; word < end; word += strlen(word) + 1) {
        size_t length = strlen(word);
        if (is_among(kind->inline_code, word, length) || strcmp(word, "-") == 0)
            break;
        bool takes_value = !is_value && is_among(kind->with_value, word, length);
        if (!is_value && !takes_value && *word != '-' && !is_among(kind->passed_over, word, length))
            return word;
        is_value = takes_value;
    }
    return "";
}

void hws_read_process_names(const hws_os *os, int pid, const hws_process_stat *stat, hws_process_names *names)
{
    long length = hws_read_text(os, names->command, sizeof names->command, "/proc/%d/cmdline",
                                hws_living_thread(os, pid, stat));
    names->script = length > 0 ? script_of(names->command, names->command + length) : "";
    names->comm = stat->name;
}

static bool is_called(const char *path, const char *name)
{
    return strcasecmp(base_name(path), name) == 0 || strcasecmp(path, name) == 0;
}

/* comm is cut short, so com.example.game2's would pass for com.example.gam. */
static bool is_comm_whole(const hws_process_names *names)
{
    const char *program = base_name(names->command);
    return strlen(names->comm) < COMM_LENGTH || strstr(program, names->comm) == NULL ||
           strchr(names->command, ' ') != NULL;
}

hws_match hws_match_process(const hws_process_names *names, const char *name)
{
    if (is_called(names->command, name) || is_called(names->script, name) ||
        (strcasecmp(names->comm, name) == 0 && is_comm_whole(names)))
        return HWS_MATCHES;
    /* Some programs write their state over their arguments, after their name. */
    size_t length = strlen(name);
    const char *after = strncasecmp(names->command, name, length) == 0 ? names->command + length : "";
    return *after == ' ' ? HWS_MATCHES : *after == ':' ? HWS_MATCHES_HELPER : HWS_NO_MATCH;
}

const char *hws_process_title(const hws_process_names *names)
{
    if (*base_name(names->script) != '\0')
        return base_name(names->script);
    bool is_name = *base_name(names->command) != '\0' && strchr(names->command, ' ') == NULL;
    return is_name ? base_name(names->command) : names->comm;
}
