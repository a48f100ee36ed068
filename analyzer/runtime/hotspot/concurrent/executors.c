#include "runtime/hotspot/concurrent/executors.h"

#include <string.h>

#include "base/clock.h"
#include "runtime/hotspot/concurrent/frames.h"
#include "runtime/hotspot/concurrent/lore.h"
#include "runtime/hotspot/concurrent/paths.h"
#include "runtime/hotspot/concurrent/tasks.h"
#include "runtime/hotspot/concurrent/workers.h"

enum {
    REJECTING_FRAMES = 3,
};

struct pool_unit {
    struct survey *survey;
    struct pool *pool;
};

struct progress {
    struct survey *survey;
    unsigned next_thread;
};

void pool_free(struct pool *pool)
{
    g_array_unref(pool->workers);
    g_free(pool);
}

oop pool_object(const struct survey *survey, struct pool *pool)
{
    if (pool->epoch == survey->heap->epoch)
        return pool->object;
    FOR_EACH_VALUE (const unsigned, index, pool->workers) {
        pool->object = worker_find(survey, reading_thread(survey->reading, *index)).pool;
        if (pool->object) {
            pool->epoch = survey->heap->epoch;
            return pool->object;
        }
    }
    return 0;
}

struct pool *executors_find(struct survey *survey, oop object)
{
    if (survey->by_object_epoch != survey->heap->epoch) {
        survey->by_object_epoch = survey->heap->epoch;
        g_hash_table_remove_all(survey->by_object);
        FOR_EACH (struct pool, pool, survey->pools)
            g_hash_table_insert(survey->by_object, as_key(pool_object(survey, pool)), pool);
    }
    return object ? g_hash_table_lookup(survey->by_object, as_key(object)) : nullptr;
}

static struct pool *pool_new(struct survey *survey, oop object)
{
    struct pool *pool = g_new(struct pool, 1);
    *pool = (struct pool){
        .executor = snapshot_add_executor(survey->reading->snapshot),
        .entry = object_roles(survey, object)->executor,
        .workers = ARRAY_OF(unsigned),
        .object = object,
        .epoch = survey->heap->epoch,
    };
    pool->executor->kind = names_string(survey->reading->vm->names, pool->entry->kind);
    pool->executor->type = heap_type(survey->heap, object);
    pool->executor->role = pool->entry->role;
    g_ptr_array_add(survey->pools, pool);
    g_hash_table_insert(survey->by_object, as_key(object), pool);
    return pool;
}

static void find_rejecter(struct survey *survey, struct java_thread *thread,
                          const struct frame *rejecting)
{
    struct frames frames = frames_of(survey->reading, thread);
    bool more = frames_seek(&frames, rejecting);
    // Compiled code may have dropped the executor from that frame, but not from its callers.
    for (unsigned i = 0; more && i < REJECTING_FRAMES; i++, more = frames_next(&frames)) {
        oop locals[FRAME_LOCALS];
        const struct pool *pool =
            frames_locals(&frames, locals) ? executors_find(survey, locals[0]) : nullptr;
        if (pool) {
            thread->thread->rejected_by = pool->executor;
            return;
        }
    }
}

static void find_members(void *context, unsigned)
{
    struct survey *survey = context;
    struct reading *reading = survey->reading;
    snapshot_clear_relations(reading->snapshot);
    g_ptr_array_set_size(survey->pools, 0);
    FOR_EACH_VALUE (struct java_thread, thread, reading->threads) {
        survey_prefetch(survey, thread->thread->index, worker_location);
        struct worker worker = worker_find(survey, thread);
        if (!worker.entry)
            continue;
        struct pool *pool = executors_find(survey, worker.pool) ?: pool_new(survey, worker.pool);
        g_array_append_val(pool->workers, thread->thread->index);
        thread->thread->executor = pool->executor;
        pool->executor->carries_virtual |= g_strcmp0(heap_type(survey->heap, worker.object),
                                                     "jdk.internal.misc.CarrierThread") == 0;
    }
    FOR_EACH_VALUE (struct java_thread, thread, reading->threads) {
        const struct shape *shape = thread_shape(survey, thread->thread);
        survey->forks_from_outside |=
            shape->forks_from_outside && stack_is_whole(thread->thread->stack);
        if (shape->rejecting)
            find_rejecter(survey, thread, shape->rejecting);
    }
}

static int64_t count_at(struct heap *heap, oop object, const struct path *path)
{
    int64_t count = path_number(heap, object, path, UNKNOWN);
    return MAX(count, UNKNOWN);
}

static enum tristate flag_at(struct heap *heap, oop object, const struct path *path)
{
    int64_t flag = count_at(heap, object, path);
    return flag == UNKNOWN ? TRI_UNKNOWN : tristate_of(flag);
}

static int64_t size_at(struct heap *heap, oop object, const struct path *path)
{
    int64_t size = count_at(heap, object, path);
    return size >= INT32_MAX ? UNLIMITED : size;
}

static void read_settings(const struct survey *survey, const struct pool *pool, oop object)
{
    struct heap *heap = survey->heap;
    const struct executor_entry *entry = pool->entry;
    struct executor *executor = pool->executor;
    executor->growth = entry->growth;
    executor->core = size_at(heap, object, entry->core);
    executor->max = size_at(heap, object, entry->max);
    // A pool of size 0 still starts one worker.
    executor->max = executor->max == 0 ? 1 : executor->max;
    int64_t keep_alive_ms = size_at(heap, object, entry->keep_alive_ms);
    executor->keep_alive_ns = keep_alive_ms == UNKNOWN || keep_alive_ms == UNLIMITED
                                  ? count_at(heap, object, entry->keep_alive_ns)
                                  : keep_alive_ms * NS_PER_MS;
    executor->core_times_out = flag_at(heap, object, entry->core_times_out);
    executor->shut_down = flag_at(heap, object, entry->shut_down);
    executor->completed = count_at(heap, object, entry->completed);
    executor->rejected = count_at(heap, object, entry->rejected);
    oop policy = path_object(heap, object, entry->policy);
    const struct policy_entry *known = object_roles(survey, policy)->policy;
    executor->policy_type = heap_type(heap, policy);
    executor->policy = known ? known->does : POLICY_UNKNOWN;
}

static void read_worker(const struct survey *survey, const struct pool *pool,
                        struct java_thread *member, oop object)
{
    struct heap *heap = survey->heap;
    const struct worker_entry *entry = &pool->entry->worker;
    struct executor *executor = pool->executor;
    struct thread *thread = member->thread;
    thread->busy = flag_at(heap, object, entry->busy);
    thread->completed = count_at(heap, object, entry->completed);
    if (executor->completed != UNKNOWN && thread->completed != UNKNOWN)
        executor->completed += MIN(thread->completed, INT64_MAX - 1 - executor->completed);
    if (entry->shut_down && executor->shut_down != TRI_NO)
        executor->shut_down = flag_at(heap, object, entry->shut_down);
}

static void set_backlog(const struct survey *survey, const struct pool *pool, oop object,
                        struct backlog *backlog, bool has_idle)
{
    struct executor *executor = pool->executor;
    executor->queue_type = backlog->type;
    executor->queued = backlog->queued;
    executor->deferred = backlog->deferred;
    executor->queue_capacity = pool->entry->queue_capacity
                                   ? size_at(survey->heap, object, pool->entry->queue_capacity)
                                   : backlog->capacity;
    if (!backlog->type)
        executor->queued = executor->deferred = executor->queue_capacity = UNKNOWN;
    // A core has no clock, but a worker would not idle beside a task that is due.
    else if (executor->queued == UNKNOWN && survey->now_ns < 0 && has_idle)
        executor->queued = 0;
    if (backlog->too_long && !has_idle && !heap_raced(survey->heap))
        survey->reading->snapshot->incomplete =
            "collections left no time to count the queue of a busy pool";
    if (backlog->own_rules && executor->growth == GROWTH_QUEUE_FIRST)
        executor->growth = GROWTH_UNKNOWN;
    const GArray *types = tally_ranked(backlog->types);
    g_array_set_size(executor->queued_types, 0);
    g_array_append_vals(executor->queued_types, types->data, types->len);
}

static void read_pool(void *context, unsigned attempt)
{
    const struct pool_unit *unit = context;
    const struct survey *survey = unit->survey;
    struct pool *pool = unit->pool;
    struct heap *heap = survey->heap;
    uint64_t effort = survey->reading->plan->diagnose ? queues_effort(attempt) : 0;
    oop object = pool_object(survey, pool);
    g_autoptr(Tally) types = tally_new();
    struct backlog backlog = {.types = types};
    bool has_idle = false;
    read_settings(survey, pool, object);
    FOR_EACH_VALUE (const unsigned, index, pool->workers) {
        struct java_thread *member = reading_thread(survey->reading, *index);
        oop worker = worker_find(survey, member).object;
        read_worker(survey, pool, member, worker);
        has_idle |= shape_is_idle(thread_shape(survey, member->thread));
        queues_measure(survey, path_object(heap, worker, pool->entry->worker.queue), effort,
                       &backlog);
    }
    queues_measure(survey, path_object(heap, object, pool->entry->queue), effort, &backlog);
    set_backlog(survey, pool, object, &backlog, has_idle);
}

/* An attempt goes on where the last one was cut short. */
static void name_tasks(void *context, unsigned)
{
    struct progress *progress = context;
    const struct survey *survey = progress->survey;
    for (; progress->next_thread < survey->reading->platform_count; progress->next_thread++) {
        struct java_thread *member = reading_thread(survey->reading, progress->next_thread);
        struct thread *thread = member->thread;
        survey_prefetch(survey, thread->index, task_location);
        if (thread->executor && thread->busy != TRI_NO && !thread->executor->carries_virtual)
            thread->task = task_type(survey, task_running(survey, member));
        if (heap_raced(survey->heap))
            return;
    }
}

bool executors_read(struct survey *survey)
{
    if (!heap_read_unit(survey->heap, find_members, survey))
        return false;
    FOR_EACH (struct pool, pool, survey->pools)
        if (!heap_read_unit(survey->heap, read_pool, &(struct pool_unit){survey, pool}))
            return false;
    return !survey->reading->plan->diagnose ||
           heap_read_unit(survey->heap, name_tasks, &(struct progress){survey, 0});
}

struct pool *executors_add(struct survey *survey, oop object, const char *name)
{
    struct pool *pool = executors_find(survey, object);
    if (pool || !object_roles(survey, object)->executor || heap_raced(survey->heap))
        return pool;
    pool = pool_new(survey, object);
    pool->executor->name = name;
    read_pool(&(struct pool_unit){survey, pool}, 0);
    if (!heap_raced(survey->heap))
        return pool;
    GPtrArray *executors = survey->reading->snapshot->executors;
    g_ptr_array_set_size(executors, (int)executors->len - 1);
    g_ptr_array_set_size(survey->pools, (int)survey->pools->len - 1);
    g_hash_table_remove(survey->by_object, as_key(object));
    return nullptr;
}

bool pool_visit_tasks(const struct survey *survey, struct pool *pool, uint64_t limit,
                      task_visitor visit, void *context)
{
    struct heap *heap = survey->heap;
    const struct executor_entry *entry = pool->entry;
    oop queues = path_object(heap, pool_object(survey, pool), entry->queue);
    bool complete = queues_visit(survey, queues, limit, visit, context);
    if (!entry->worker.queue)
        return complete;
    FOR_EACH_VALUE (const unsigned, index, pool->workers) {
        struct java_thread *thread = reading_thread(survey->reading, *index);
        queues = path_object(heap, worker_find(survey, thread).object, entry->worker.queue);
        pool->queue_owner = thread->thread;
        complete &= queues_visit(survey, queues, limit, visit, context);
    }
    pool->queue_owner = nullptr;
    return complete;
}
