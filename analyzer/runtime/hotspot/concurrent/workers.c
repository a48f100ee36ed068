#include "runtime/hotspot/concurrent/workers.h"

#include "runtime/hotspot/concurrent/frames.h"
#include "runtime/hotspot/concurrent/lore.h"
#include "runtime/hotspot/concurrent/paths.h"
#include "runtime/hotspot/concurrent/tasks.h"

enum {
    MAX_WORKER_WRAPPERS = 4,
    MAX_CANDIDATES = 64,
};

struct search {
    const struct survey *survey;
    const struct frame *loop;
    oop thread;
    unsigned left;
    struct worker found;
};

static bool consider(struct search *search, oop object)
{
    struct heap *heap = search->survey->heap;
    const struct worker_entry *entry = lore_worker(search->survey, object, search->loop);
    if (!entry || (entry->thread && path_object(heap, object, entry->thread) != search->thread))
        return false;
    oop pool = path_object(heap, object, entry->pool);
    if (!object_roles(search->survey, pool)->executor)
        return false;
    search->found = (struct worker){entry, object, pool};
    return true;
}

/* Thread factories wrap the worker, to set a context or to log its failure. */
// Recursion is bounded by MAX_WORKER_WRAPPERS.
static bool unwrap(struct search *search, oop object, unsigned wrappers)
{
    struct heap *heap = search->survey->heap;
    if (consider(search, object))
        return true;
    struct klass *klass = heap_class(heap, object);
    if (wrappers == 0 || search->left == 0 || !klass ||
        !class_roles(search->survey, klass)->is_task)
        return false;
    search->left--;
    const GArray *offsets = klass_references(heap->classes, klass);
    FOR_EACH_VALUE (const uint32_t, offset, offsets)
        if (unwrap(search, heap_load(heap, object + *offset), wrappers - 1))
            return true;
    return false;
}

static void search_frames(struct search *search, const struct java_thread *thread)
{
    struct frames frames = frames_of(search->survey->reading, thread);
    for (bool more = frames_seek(&frames, search->loop); more; more = frames_next(&frames)) {
        oop locals[FRAME_LOCALS];
        for (unsigned i = 0, count = frames_locals(&frames, locals); i < count; i++)
            if (unwrap(search, locals[i], 1))
                return;
    }
}

static struct worker search_for_worker(const struct survey *survey, struct java_thread *thread)
{
    struct search search = {.survey = survey, .left = MAX_CANDIDATES};
    search.loop = thread_shape(survey, thread->thread)->loop;
    if (!search.loop && stack_is_whole(thread->thread->stack))
        return search.found;
    search.thread = thread_object(survey->reading, thread);
    if (search.thread && !consider(&search, search.thread) &&
        !unwrap(&search, thread_runnable(survey->reading, search.thread), MAX_WORKER_WRAPPERS)) {
        search.left = MAX_CANDIDATES;
        search_frames(&search, thread);
    }
    return search.found;
}

struct worker worker_find(const struct survey *survey, struct java_thread *thread)
{
    struct recall *recall = survey_recall(survey, thread->thread);
    if (!recall)
        return search_for_worker(survey, thread);
    if (recall->worker_epoch != survey->heap->epoch)
        recall->worker = search_for_worker(survey, thread);
    recall->worker_epoch = survey->heap->epoch;
    return recall->worker;
}

remote_addr worker_location(const struct survey *survey, struct java_thread *thread)
{
    return thread_shape(survey, thread->thread)->loop
               ? thread_runnable(survey->reading, thread_object(survey->reading, thread))
               : 0;
}
