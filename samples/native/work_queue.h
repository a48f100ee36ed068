/* A pool as people write one in C: a mutex, a condition variable and a count of waiting jobs. */
#pragma once

#include "sample.h"

static struct {
    pthread_mutex_t mutex;
    pthread_cond_t arrived;
    long waiting;
    void (*job)(void);
    unsigned arrival_us;
} queue = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, nullptr, 0};

static void *run_jobs(void *number)
{
    for (;;) {
        pthread_mutex_lock(&queue.mutex);
        while (queue.waiting == 0)
            pthread_cond_wait(&queue.arrived, &queue.mutex);
        queue.waiting--;
        pthread_mutex_unlock(&queue.mutex);
        queue.job();
    }
    return number;
}

static void submit_jobs(long count)
{
    pthread_mutex_lock(&queue.mutex);
    queue.waiting += count;
    pthread_cond_broadcast(&queue.arrived);
    pthread_mutex_unlock(&queue.mutex);
}

static void *submit_steadily(void *number)
{
    for (;;) {
        submit_jobs(1);
        usleep(queue.arrival_us);
    }
    return number;
}

/** Runs @job once on about each worker, and then once every @arrival_us. */
static void serve(const char *name, int workers, void (*job)(void), unsigned arrival_us)
{
    queue.job = job;
    queue.arrival_us = arrival_us;
    submit_jobs(workers);
    for (int i = 1; i <= workers; i++)
        start_worker(name, i, run_jobs);
    pthread_t client;
    pthread_create(&client, nullptr, submit_steadily, nullptr);
    usleep(100000);
    ready_until_end();
}
