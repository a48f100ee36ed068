#include "runtime/hotspot/concurrent/permits.h"

#include "runtime/hotspot/concurrent/lore.h"

/* The first waiter in each function. Outside a pool, a semaphore is as often a signal for work. */
static GHashTable *find_waiters(const struct survey *survey)
{
    GHashTable *waiters = address_table_new(nullptr);
    FOR_EACH (struct thread, thread, survey->reading->snapshot->threads) {
        if (!thread->executor || !thread->wait || thread->wait->kind != WAIT_SEMAPHORE)
            continue;
        const struct frame *frame = thread_shape(survey, thread)->own;
        const struct thread *known =
            frame ? g_hash_table_lookup(waiters, frame->function) : nullptr;
        if (frame && frame->line > 0 &&
            (!known || frame->line < thread_shape(survey, known)->own->line))
            g_hash_table_insert(waiters, (gpointer)frame->function, thread);
    }
    return waiters;
}

void permits_find_holders(const struct waiting *waiting)
{
    const struct survey *survey = waiting->survey;
    g_autoptr(GHashTable) waiters = find_waiters(survey);
    const GPtrArray *threads = survey->reading->snapshot->threads;
    for (guint i = 0; g_hash_table_size(waiters) > 0 && i < MIN(threads->len, MAX_WAIT_NODES);
         i++) {
        const struct thread *thread = threads->pdata[i];
        for (unsigned at = 0; at < thread->stack->depth; at++) {
            const struct frame *frame = thread->stack->frames[at];
            const struct thread *waiter = g_hash_table_lookup(waiters, frame->function);
            if (waiter && frame->line > thread_shape(survey, waiter)->own->line)
                awaited_guess(waiting->all->pdata[waiter->wait->index],
                              (struct guess){.edge.thread = thread});
        }
    }
}
