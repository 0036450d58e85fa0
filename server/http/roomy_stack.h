/* Debian builds civetweb with 100 kB stacks, which is too little for SQLite and the samplers. */
#ifndef HTTP_ROOMY_STACK_H
#define HTTP_ROOMY_STACK_H

#include <pthread.h>
#include <stdbool.h>

/* Runs `work` on a thread of its own, and waits for it. False if no thread could be had. */
static inline bool run_on_roomy_stack(void *(*work)(void *), void *arg)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 20);
    pthread_t thread;
    bool started = pthread_create(&thread, &attributes, work, arg) == 0;
    pthread_attr_destroy(&attributes);
    if (started)
        pthread_join(thread, NULL);
    return started;
}

#endif
