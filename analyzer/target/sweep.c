#include "target/sweep.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    THREADS_WORTH_A_HELPER = 128,
};

struct sweep {
    size_t count;
    size_t batch;
    sweep_step *step;
    void *context;
    atomic_size_t next; /* the first thread that no reader has taken */
};

static void *take_batches(void *argument)
{
    struct sweep *sweep = argument;
    for (size_t first; (first = atomic_fetch_add(&sweep->next, sweep->batch)) < sweep->count;)
        sweep->step(sweep->context, first, MIN(sweep->batch, sweep->count - first));
    return nullptr;
}

void sweep_threads(struct target *target, size_t count, size_t batch, sweep_step *step,
                   void *context)
{
    struct sweep sweep = {count, batch, step, context, 0};
    pthread_t helper;
    bool helped = count >= THREADS_WORTH_A_HELPER && !target_is_core(target) &&
                  pthread_create(&helper, nullptr, take_batches, &sweep) == 0;
    take_batches(&sweep);
    if (helped)
        pthread_join(helper, nullptr);
}
