/* What the stand-ins for Android's tools share. The folder $STAND_IN holds `calls`, to which each run adds
 * its arguments, and `scene`, whose lines are "KEY VALUE" (see support/android.mjs) and, for each run of
 * frames, "run LAYER_ID FROM_NS TO_NS FPS". */
#ifndef TESTS_PROGRAMS_ANDROID_SCENE_H
#define TESTS_PROGRAMS_ANDROID_SCENE_H

#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define PACKAGE "com.example.game"

enum { APP_UID = 10234 };

static char scene[8192] = "\n";
static int64_t scene_ns; /* A time on CLOCK_MONOTONIC up to which the scene is final. */
static volatile sig_atomic_t is_interrupted;

static inline bool is(const char *word, const char *expected)
{
    return word != NULL && strcmp(word, expected) == 0;
}

static inline int64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline void read_scene(void)
{
    do {
        scene_ns = clock_ns(CLOCK_MONOTONIC);
        FILE *file = fopen("scene", "r");
        if (file == NULL)
            exit(1);
        scene[1 + fread(scene + 1, 1, sizeof scene - 2, file)] = '\0';
        fclose(file);
    } while (strstr(scene, "\nchanging 1") != NULL && usleep(1000) == 0);
}

static inline const char *scene_value(const char *key)
{
    char start[64];
    int length = snprintf(start, sizeof start, "\n%s ", key);
    const char *line = strstr(scene, start);
    return line != NULL ? line + length : "";
}

static inline long scene_number(const char *key)
{
    return strtol(scene_value(key), NULL, 10);
}

static inline bool scene_has(const char *key, const char *word)
{
    return strncmp(scene_value(key), word, strlen(word)) == 0;
}

static inline void interrupt(int signal_number)
{
    is_interrupted = 1;
}

/* Gives the tool's name. */
static inline const char *enter_scene(int argc, char **argv)
{
    signal(SIGINT, interrupt);
    const char *folder = getenv("STAND_IN");
    FILE *calls = folder != NULL && chdir(folder) == 0 ? fopen("calls", "a") : NULL;
    if (calls == NULL || argc < 2)
        exit(1);
    const char *tool = basename(argv[0]);
    for (int at = 0; at < argc; at++)
        fprintf(calls, "%s%c", at == 0 ? tool : argv[at], at + 1 < argc ? '\t' : '\n');
    fclose(calls);
    read_scene();
    return tool;
}

#endif
