#include "cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/signals.h"

static const char *volatile doomed;

static void remove_and_die(int number)
{
    if (doomed != NULL)
        unlink(doomed);
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_on_signal(const char *path)
{
    doomed = path;
    sigset_t signals = stop_signals();
    for (int number = 1; number <= SIGTERM; number++)
        if (sigismember(&signals, number))
            signal(number, remove_and_die);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Any store that has been written to has FILE.lock beside it. Nothing is opened, since closing the database
 * would drop SQLite's locks. */
static bool belongs_to_a_store(const char *path, const char *own_store)
{
    static const char *const endings[] = {"", "-wal", "-shm", ".lock"};
    for (size_t at = 0; at < sizeof endings / sizeof *endings; at++) {
        int stem = (int)strlen(path) - (int)strlen(endings[at]);
        char other[PATH_MAX + 8];
        if (stem <= 0 || strcmp(path + stem, endings[at]) != 0)
            continue;
        snprintf(other, sizeof other, "%.*s", stem, path);
        bool exists = access(other, F_OK) == 0;
        if (is_same_file(other, own_store))
            return true;
        snprintf(other, sizeof other, "%.*s.lock", stem, path);
        if (exists && access(other, F_OK) == 0)
            return true;
    }
    return false;
}

/* Users' text must not move the cursor. A C1 control is 0xC2 and a second byte, which may come apart. */
static bool write_to_terminal(output_file *self, const unsigned char *bytes, size_t size)
{
    for (const unsigned char *at = bytes; at < bytes + size; at++) {
        bool is_c0 = (*at < ' ' && *at != '\n' && *at != '\t') || *at == 0x7F;
        bool is_c1 = self->last_byte == 0xC2 && *at >= 0x80 && *at < 0xA0;
        self->last_byte = *at;
        if (putc(is_c0 ? '?' : is_c1 ? 0xBF /* An upside-down "?". */ : *at, self->file) == EOF)
            return false;
    }
    return true;
}

static bool write_bytes(void *arg, const void *bytes, size_t size)
{
    output_file *self = arg;
    self->bytes += (int64_t)size;
    if (isatty(fileno(self->file)) ? write_to_terminal(self, bytes, size)
                                   : text_to_file(self->file, bytes, size))
        return true;
    self->error = errno;
    return false;
}

static bool refuse_writing(const output_file *self, int error, problem *why)
{
    return refuse(why, PROBLEM_STORAGE, "check the folder, its permissions and the free space",
                  "cannot write %s: %s", self->path, strerror(error));
}

static FILE *open_partial(output_file *self)
{
    snprintf(self->partial, sizeof self->partial, "%s.part-XXXXXX", self->path);
    int descriptor = mkostemp(self->partial, O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    remove_on_signal(self->partial);
    return fdopen(descriptor, "w");
}

bool output_open(output_file *self, const char *path, const store *sessions, problem *why)
{
    *self = (output_file){.out = {.sink = write_bytes, .arg = self}, .file = stdout, .path = "the output"};
    if (path == NULL || strcmp(path, "-") == 0)
        return true;
    struct stat target;
    bool exists = stat(path, &target) == 0;
    /* A link is followed, and a device or a pipe is written to, rather than replaced. */
    bool in_place = exists && !S_ISREG(target.st_mode);
    if (in_place || !exists || realpath(path, self->path) == NULL)
        snprintf(self->path, sizeof self->path, "%s", path);
    if (belongs_to_a_store(self->path, sessions != NULL ? store_path(sessions) : ""))
        return refuse(why, PROBLEM_INVALID, "choose another file", "%s belongs to a store of sessions", path);
    self->file = in_place ? fopen(path, "we") : open_partial(self);
    return self->file != NULL || refuse_writing(self, errno, why);
}

bool output_close(output_file *self, bool complete, problem *why)
{
    if (!complete)
        self->out.length = 0;
    if (!text_finish(&self->out) && complete && self->error == 0)
        self->error = ENOMEM;
    if ((self->file == stdout ? fflush(stdout) : fclose(self->file)) != 0 && self->error == 0)
        self->error = errno;
    if (self->partial[0] != '\0') {
        if (complete && self->error == 0 && rename(self->partial, self->path) != 0)
            self->error = errno;
        if (!complete || self->error != 0)
            unlink(self->partial);
        doomed = NULL;
    }
    return self->error == 0 ? complete : refuse_writing(self, self->error, why);
}
