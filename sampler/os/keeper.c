#include "os/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CLOSE_RANGE = 436, USUAL_MOST_DESCRIPTORS = 65536, LIFELINE = 0, INHERITED_FROM = 200 };

/* In memory if it can be. Nothing in it is executed, and its path goes into a list that colons part. */
static void make_folder(hws_keeper *self, const char *file)
{
    const char *const places[] = {"/dev/shm", getenv("TMPDIR"), "/tmp"};
    for (size_t at = 0; at < sizeof places / sizeof *places; at++) {
        if (places[at] == NULL || *places[at] != '/' || strchr(places[at], ':') != NULL ||
            snprintf(self->folder, sizeof self->folder, "%s/hwscope-XXXXXX", places[at]) >=
                (int)sizeof self->folder ||
            mkdtemp(self->folder) == NULL)
            continue;
        snprintf(self->file, sizeof self->file, "%s/%s", self->folder, file);
        for (char *slash = self->file + strlen(self->folder); (slash = strchr(slash + 1, '/')) != NULL;
             *slash = '/') {
            *slash = '\0';
            mkdir(self->file, 0700);
        }
        return;
    }
    *self->folder = '\0';
}

static void remove_folder(hws_keeper *self)
{
    if (*self->folder == '\0')
        return;
    unlink(self->file);
    for (char *slash; (slash = strrchr(self->file, '/')) >= self->file + strlen(self->folder);) {
        *slash = '\0';
        rmdir(self->file);
    }
}

static void keep_only(int lifeline, const hws_keeper_plan *plan)
{
    int kept[HWS_FIRST_KEPT + HWS_MOST_KEPT] = {lifeline, plan->kept[0], plan->kept[1]};
    const int count = (int)(sizeof kept / sizeof *kept);
    for (int at = 0; at < count; at++)
        kept[at] = fcntl(kept[at], F_DUPFD, count);
    for (int at = 0; at < count; at++)
        dup2(kept[at], at);
    /* Linux before 5.9 lacks the call. */
    if (syscall(CLOSE_RANGE, count, ~0U, 0) != 0)
        for (int fd = count; fd < USUAL_MOST_DESCRIPTORS; fd++)
            close(fd);
}

/* Its maker may have threads, so it calls only what is safe after fork(). */
__attribute__((noreturn)) static void keep(hws_keeper *self, int lifeline, const hws_keeper_plan *plan,
                                           int outlives)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setsid();
    prctl(PR_SET_NAME, "hwscope-keeper");
    keep_only(lifeline, plan);
    int pid = getpid();
    bool lingers = false;
    if (chdir("/") == 0 && write(LIFELINE, &pid, sizeof pid) == sizeof pid &&
        read(LIFELINE, &lingers, 1) != 1)
        for (long wait_ns = 1000000; kill(outlives, 0) == 0 || errno == EPERM;
             wait_ns += wait_ns < 400000000 ? wait_ns : 0)
            nanosleep(&(struct timespec){0, wait_ns}, NULL);
    remove_folder(self);
    if (lingers)
        nanosleep(&(struct timespec){2, 0}, NULL);
    _exit(0);
}

static void reap(int pid)
{
    while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
        continue;
}

int hws_keeper_start(hws_keeper *self, const hws_keeper_plan *plan)
{
    *self = (hws_keeper){0};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -errno;
    make_folder(self, plan->file);
    bool is_apart = plan->outlives == 0;
    int outlives = is_apart ? getpid() : plan->outlives;
    int child = fork();
    if (child == 0 && (!is_apart || fork() == 0))
        keep(self, ends[1], plan, outlives);
    if (child == 0)
        _exit(0);
    close(ends[1]);
    ssize_t size;
    while ((size = read(ends[0], &self->pid, sizeof self->pid)) < 0 && errno == EINTR)
        continue;
    if (child > 0 && (is_apart || size <= 0))
        reap(child);
    /* A script may name the low numbers for its own files. */
    self->lifeline = is_apart && size > 0 ? fcntl(ends[0], F_DUPFD, INHERITED_FROM) : ends[0];
    if (is_apart || size <= 0)
        close(ends[0]);
    if (size > 0)
        return 0;
    remove_folder(self);
    return -EAGAIN;
}

int hws_keeper_write_file(const hws_keeper *self, const char *text)
{
    int fd = *self->folder != '\0' ? open(self->file, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    bool is_written = fd >= 0 && write(fd, text, strlen(text)) == (ssize_t)strlen(text);
    if (fd >= 0)
        close(fd);
    return is_written ? 0 : -EIO;
}

void hws_keeper_dismiss(hws_keeper *self, bool lingers)
{
    if (self->pid == 0)
        return;
    send(self->lifeline, &lingers, 1, MSG_NOSIGNAL);
    if (!lingers)
        reap(self->pid);
    close(self->lifeline);
    remove_folder(self);
    self->pid = 0;
}

bool hws_is_sealed_memory(int fd, size_t size)
{
    const int needed = F_SEAL_SHRINK | F_SEAL_GROW;
    int seals = fcntl(fd, F_GET_SEALS);
    struct stat file;
    return seals >= 0 && (seals & needed) == needed && fstat(fd, &file) == 0 && (size_t)file.st_size == size;
}
