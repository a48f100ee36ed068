/* What the native samples share: the mode, named threads, and the "ready" line. */
#pragma once

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Keeps a function's frame on the stack, as the size of real code would. */
#define FRAME __attribute__((noinline))
#define NO_TAIL_CALL() __asm__ volatile("")

static inline bool mode_is(char **argv, const char *mode)
{
    return strcmp(argv[1] ? argv[1] : "sick", mode) == 0;
}

/** Starts "@prefix-@number", which gets its number as the argument. */
static inline pthread_t start_worker(const char *prefix, intptr_t number, void *(*body)(void *))
{
    char name[64];
    pthread_t thread;
    if (pthread_create(&thread, nullptr, body, (void *)number) != 0)
        abort();
    snprintf(name, sizeof name, "%s-%d", prefix, (int)number);
    name[15] = '\0';
    pthread_setname_np(thread, name);
    return thread;
}

/** Says so, and ends the process when standard input closes. */
static inline void ready_until_end(void)
{
    char byte = 0;
    if (write(STDOUT_FILENO, "ready\n", 6) == 6)
        while (read(STDIN_FILENO, &byte, 1) > 0) {
        }
    _exit(0);
}
