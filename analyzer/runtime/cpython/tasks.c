/* The tasks that each pool runs and has queued, and the waits for their futures. */
#include "base/tally.h"
#include "runtime/cpython/relations.h"
#include "runtime/cpython/turnover.h"

enum {
    QUEUE_TRIES = 8,
};

struct task_reader {
    struct relations *relations;
    struct objects *objects;
    GHashTable *entries; /* the struct task_entry of each type, or nullptr */
    GHashTable *names;   /* by the address of a function */
};

static const struct task_entry *entry_of(const struct task_reader *reader, remote_addr task)
{
    const struct type *type = type_of(reader->objects, task);
    gpointer found = nullptr;
    if (g_hash_table_lookup_extended(reader->entries, type, nullptr, &found))
        return found;
    FOR_EACH (struct task_entry, entry, reader->relations->reading->python->catalog->tasks)
        if (is_instance(reader->objects, task, entry->classes))
            found = entry;
    g_hash_table_insert(reader->entries, (gpointer)type, found);
    return found;
}

/* What @task calls in the end. Context.run, which asyncio puts around a function, is passed over.
 */
static remote_addr unwrap(const struct task_reader *reader, remote_addr task)
{
    struct objects *objects = reader->objects;
    const struct task_entry *entry = nullptr;
    for (unsigned depth = 0; depth < MAX_PYTHON_TASK_WRAPPERS && (entry = entry_of(reader, task));
         depth++) {
        remote_addr inner = python_path_object(objects, entry->runs, FROM_OBJECT(task));
        if (shape_of(objects, inner) == SHAPE_BUILTIN &&
            shape_of(objects, word_of(objects, inner, objects->layout->builtin_self)) ==
                SHAPE_CONTEXT)
            inner = item_at(objects, attribute_get(objects, task, "args"), 0) ?: inner;
        task = inner;
    }
    return task;
}

static char *name_callable(struct objects *objects, struct names *names, remote_addr callable)
{
    const struct layout *layout = objects->layout;
    const struct type *type = type_of(objects, callable);
    const struct frame *function = function_frame(objects, names, callable);
    if (function)
        return g_strdup(frame_short_name(function));
    if (type && type->shape == SHAPE_BUILTIN)
        return c_text_read(
            objects, word_of(objects, word_of(objects, callable, layout->builtin_definition), 0));
    if (type && type->shape == SHAPE_TYPE)
        type = type_at(objects, callable);
    return type ? g_strdup(type->name) : nullptr;
}

static const char *name_task(const struct task_reader *reader, remote_addr task)
{
    struct names *names = reader->relations->reading->python->names;
    remote_addr callable = unwrap(reader, task);
    const char *name = g_hash_table_lookup(reader->names, as_key(callable));
    if (!name) {
        name = names_take(names, name_callable(reader->objects, names, callable));
        g_hash_table_insert(reader->names, as_key(callable), (gpointer)name);
    }
    return name;
}

/* Whoever waits for the future of @task waits for @producer. */
static void link_future(const struct task_reader *reader, remote_addr task,
                        struct wait_edge producer)
{
    struct relations *relations = reader->relations;
    const struct python_reading *reading = relations->reading;
    const struct task_entry *entry =
        g_hash_table_size(relations->awaited) ? entry_of(reader, task) : nullptr;
    if (!entry)
        return;
    gpointer future = as_key(python_path_object(reader->objects, entry->future, FROM_OBJECT(task)));
    const GPtrArray *waits = g_hash_table_lookup(relations->awaited, future);
    if (!waits || python_path_count(reader->objects, entry->done, FROM_OBJECT(task)) > 0)
        return;
    // A worker that has moved on may have left the address to another task.
    if (producer.thread &&
        !python_thread_rests(reading->python, reading->threads->pdata[producer.thread->index]))
        return;
    producer.task = producer.executor ? name_task(reader, task) : nullptr;
    producer.certain = true;
    FOR_EACH (struct wait, wait, waits) {
        wait_add_edge(wait, producer);
        g_hash_table_insert(relations->missing, wait,
                            as_key(from_key(g_hash_table_lookup(relations->missing, wait)) - 1));
    }
    g_hash_table_remove(relations->awaited, future);
}

static bool find_task(const struct task_reader *reader, struct python_thread *worker,
                      const struct path *path)
{
    struct frame_findings *found = &worker->found;
    if (found->task_known || !path || !worker->at_rest)
        return found->task_known;
    found->task =
        python_path_object(reader->objects, path, FROM_FRAME(frame_at(worker, found->loop)));
    found->task_name = found->task ? name_task(reader, found->task) : nullptr;
    // The variable may have changed since the stack was read, and then the stack must tell.
    return found->task_known = python_thread_rests(reader->relations->reading->python, worker);
}

static void read_running(const struct task_reader *reader, const struct python_pool *pool)
{
    FOR_EACH (struct python_thread, worker, pool->workers) {
        struct thread *thread = worker->thread;
        const struct frame_findings *found = &worker->found;
        if (!find_task(reader, worker, pool->entry->worker.task))
            continue;
        if (!found->task) {
            thread->busy = found->loop == 0 ? TRI_NO : TRI_UNKNOWN;
            continue;
        }
        thread->busy = TRI_YES;
        thread->task = found->task_name;
        link_future(reader, found->task, (struct wait_edge){.thread = thread});
    }
}

/* The built-in container in which the pool's queue keeps its items; 0 if they are only counted. */
static remote_addr open_queue(const struct task_reader *reader, const struct python_pool *pool)
{
    struct cpython *python = reader->relations->reading->python;
    const struct type *type = type_of(reader->objects, pool->queue);
    const struct queue_entry *found = nullptr;
    if (!type)
        return 0;
    pool->executor->queue_type = names_string(python->names, type->name);
    FOR_EACH (const struct queue_entry, entry, python->catalog->queues)
        if (is_instance(reader->objects, pool->queue, entry->classes))
            found = entry;
    if (!found)
        return 0;
    int64_t capacity =
        python_path_count(reader->objects, found->capacity, FROM_OBJECT(pool->queue));
    pool->executor->queue_capacity = capacity > 0 ? capacity : UNLIMITED;
    if (found->length) {
        pool->executor->queued =
            python_path_count(reader->objects, found->length, FROM_OBJECT(pool->queue));
        pool->executor->deferred = 0;
    }
    return python_path_object(reader->objects, found->array, FROM_OBJECT(pool->queue));
}

static bool same_items(const struct items *a, const struct items *b)
{
    return a->array == b->array && a->at == b->at && a->room == b->room;
}

/* Copies up to @most items, and returns how many there are; UNKNOWN if it never stood still. */
static int64_t copy_queue(struct cpython *python, remote_addr container, unsigned most,
                          GArray *tasks)
{
    for (unsigned tries = 0; tries < QUEUE_TRIES; tries++) {
        struct items before;
        struct items after;
        if (!items_open(glimpse_anew(python), container, &before))
            continue;
        struct items items = before;
        g_array_set_size(tasks, 0);
        for (remote_addr task; tasks->len < most && (task = items_next(python->glimpse, &items));)
            g_array_append_val(tasks, task);
        if (!items_open(glimpse_anew(python), container, &after))
            continue;
        // A queue that moves fast can still be counted, if two counts agree closely.
        bool settled = same_items(&before, &after);
        bool close =
            ABS((int64_t)before.length - (int64_t)after.length) <= (int64_t)after.length / 8;
        if (!settled)
            g_array_set_size(tasks, 0);
        if (settled || (close && tries >= QUEUE_TRIES / 2))
            return (int64_t)before.length;
    }
    return UNKNOWN;
}

static bool could_be_starved(const struct python_pool *pool)
{
    FOR_EACH (const struct python_thread, worker, pool->workers)
        if (!worker->thread->wait)
            return false;
    return true;
}

static void read_queued(const struct task_reader *reader, const struct python_pool *pool)
{
    struct relations *relations = reader->relations;
    struct executor *executor = pool->executor;
    remote_addr container = open_queue(reader, pool);
    g_autoptr(GArray) tasks = ARRAY_OF(remote_addr);
    g_autoptr(Tally) types = tally_new();
    bool search = g_hash_table_size(relations->awaited) > 0 && could_be_starved(pool);
    if (!container)
        return;
    executor->queued = copy_queue(relations->reading->python, container,
                                  search ? MAX_QUEUE_TASKS_SEARCHED : MAX_QUEUE_TASKS_NAMED, tasks);
    executor->deferred = 0;
    executor->counted_by_queue = true;
    executor->completed =
        turnover_count(relations->reading->python->turnover, reader->objects, pool->queue, tasks);
    guint awaited = g_hash_table_size(relations->awaited);
    for (unsigned i = 0; i < tasks->len; i++) {
        // Tasks that a worker waits for are most often the last that were queued.
        bool head = i < MAX_QUEUE_TASKS_NAMED;
        remote_addr task = g_array_index(tasks, remote_addr,
                                         head ? i : tasks->len - 1 - (i - MAX_QUEUE_TASKS_NAMED));
        if (!head && g_hash_table_size(relations->awaited) == 0)
            break;
        // None tells a worker to end.
        if (shape_of(reader->objects, task) == SHAPE_NONE) {
            executor->queued--;
            continue;
        }
        const char *name = head ? name_task(reader, task) : nullptr;
        if (name)
            tally_add(types, name, 1);
        link_future(reader, task, (struct wait_edge){.executor = executor});
    }
    const GArray *ranked = tally_ranked(types);
    g_array_append_vals(executor->queued_types, ranked->data, ranked->len);
    // The backlog that a worker's child inherits is the parent's to run.
    if (pool->forked_by_worker && awaited == g_hash_table_size(relations->awaited))
        executor->workers_gone = false;
}

/* One future whose producer is unseen is enough to end a wait for any of them. */
static void allow_for_unseen(struct relations *relations)
{
    struct snapshot *snapshot = relations->reading->snapshot;
    FOR_EACH (struct wait, wait, snapshot->waits)
        if (!wait->needs_all && wait->edges->len > 0 &&
            g_hash_table_lookup(relations->missing, wait))
            wait_add_edge(wait, (struct wait_edge){
                                    .wait = snapshot_add_wait(snapshot, WAIT_FUTURE, wait->type),
                                    .certain = true});
}

void python_read_tasks(struct relations *relations)
{
    g_autoptr(GHashTable) entries = address_table_new(nullptr);
    g_autoptr(GHashTable) names = address_table_new(nullptr);
    struct task_reader reader = {relations, relations->objects, entries, names};
    FOR_EACH (const struct python_pool, pool, relations->pools)
        read_running(&reader, pool);
    FOR_EACH (const struct python_pool, pool, relations->pools)
        read_queued(&reader, pool);
    allow_for_unseen(relations);
}
