/* Runs its arguments as a child, or without any says that it was launched. */
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        return puts("launched") < 0;
    pid_t child;
    int status = 1;
    return posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environ) != 0 ||
           waitpid(child, &status, 0) < 0 || status != 0;
}
