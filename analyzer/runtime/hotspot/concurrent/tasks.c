#include "runtime/hotspot/concurrent/tasks.h"

#include "runtime/hotspot/concurrent/frames.h"
#include "runtime/hotspot/concurrent/lore.h"
#include "runtime/hotspot/virtual/continuation.h"

/* The one task that @outer refers to. Of a catalogued wrapper, the first. */
static oop inner_task(const struct survey *survey, oop outer, struct klass *klass)
{
    struct heap *heap = survey->heap;
    const struct roles *roles = class_roles(survey, klass);
    if (klass->traits & (TRAIT(IS_COMPLETION) | TRAIT(IS_ASYNC_START)))
        return heap_ref(heap, outer, "fn");
    if (klass->traits & TRAIT(IS_FUTURE_TASK))
        return heap_ref(heap, outer, "callable");
    const GArray *offsets = klass_references(heap->classes, klass);
    oop found = 0;
    for (guint i = 0; roles->is_task && i < offsets->len; i++) {
        oop inner = heap_load(heap, outer + g_array_index(offsets, uint32_t, i));
        if (inner == outer || roles->declared[i] == DECLARED_FUTURE ||
            !object_roles(survey, inner)->is_task)
            continue;
        if (roles->is_wrapper)
            return inner;
        if (found)
            return 0;
        found = inner;
    }
    return found;
}

/*
 * An application's class with a task in a field may be a decorator, or may have a callback. It is
 * taken for a decorator only if a known wrapper lies inside.
 */
const char *task_type(const struct survey *survey, oop task)
{
    const char *type = nullptr;
    bool settled = false;
    bool in_future = false;
    struct klass *klass = nullptr;
    for (unsigned depth = 0; depth < MAX_WRAPPERS && (klass = heap_class(survey->heap, task));
         depth++) {
        const struct roles *roles = class_roles(survey, klass);
        if (settled && in_future)
            break;
        if (!settled || roles->is_wrapper) {
            type = klass->type;
            settled =
                !roles->is_wrapper && !roles->is_library && !(klass->traits & TRAIT(IS_LAMBDA));
        }
        in_future |= class_is_future_task(klass);
        task = inner_task(survey, task, klass);
    }
    return type;
}

oop thread_runnable(const struct reading *reading, oop thread)
{
    struct heap *heap = reading->heap;
    if (heap_is(heap, thread, IS_VIRTUAL_THREAD))
        return heap_ref(heap, continuation_of(reading, thread), "target");
    oop holder = thread_holder(heap, thread);
    return heap_ref(heap, holder, holder == thread ? "target" : "task");
}

static oop find_running(const struct survey *survey, const struct java_thread *worker)
{
    const struct pool *pool = survey_pool(survey, worker->thread);
    const struct shape *shape = thread_shape(survey, worker->thread);
    if (!pool || !shape->loop || shape_is_idle(shape))
        return 0;
    struct frames frames = frames_of(survey->reading, worker);
    struct frames outermost = {};
    while (frames_next(&frames) && frames.scope->frame != shape->loop)
        if (shape->runs_futures && frame_runs_future(survey, frames.scope->frame))
            outermost = frames;
    if (frames.activation == frames.end)
        return 0;
    oop locals[FRAME_LOCALS];
    unsigned count = frames_locals(&frames, locals);
    double number = pool->entry->task_local;
    if (number > 0)
        return number < count ? locals[(unsigned)number] : 0;
    if (outermost.scope && frames_locals(&outermost, locals) > 0)
        return locals[0];
    for (unsigned i = 1; !outermost.scope && i < count; i++)
        if (object_roles(survey, locals[i])->is_task)
            return locals[i];
    return 0;
}

oop task_running(const struct survey *survey, const struct java_thread *worker)
{
    struct recall *recall = survey_recall(survey, worker->thread);
    if (!recall)
        return find_running(survey, worker);
    if (recall->task_epoch != survey->heap->epoch)
        recall->task = find_running(survey, worker);
    recall->task_epoch = survey->heap->epoch;
    return recall->task;
}

remote_addr task_location(const struct survey *survey, struct java_thread *thread)
{
    const struct shape *shape = thread_shape(survey, thread->thread);
    const struct recall *recall = survey_recall(survey, thread->thread);
    if (recall && recall->task_epoch == survey->heap->epoch)
        return recall->task;
    return thread->thread->executor && !shape_is_idle(shape)
               ? frame_address(survey->reading, thread, shape->loop)
               : 0;
}
