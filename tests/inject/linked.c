/* Presents through the functions that it is linked to, as a program or as a plug-in. With an argument N, it
 * makes N presents and prints the ns that each took. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

unsigned eglSwapBuffers(void *display, void *surface);

int draw(int frames)
{
    int shown = eglSwapBuffers(NULL, NULL) ? -1 : 0;
    while (frames-- > 0)
        shown += (int)eglSwapBuffers(NULL, &shown);
    return shown;
}

static double thread_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int argc, char **argv)
{
    int frames = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 20;
    double began_ns = thread_ns();
    int shown = draw(frames);
    printf("%.0f\n", argc > 1 ? (thread_ns() - began_ns) / frames : shown);
    return shown != frames;
}
