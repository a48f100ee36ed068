/* Finds executors through the variables of their workers' loops, as the catalogue describes. */
#include <string.h>

#include "runtime/cpython/relations.h"

void python_pool_free(void *pointer)
{
    struct python_pool *pool = pointer;
    g_ptr_array_unref(pool->workers);
    g_free(pool);
}

/* Workers outlive an executor that nothing refers to, so a pool is known by its queue if it can be.
 */
static struct python_pool *pool_for(struct relations *relations, const struct executor_entry *entry,
                                    remote_addr object, remote_addr queue)
{
    struct objects *objects = relations->objects;
    if (object ? !is_instance(objects, object, entry->classes) : !queue)
        return nullptr;
    struct python_pool *pool = g_hash_table_lookup(relations->pool_by_key, as_key(queue ?: object));
    if (pool)
        return pool;
    pool = g_new(struct python_pool, 1);
    *pool = (struct python_pool){.executor = snapshot_add_executor(relations->reading->snapshot),
                                 .entry = entry,
                                 .object = object,
                                 .queue = queue,
                                 .workers = g_ptr_array_new()};
    g_ptr_array_add(relations->pools, pool);
    g_hash_table_insert(relations->pool_by_key, as_key(queue ?: object), pool);
    return pool;
}

/*
 * The only object of @classes among the values of @dict and of the dicts in it; or 0. That is how a
 * library keeps one object for each event loop, under keys that no path can name.
 */
static remote_addr sole_instance(struct objects *objects, remote_addr dict, char *const *classes)
{
    g_autoptr(GArray) values = ARRAY_OF(remote_addr);
    remote_addr found = 0;
    g_array_append_val(values, dict);
    for (guint at = 0; at < values->len; at++) {
        remote_addr value = g_array_index(values, remote_addr, at);
        struct entries entries = dict_entries(objects, value);
        while (entries_next(objects, &entries)) {
            if (values->len == MAX_NAMESPACE_ENTRIES)
                return 0;
            g_array_append_val(values, entries.value);
        }
        if (!is_instance(objects, value, classes))
            continue;
        if (found)
            return 0;
        found = value;
    }
    return found;
}

/* The first worker of a pool shows what all of them would. */
static struct python_pool *pool_of_loop(struct relations *relations,
                                        const struct executor_entry *entry, struct origin loop)
{
    struct objects *objects = relations->objects;
    remote_addr queue = python_path_object(objects, entry->worker.queue, loop);
    struct python_pool *pool = g_hash_table_lookup(relations->pool_by_key, as_key(queue));
    if (pool)
        return pool;
    remote_addr object = python_path_object(objects, entry->worker.pool, loop);
    if (shape_of(objects, object) == SHAPE_DICT && !is_instance(objects, object, entry->classes))
        object = sole_instance(objects, object, entry->classes);
    pool = pool_for(relations, entry, object,
                    queue ?: python_path_object(objects, entry->queue, FROM_OBJECT(object)));
    if (pool && python_path_count(objects, entry->worker.shut_down, loop) > 0)
        pool->executor->shut_down = TRI_YES;
    return pool;
}

static struct python_pool *pool_of_worker(struct relations *relations, struct python_thread *worker)
{
    struct cpython *python = relations->reading->python;
    struct python_pool *pool =
        g_hash_table_lookup(relations->pool_by_key, as_key(worker->found.queue));
    for (unsigned at = worker->frames->len; !pool && at-- > 0;) {
        const struct python_frame *loop = frame_at(worker, at);
        const struct executor_entry *entry =
            pattern_index_last(python->loops, loop->named->qualified);
        pool = entry ? pool_of_loop(relations, entry, FROM_FRAME(loop)) : nullptr;
        // The one thread of a forked child is inside the task that forked, and will not come back.
        if (pool && worker->tid == target_pid(python->target)) {
            pool->forked_by_worker = true;
            pool = nullptr;
        }
        worker->found.loop = at;
    }
    return pool;
}

static void enlist(struct relations *relations, struct python_thread *worker)
{
    struct python_pool *pool = pool_of_worker(relations, worker);
    if (!pool)
        return;
    g_ptr_array_add(pool->workers, worker);
    worker->found.queue = pool->queue;
    worker->thread->executor = pool->executor;
}

/* What the first step of @path would find in a call of @function with @arguments. */
static remote_addr argument_at(struct objects *objects, remote_addr function, remote_addr arguments,
                               const struct path *path)
{
    if (!path || !path->left.steps || g_strv_length(path->left.steps) != 1)
        return 0;
    remote_addr code = word_of(objects, function, objects->layout->function_code);
    int index = code_variable_index(objects, code, path->left.steps[0]);
    return index < 0 ? 0 : see_through(objects, item_at(objects, arguments, (uint64_t)index));
}

/*
 * A Thread forgets its target when it ends. One that has a target though the kernel no longer has
 * the thread was copied by a fork.
 */
static void consider_lost(struct relations *relations, remote_addr thread)
{
    struct cpython *python = relations->reading->python;
    struct objects *objects = relations->objects;
    remote_addr function = attribute_get(objects, thread, "_target");
    const struct frame *target = function_frame(objects, python->names, function);
    const struct executor_entry *entry =
        target ? pattern_index_last(python->loops, target->qualified) : nullptr;
    int64_t own_tid = 0;
    if (!entry || !int_read(objects, attribute_get(objects, thread, "_native_id"), &own_tid))
        return;
    int tid = target_host_tid(python->target, (int)own_tid);
    if (g_hash_table_contains(python->threads, as_key((uint64_t)tid)) ||
        task_state(python->target, tid) ||
        attribute_get(glimpse_anew(python), thread, "_target") != function)
        return;
    remote_addr arguments = attribute_get(objects, thread, "_args");
    struct python_pool *pool =
        pool_for(relations, entry, argument_at(objects, function, arguments, entry->worker.pool),
                 argument_at(objects, function, arguments, entry->worker.queue));
    if (!pool)
        return;
    char *name =
        pool->lost++ ? nullptr : text_read(objects, attribute_get(objects, thread, "_name"));
    size_t length = name ? strlen(name) : 0;
    while (length > 1 && strchr(G_CSET_DIGITS, name[length - 1]))
        name[--length] = '\0';
    if (length > 1 && strchr("_-", name[length - 1]))
        name[length - 1] = '\0';
    pool->executor->name = pool->executor->name ?: names_take(python->names, name);
}

/* The threading module keeps a weak reference to every Thread. */
static void find_lost_workers(struct relations *relations, remote_addr interpreter)
{
    struct objects *objects = relations->objects;
    g_autoptr(GHashTable) live = address_table_new(nullptr);
    FOR_EACH (const struct python_thread, thread, relations->reading->threads)
        if (thread->tid != target_pid(relations->reading->python->target))
            g_hash_table_add(live, as_key(thread->object));
    remote_addr all =
        dict_get(objects, python_module(objects, interpreter, "threading"), "_dangling");
    struct items references;
    items_open(objects, attribute_get(objects, all, "data"), &references);
    references.left = MIN(references.left, MAX_NAMESPACE_ENTRIES);
    for (remote_addr reference; (reference = items_next(objects, &references));) {
        remote_addr thread = see_through(objects, reference);
        if (!g_hash_table_contains(live, as_key(thread)))
            consider_lost(relations, thread);
    }
}

static void read_settings(struct relations *relations, const struct python_pool *pool)
{
    struct objects *objects = relations->objects;
    struct names *names = relations->reading->python->names;
    const struct executor_entry *entry = pool->entry;
    struct executor *executor = pool->executor;
    struct origin origin = FROM_OBJECT(pool->object);
    const struct type *type = type_of(objects, pool->object);
    executor->kind = names_string(names, entry->kind);
    executor->type = type ? names_string(names, type->name) : executor->kind;
    executor->growth = entry->growth;
    executor->role = entry->role;
    executor->core = python_path_count(objects, entry->core, origin);
    executor->max = python_path_count(objects, entry->max, origin);
    if (!pool->object || (!entry->max && entry->growth == GROWTH_FIXED))
        executor->core = executor->max = pool->workers->len + pool->lost;
    // It counts the lost workers against its maximum, and so never replaces them.
    if (pool->workers->len > 0 && executor->max != UNKNOWN && pool->lost > 0)
        executor->core = executor->max = MAX(executor->max - pool->lost, pool->workers->len);
    executor->workers_gone = pool->workers->len == 0;
    int64_t shut_down = python_path_count(objects, entry->shut_down, origin);
    if (executor->shut_down != TRI_YES && (shut_down != UNKNOWN || !pool->object))
        executor->shut_down = tristate_of(shut_down > 0);
}

static bool is_idle(const struct catalog *catalog, const struct python_thread *worker)
{
    unsigned loop = worker->found.loop;
    FOR_EACH (const struct frame_entry, entry, catalog->frames)
        if (loop > 0 && entry->tag == TAG_IDLE &&
            patterns_match(entry->match, frame_at(worker, loop)->named->qualified) &&
            patterns_match(entry->calls, frame_at(worker, loop - 1)->named->qualified))
            return true;
    return false;
}

/* Its limit and its empty queue would then make a pool that hangs look healthy. */
static bool lends_its_workers(const struct relations *relations, const struct python_pool *pool)
{
    struct origin origin = FROM_OBJECT(pool->object);
    int64_t running = python_path_count(relations->objects, pool->entry->running, origin);
    if (running == UNKNOWN ||
        running >= python_path_count(relations->objects, pool->entry->max, origin))
        return false;
    int64_t busy = 0;
    FOR_EACH (const struct python_thread, worker, pool->workers)
        busy += worker->at_rest && !is_idle(relations->reading->python->catalog, worker);
    return busy > running;
}

static void disband(struct relations *relations, struct python_pool *pool)
{
    GPtrArray *executors = relations->reading->snapshot->executors;
    FOR_EACH (struct python_thread, worker, pool->workers)
        worker->thread->executor = nullptr;
    g_hash_table_remove(relations->pool_by_key, as_key(pool->queue ?: pool->object));
    g_ptr_array_remove(executors, pool->executor);
    g_ptr_array_remove(relations->pools, pool);
    FOR_EACH (struct executor, executor, executors)
        executor->index = executor_at;
}

void python_find_executors(struct relations *relations)
{
    // A worker's loop is among its outermost frames, which mostly share a page.
    g_autoptr(GArray) outermost = ARRAY_OF(remote_addr);
    FOR_EACH (const struct python_thread, thread, relations->reading->threads)
        if (thread->frames->len > 0 && !thread->found.queue && outermost->len < MAX_CACHE_PAGES / 4)
            g_array_append_val(outermost, frame_at(thread, thread->frames->len - 1)->address);
    memory_prefetch(relations->objects->memory, outermost);
    FOR_EACH (struct python_thread, thread, relations->reading->threads)
        enlist(relations, thread);
    for (guint i = relations->pools->len; i-- > 0;)
        if (lends_its_workers(relations, relations->pools->pdata[i]))
            disband(relations, relations->pools->pdata[i]);
    FOR_EACH_VALUE (const remote_addr, interpreter, relations->reading->interpreters)
        if (relations->reading->plan->diagnose)
            find_lost_workers(relations, *interpreter);
    FOR_EACH (const struct python_pool, pool, relations->pools)
        read_settings(relations, pool);
}
