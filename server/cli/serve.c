/* hwscope serve */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/sampling_options.h"
#include "cli/table.h"
#include "http/server.h"
#include "support/signals.h"

static void print_urls(const cJSON *started)
{
    print_line(stdout, "%s", json_text(started, "url", ""));
    print_line(stdout, "For other users and machines: %s", json_text(started, "token_url", ""));
    if (json_flag(started, "simulated"))
        print_line(stdout, "The GPU is simulated.");
    if (json_flag(started, "detached"))
        print_line(stdout, "Running as process %lld.", (long long)json_integer(started, "pid", 0));
}

static void announce(invocation *call, const http_server *server, bool detached)
{
    cJSON *started = cJSON_CreateObject();
    json_add_text(started, "url", http_server_url(server));
    json_add_text(started, "token_url", http_server_token_url(server));
    json_add_integer(started, "pid", getpid());
    json_add_flag(started, "detached", detached);
    json_add_flag(started, "simulated", machine_is_simulated(call->host));
    cli_answer(call, started, print_urls);
    fflush(stdout);
}

/* adb and ssh wait for as long as anything holds their terminal. */
static void let_go_of_terminal(int ready)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(nothing, fd);
    close(nothing);
    if (write(ready, "", 1) == 1)
        close(ready);
}

static bool listen_address_of(const invocation *call, char *address, size_t size, problem *why)
{
    const char *typed = cli_value(call, "listen");
    int64_t port = -1;
    if (!cli_integer(call, "port", 0, UINT16_MAX, &port, why))
        return false;
    snprintf(address, size, port < 0 ? "%.100s" : "%.100s:%d", typed != NULL ? typed : "127.0.0.1",
             (int)port);
    return true;
}

/* `ready` is the pipe to the process that waits for a detached server, or -1. */
static int serve(invocation *call, int ready, problem *why)
{
    sigset_t stop = stop_signals();
    pthread_sigmask(SIG_BLOCK, &stop, NULL);
    char listen[128];
    if (!listen_address_of(call, listen, sizeof listen, why))
        return 0;
    http_options options = {.listen = listen, .require_token = cli_value(call, "require-token") != NULL};
    if ((options.host = cli_machine(call, why)) == NULL ||
        (options.sessions = cli_store(call, true, why)) == NULL)
        return 0;
    machine_keep_off_big_cores(options.host);
    if ((options.sampling = hub_open(options.host, options.sessions)) == NULL)
        return refuse_memory(why);
    http_server *server = http_server_start(&options, why);
    if (server != NULL) {
        announce(call, server, ready >= 0);
        if (ready >= 0)
            let_go_of_terminal(ready);
        sigwait(&stop, &(int){0});
        hub_finish_recording(options.sampling);
        http_server_stop(server);
    }
    hub_close(options.sampling);
    return 0;
}

static int run(invocation *call, problem *why)
{
    if (cli_value(call, "detach") == NULL)
        return serve(call, -1, why);
    int ready[2];
    pid_t child = pipe2(ready, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0)
        return refuse(why, PROBLEM_FAILED, "check the limits that `ulimit -a` shows", "cannot detach: %s",
                      strerror(errno));
    close(ready[child == 0 ? 0 : 1]);
    if (child == 0) {
        setsid();
        return serve(call, ready[1], why);
    }
    int status = 0;
    if (read(ready[0], &(char){0}, 1) != 1)
        waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

static const cli_option options[] = {
    {"listen", 'l', "ADDRESS:PORT", "where to listen; port 0 picks a free one (default: 127.0.0.1:8080)"},
    {"port", 'p', "PORT", "the port, on that address"},
    {"detach", 0, NULL, "go on in the background once ready"},
    {"require-token", 0, NULL, "ask everybody for the token, as behind a proxy or a shared tunnel"},
    SIMULATE_GPU_OPTION,
    {NULL},
};

const cli_command serve_command = {
    .name = "serve",
    .usage = "[OPTIONS]",
    .summary = "Serve the dashboard and the API",
    .details = "Prints its URL once it is ready. It samples only while somebody watches or records. Ctrl-C "
               "or SIGTERM\n"
               "finishes the recording and ends it.",
    .options = {options},
    .run = run,
};
