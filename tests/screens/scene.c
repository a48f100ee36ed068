#include "screens/scene.h"

#include <stdio.h>
#include <string.h>

#include "base/tally.h"
#include "pipeline/recorder.h"

#define JUC "java.util.concurrent."
#define WORKER                                                                                     \
    JUC "ThreadPoolExecutor.runWorker " JUC "ThreadPoolExecutor$Worker.run java.lang.Thread.run"
#define TASK JUC "FutureTask.run " WORKER
#define PARK "jdk.internal.misc.Unsafe.park " JUC "locks.LockSupport.park "
#define IDLE PARK JUC "LinkedBlockingQueue.take " JUC "ThreadPoolExecutor.getTask " WORKER
#define AWAITING                                                                                   \
    PARK JUC "FutureTask.awaitDone " JUC "FutureTask.get shop.OrderService.summary " TASK
#define SENDING                                                                                    \
    "sun.nio.ch.SocketDispatcher.read0 sun.nio.ch.NioSocketImpl.read "                             \
    "java.net.Socket$SocketInputStream.read "                                                      \
    "shop.Mailer.send " TASK
#define DRAWING "java.util.Arrays.fill shop.Invoice.draw " TASK

#define START_NS (INT64_C(1767276000) * NS_PER_S)

struct stage {
    struct scene scene;
    struct names *names;
    struct snapshot *snapshot;
    unsigned sample;
    GHashTable *stacks;
};

static const char *marked(const struct stage *stage, const char *text)
{
    return names_take(stage->names, g_strconcat(stage->scene.marking ?: "", text, nullptr));
}

static const struct stack *stack_of(const struct stage *stage, const char *functions)
{
    const struct stack *stack = g_hash_table_lookup(stage->stacks, functions);
    if (stack)
        return stack;
    g_auto(GStrv) words = g_strsplit(functions, " ", -1);
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    for (char **word = words; *word; word++) {
        bool own = g_str_has_prefix(*word, "shop.");
        const char *name = function_short_name(*word);
        g_autofree char *file = g_strdup_printf("%.*s.java", (int)strcspn(name, ".$"), name);
        g_ptr_array_add(frames, (gpointer)names_frame(
                                    stage->names,
                                    own ? marked(stage, *word) : names_string(stage->names, *word),
                                    own ? marked(stage, file) : names_string(stage->names, file),
                                    (int)strlen(*word)));
    }
    stack = names_stack(stage->names, (const struct frame **)frames->pdata, frames->len,
                        STACK_COMPLETE);
    g_hash_table_insert(stage->stacks, (gpointer)functions, (gpointer)stack);
    return stack;
}

static struct executor *add_executor(const struct stage *stage, int workers, int64_t completed)
{
    struct executor *executor = snapshot_add_executor(stage->snapshot);
    executor->kind = names_string(stage->names, "ThreadPoolExecutor");
    executor->type = names_string(stage->names, JUC "ThreadPoolExecutor");
    executor->queue_type = marked(stage, JUC "LinkedBlockingQueue");
    executor->growth = GROWTH_QUEUE_FIRST;
    executor->policy = POLICY_ABORT;
    executor->shut_down = TRI_NO;
    executor->core = executor->max = workers;
    executor->keep_alive_ns = 60 * NS_PER_S;
    executor->completed = completed;
    executor->queued = executor->deferred = 0;
    executor->queue_capacity = 100;
    return executor;
}

static struct thread *add_worker(const struct stage *stage, const struct executor *executor,
                                 const char *prefix, int number, const char *functions)
{
    g_autofree char *name = g_strdup_printf("%s-%d", prefix, number);
    struct thread *thread = snapshot_add_thread(stage->snapshot);
    bool idle = g_str_equal(functions, IDLE);
    thread->id = thread->index + 1;
    thread->tid = 4122 + (int)thread->index;
    thread->name = marked(stage, name);
    thread->stack = stack_of(stage, functions);
    thread->state = g_str_has_prefix(functions, PARK) ? THREAD_WAITING : THREAD_RUNNABLE;
    thread->still = thread->state == THREAD_WAITING;
    thread->executor = executor;
    thread->busy = tristate_of(!idle);
    thread->completed = executor->completed / executor->max;
    thread->cpu_ns = thread->completed * NS_PER_MS;
    thread->run_queue_ns = 0;
    thread->locals = ARRAY_OF(struct local_values);
    thread->locals_off_task = idle;
    return thread;
}

static void add_orders(const struct stage *stage)
{
    struct scene scene = stage->scene;
    bool starved = stage->sample >= scene.starved_from && stage->sample <= scene.starved_to;
    struct executor *executor =
        add_executor(stage, 4, 40 * (starved ? scene.starved_from : stage->sample));
    const char *task = marked(stage, "shop.ProfileQuery");
    if (starved) {
        executor->queued = 4 + 3 * MIN(stage->sample - scene.starved_from, 30);
        g_array_append_vals(executor->queued_types,
                            &(struct tally_entry){task, (unsigned)executor->queued}, 1);
    }
    for (int i = 1; i <= 4; i++) {
        struct thread *thread =
            add_worker(stage, executor, "order-worker", i, starved ? AWAITING : IDLE);
        if (!starved)
            continue;
        struct wait *wait =
            snapshot_add_wait(stage->snapshot, WAIT_FUTURE, marked(stage, JUC "FutureTask"));
        wait_add_edge(wait,
                      (struct wait_edge){.executor = executor, .task = task, .certain = true});
        thread->wait = wait;
    }
}

static void add_mail(const struct stage *stage)
{
    const struct executor *executor = add_executor(stage, 6, 12 * stage->sample);
    for (int i = 1; i <= 6; i++) {
        struct thread *thread = add_worker(stage, executor, "email-sender", i,
                                           (stage->sample + (unsigned)i) % 3 ? IDLE : SENDING);
        struct local_values values[] = {
            {marked(stage, "shop.Mailer.FORMAT"),
             names_string(stage->names, "java.text.SimpleDateFormat"), 1, .bytes = 900},
            {marked(stage, "shop.Mailer.BUFFER"), names_string(stage->names, "byte[]"), 1,
             .bytes = 8208},
        };
        g_array_append_vals(thread->locals, values, G_N_ELEMENTS(values));
    }
}

static void add_pools(const struct stage *stage)
{
    add_mail(stage);
    const struct executor *invoices = add_executor(stage, 2, 4 * stage->sample);
    add_worker(stage, invoices, "invoice", 1, DRAWING)->cpu_ns = stage->sample * (900 * NS_PER_MS);
    add_worker(stage, invoices, "invoice", 2, IDLE);
    add_orders(stage);
    for (unsigned pool = 1; pool <= stage->scene.spare_pools; pool++) {
        g_autofree char *prefix = g_strdup_printf("tenant-%u-worker", pool);
        const struct executor *executor = add_executor(stage, 10, 0);
        for (int i = 1; i <= 10; i++)
            add_worker(stage, executor, prefix, i, IDLE);
    }
}

const char *scene_record(struct scene scene)
{
    const char *path = scratch_path(scene.file);
    g_autoptr(Names) names = names_new();
    g_autoptr(GHashTable) stacks = address_table_new(nullptr);
    remove(path);
    g_autoptr(Recorder) recorder = recorder_open(path, nullptr);
    assert_non_null(recorder);
    for (unsigned sample = 1; sample <= scene.samples; sample++) {
        g_autoptr(Snapshot) snapshot = snapshot_new();
        struct stage stage = {scene, names, snapshot, sample, stacks};
        snapshot->time_ns = sample * NS_PER_S;
        snapshot->wall_time_ns = START_NS + (sample - 1) * NS_PER_S;
        snapshot->pid = 4121;
        snapshot->program = marked(&stage, "shop.Main");
        snapshot->runtime = names_string(names, "hotspot");
        snapshot->product = marked(&stage, "OpenJDK");
        snapshot->version = names_string(names, "17");
        snapshot->capacity = (struct capacity){8, UNLIMITED, 0, UNLIMITED, UNLIMITED, UNLIMITED};
        snapshot->gc_ns = snapshot->gc_count = 0;
        snapshot->listeners = ARRAY_OF(struct listener);
        add_pools(&stage);
        assert_true(recorder_add(recorder, snapshot, nullptr));
    }
    assert_true(recorder_finish(recorder, nullptr));
    return path;
}
