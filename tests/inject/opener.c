/* opener SCENE LIBRARY: presents through a driver that it opens itself. It exits with 0 if every call did
 * what it should. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#ifdef ANNOTATES
#include "hwscope/annotate.h"
#endif

enum { FRAMES = 20 };

static const char *library;
static void *driver;
static unsigned (*swap)(void *display, void *surface);
static int failures;

static void open_driver(void)
{
    driver = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    swap = dlsym(driver, "eglSwapBuffers");
}

static void present(long window)
{
    __atomic_fetch_add(&failures, !swap(NULL, (void *)window), __ATOMIC_RELAXED);
}

static void *present_in_turn(void *frames)
{
    for (long left = (long)frames; left > 0; left--)
        present(1);
    return NULL;
}

static int has_no_driver(void)
{
    return dlsym(RTLD_DEFAULT, "eglSwapBuffers") == NULL && dlerror() != NULL &&
           dlsym(RTLD_NEXT, "glXGetProcAddress") == NULL &&
           dlsym(dlopen(NULL, RTLD_NOW), "clCreateBuffer") == NULL && dlsym(RTLD_DEFAULT, "puts") != NULL;
}

void draw(const char *scene, int frame)
{
    pthread_t thread;
    if (strcmp(scene, "reloads") == 0) {
        dlclose(driver);
        open_driver();
    }
    if (strcmp(scene, "damage") == 0) {
        void *(*get_address)(const char *) = dlsym(driver, "eglGetProcAddress");
        unsigned (*with_damage)(void *, void *, const int *, int) =
            get_address("eglSwapBuffersWithDamageKHR");
        failures += !with_damage(NULL, &failures, (int[]){1, 2, 3, 4}, 1) ||
                    get_address("eglSwapBuffersWithDamageEXT") != NULL;
    } else if (strcmp(scene, "threads") == 0) {
        pthread_create(&thread, NULL, present_in_turn, (void *)1);
        pthread_join(thread, NULL);
    } else {
        present(strcmp(scene, "new-windows") == 0 ? 1 + (frame > 0) + (frame > 8) + (frame > 18) : 1);
    }
    for (long other = 2; strcmp(scene, "three-windows") == 0 && other <= 3; other++)
        present(other);
}

#ifdef ANNOTATES
/* For each line of its input: ten frames of two presents, each with a span and a count. */
static void annotate(void)
{
    hws_annotator *annotator = hws_annotator_open();
    for (char line[16]; fgets(line, sizeof line, stdin) != NULL; puts("drawn"), fflush(stdout)) {
        for (int frame = 0; frame < 10; frame++) {
            hws_span_begin(annotator, "draw");
            present_in_turn((void *)2);
            hws_count(annotator, "calls", 3);
            hws_span_end(annotator);
            if (*line == 'a')
                hws_frame_end(annotator);
        }
    }
    hws_annotator_close(annotator);
}
#endif

int main(int argc, char **argv)
{
    const char *scene = argv[1];
    library = argv[2];
    if (!has_no_driver())
        return 2;
    if (strcmp(scene, "plug-in") == 0)
        return ((int (*)(int))dlsym(dlopen(library, RTLD_NOW | RTLD_LOCAL), "draw"))(FRAMES) != FRAMES;
    open_driver();
#ifdef ANNOTATES
    annotate();
#else
    for (int frame = 0; frame < FRAMES; frame++)
        draw(scene, frame);
#endif
    return failures;
}
