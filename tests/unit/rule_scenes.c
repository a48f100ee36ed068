#include "unit/rule_scenes.h"

enum {
    WORKERS = 4,
};

static struct thread *thread_at(const struct scene *scene, unsigned index)
{
    return scene->snapshot->threads->pdata[index];
}

static struct executor *pool_in(struct scene *scene, int queued, enum thread_state state,
                                const char *frames)
{
    struct executor *pool = scene_pool(scene, WORKERS, queued);
    for (int i = 0; i < WORKERS; i++)
        scene_worker(scene, pool, "orders", state, frames);
    return pool;
}

static struct executor *idle_pool(struct scene *scene)
{
    return pool_in(scene, 0, THREAD_WAITING, nullptr);
}

/** Each worker from @first on completes a task for each sample. */
static void progress(struct scene *scene, struct executor *pool, unsigned first)
{
    for (unsigned i = first; i < WORKERS; i++) {
        thread_at(scene, i)->completed = scene->sample;
        pool->completed += scene->sample;
    }
}

static void stopped(struct scene *scene)
{
    idle_pool(scene);
    scene->snapshot->halted = scene->sick ? "stopped" : nullptr;
}

static void collecting(struct scene *scene)
{
    idle_pool(scene);
    scene->snapshot->gc_ns = scene->snapshot->time_ns * (scene->sick ? 9 : 1) / 10;
    scene->snapshot->gc_count = scene->sample;
}

static void locked(struct scene *scene)
{
    struct thread *one = scene_thread(scene, "debit", THREAD_BLOCKED, IN_WORK);
    struct thread *other =
        scene_thread(scene, "credit", scene->sick ? THREAD_BLOCKED : THREAD_RUNNABLE, IN_WORK);
    scene_wait(scene, one, WAIT_LOCK, (struct wait_edge){.thread = other, .certain = true});
    if (scene->sick)
        scene_wait(scene, other, WAIT_LOCK, (struct wait_edge){.thread = one, .certain = true});
}

static void starved(struct scene *scene)
{
    struct executor *pool = pool_in(scene, scene->sick ? 8 : 0, THREAD_WAITING, IN_GET);
    struct executor *source = scene->sick ? pool : scene_pool(scene, 1, 0);
    if (!scene->sick)
        scene_worker(scene, source, "profiles", THREAD_RUNNABLE, IN_WORK);
    for (unsigned i = 0; i < WORKERS; i++)
        scene_wait(scene, thread_at(scene, i), WAIT_FUTURE,
                   (struct wait_edge){.executor = source, .certain = true});
}

static void pinned(struct scene *scene)
{
    struct executor *carriers =
        pool_in(scene, scene->sick ? 50 : 0, THREAD_WAITING, "jdk.internal.vm.Continuation.run");
    carriers->carries_virtual = true;
    for (unsigned i = 0; i < WORKERS; i++) {
        struct thread *mounted = scene_thread(scene, "", THREAD_TIMED_WAITING, IN_SLEEP);
        mounted->is_virtual = true;
        mounted->pin = PIN_MONITOR;
        mounted->carrier = thread_at(scene, i);
    }
}

static void exhausted(struct scene *scene)
{
    pool_in(scene, 0, THREAD_TIMED_WAITING,
            scene->sick ? "com.zaxxer.hikari.util.ConcurrentBag.borrow shop.Orders.load" : nullptr);
}

static void convoy(struct scene *scene)
{
    struct executor *pool = scene_pool(scene, WORKERS, 0);
    struct thread *holder = scene_worker(scene, pool, "orders", THREAD_TIMED_WAITING, IN_SLEEP);
    struct wait *lock =
        scene_wait(scene, scene_worker(scene, pool, "orders", THREAD_BLOCKED, IN_WORK), WAIT_LOCK,
                   (struct wait_edge){.thread = holder, .certain = true});
    for (int i = 2; i < WORKERS; i++) {
        if (scene->sick)
            scene_worker(scene, pool, "orders", THREAD_BLOCKED, IN_WORK)->wait = lock;
        else
            scene_worker(scene, pool, "orders", THREAD_WAITING, nullptr);
    }
}

static void event_loop(struct scene *scene)
{
    g_autofree char *frames = g_strconcat(scene->sick ? IN_READ : IN_WORK,
                                          " io.netty.channel.nio.NioEventLoop.run", nullptr);
    scene_thread(scene, "nioEventLoopGroup-2-1", THREAD_RUNNABLE, frames);
}

static void monopolised(struct scene *scene)
{
    pool_in(scene, scene->sick ? 20 : 0, THREAD_RUNNABLE, IN_READ);
}

/* Too little time on the run queue for a finding, unless the quota is the cause. */
static void throttled(struct scene *scene)
{
    struct snapshot *snapshot = scene->snapshot;
    progress(scene, pool_in(scene, 0, THREAD_RUNNABLE, IN_WORK), 0);
    FOR_EACH (struct thread, thread, snapshot->threads)
        thread->run_queue_ns = thread->cpu_ns = snapshot->time_ns / 2;
    snapshot->capacity.quota_millicores = 2000;
    snapshot->capacity.throttled_ns = scene->sick ? snapshot->time_ns / 2 : 0;
}

static void short_of_cpu(struct scene *scene)
{
    progress(scene, pool_in(scene, 0, THREAD_RUNNABLE, IN_WORK), 0);
    FOR_EACH (struct thread, thread, scene->snapshot->threads) {
        thread->run_queue_ns = scene->snapshot->time_ns * (scene->sick ? 8 : 1) / 10;
        thread->cpu_ns = scene->snapshot->time_ns - thread->run_queue_ns;
    }
}

static void shut_down(struct scene *scene)
{
    struct executor *pool = pool_in(scene, 0, THREAD_RUNNABLE, IN_READ);
    pool->shut_down = TRI_YES;
    if (!scene->sick)
        progress(scene, pool, 0);
}

static void capped(struct scene *scene)
{
    struct executor *pool = idle_pool(scene);
    pool->max = 16;
    pool->queue_capacity = scene->sick ? UNLIMITED : 100;
}

/* The twin is a batch that drains. */
static void saturated(struct scene *scene)
{
    int change = WORKERS * (int)scene->sample;
    progress(scene,
             pool_in(scene, 500 + (scene->sick ? change : -change), THREAD_RUNNABLE, IN_WORK), 0);
}

static void losing(struct scene *scene)
{
    struct executor *pool = scene_pool(scene, WORKERS, 0);
    for (int i = 0; i < WORKERS; i++)
        scene_worker(scene, pool, "orders", THREAD_RUNNABLE, i == 0 ? IN_READ : nullptr);
    progress(scene, pool, scene->sick);
}

static void handed_back(struct scene *scene)
{
    scene_thread(scene, "importer", THREAD_RUNNABLE,
                 scene->sick ? IN_WORK
                     " java.util.concurrent.ThreadPoolExecutor$CallerRunsPolicy.rejectedExecution"
                             : IN_WORK);
}

static void not_accepting(struct scene *scene)
{
    struct listener listener = {.address = "127.0.0.1:80",
                                .backlog = scene->sick ? 10 : scene->sample % 2};
    idle_pool(scene);
    scene->snapshot->listeners = g_array_append_val(ARRAY_OF(struct listener), listener);
}

static void exploding(struct scene *scene)
{
    struct executor *pool = scene_pool(scene, 0, 0);
    pool->max = scene->sick ? G_MAXINT32 : 400;
    pool->queue_capacity = 0;
    for (int i = 0; i < 300; i++)
        scene_worker(scene, pool, "hooks", THREAD_WAITING, nullptr);
}

static void leaked_executors(struct scene *scene)
{
    for (int i = 0; i < (scene->sick ? 100 : 99); i++) {
        g_autofree char *prefix = g_strdup_printf("export-%d-worker", i);
        scene_worker(scene, scene_pool(scene, 1, 0), prefix, THREAD_WAITING, nullptr);
    }
}

/* The twin's value differs between the workers too, but stays as it is. */
static void leaked_context(struct scene *scene)
{
    progress(scene, idle_pool(scene), 0);
    FOR_EACH (struct thread, thread, scene->snapshot->threads) {
        struct local_values local = {.field = "shop.Context.CURRENT",
                                     .type = "shop.Context",
                                     .count = 1,
                                     .bytes = 64,
                                     .fingerprint =
                                         thread->index + (scene->sick ? 10 * scene->sample : 0)};
        g_array_append_val(thread->locals, local);
    }
}

static void virtual_locals(struct scene *scene)
{
    struct local_values local = {
        .field = "shop.Codec.BUFFER", .type = "byte[]", .count = 1, .bytes = 1 << 20};
    for (int i = 0; i < 120; i++) {
        struct thread *thread = scene_thread(scene, "", THREAD_TIMED_WAITING, IN_SLEEP);
        thread->is_virtual = true;
        thread->locals = g_array_append_vals(ARRAY_OF(struct local_values), &local, scene->sick);
    }
}

static void failed(struct scene *scene)
{
    struct failed_task task = {
        .task = "shop.Refresh", .exception = "java.io.IOException", .periodic = true, .count = 1};
    idle_pool(scene);
    scene->snapshot->failed_tasks =
        g_array_append_vals(ARRAY_OF(struct failed_task), &task, scene->sick);
}

static void unbounded(struct scene *scene)
{
    idle_pool(scene)->queue_capacity = scene->sick ? UNLIMITED : 100;
}

static void discarding(struct scene *scene)
{
    idle_pool(scene)->policy = scene->sick ? POLICY_DISCARD : POLICY_ABORT;
}

static void unnamed(struct scene *scene)
{
    scene_worker(scene, scene_pool(scene, 1, 0), scene->sick ? "pool-1-thread" : "orders",
                 THREAD_WAITING, nullptr);
}

static void pooled_virtual(struct scene *scene)
{
    idle_pool(scene);
    FOR_EACH (struct thread, thread, scene->snapshot->threads)
        thread->is_virtual = scene->sick;
}

const struct rule_scene rule_scenes[] = {
    {"process-stopped", SEVERITY_WARNING, stopped},
    {"gc-thrash", SEVERITY_WARNING, collecting},
    {"deadlock", SEVERITY_CRITICAL, locked},
    {"pool-starved", SEVERITY_CRITICAL, starved},
    {"carriers-pinned", SEVERITY_CRITICAL, pinned},
    {"resource-exhausted", SEVERITY_WARNING, exhausted},
    {"lock-convoy", SEVERITY_WARNING, convoy},
    {"event-loop-blocked", SEVERITY_WARNING, event_loop},
    {"pool-monopolised", SEVERITY_WARNING, monopolised},
    {"cpu-starved", SEVERITY_WARNING, short_of_cpu},
    {"cpu-starved", SEVERITY_WARNING, throttled},
    {"shutdown-stuck", SEVERITY_WARNING, shut_down},
    {"max-unreachable", SEVERITY_INFO, capped},
    {"pool-saturated", SEVERITY_WARNING, saturated},
    {"worker-lost", SEVERITY_WARNING, losing},
    {"caller-runs", SEVERITY_INFO, handed_back},
    {"not-accepting", SEVERITY_WARNING, not_accepting},
    {"thread-explosion", SEVERITY_WARNING, exploding},
    {"executor-leak", SEVERITY_WARNING, leaked_executors},
    {"thread-local-leak", SEVERITY_WARNING, leaked_context},
    {"virtual-thread-locals", SEVERITY_WARNING, virtual_locals},
    {"task-failed", SEVERITY_WARNING, failed},
    {"unbounded-queue", SEVERITY_INFO, unbounded},
    {"tasks-discarded", SEVERITY_INFO, discarding},
    {"unnamed-pool", SEVERITY_INFO, unnamed},
    {"virtual-threads-pooled", SEVERITY_INFO, pooled_virtual},
    {},
};
