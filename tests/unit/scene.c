#include "unit/scene.h"

#include "analysis/analysis.h"
#include "engine/engine.h"
#include "pipeline/ledger.h"

#define WORKER_LOOP " java.util.concurrent.ThreadPoolExecutor.runWorker java.lang.Thread.run"

struct thread *scene_thread(struct scene *scene, const char *name, enum thread_state state,
                            const char *frames)
{
    g_auto(GStrv) functions = g_strsplit(frames, " ", -1);
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    for (char **function = functions; *function; function++)
        g_ptr_array_add(stack,
                        (gpointer)names_frame(scene->names, names_string(scene->names, *function),
                                              nullptr, LINE_UNKNOWN));
    struct thread *thread = snapshot_add_thread(scene->snapshot);
    thread->id = thread->index + 1;
    thread->name = names_string(scene->names, name);
    thread->state = state;
    thread->stack = names_stack(scene->names, (const struct frame *const *)stack->pdata, stack->len,
                                STACK_COMPLETE);
    thread->still = state != THREAD_RUNNABLE;
    thread->cpu_ns = thread->run_queue_ns = 0;
    return thread;
}

struct executor *scene_pool(struct scene *scene, int size, int queued)
{
    struct executor *pool = snapshot_add_executor(scene->snapshot);
    pool->kind = pool->type = "ThreadPoolExecutor";
    pool->growth = GROWTH_QUEUE_FIRST;
    pool->policy = POLICY_ABORT;
    pool->shut_down = pool->core_times_out = TRI_NO;
    pool->core = pool->max = size;
    pool->completed = pool->deferred = 0;
    pool->queued = queued;
    pool->queue_capacity = UNLIMITED;
    return pool;
}

struct thread *scene_worker(struct scene *scene, struct executor *pool, const char *prefix,
                            enum thread_state state, const char *frames)
{
    g_autofree char *name = g_strdup_printf("%s-%u", prefix, scene->snapshot->threads->len + 1);
    g_autofree char *all = g_strconcat(frames ?: "java.util.concurrent.ThreadPoolExecutor.getTask",
                                       WORKER_LOOP, nullptr);
    struct thread *worker = scene_thread(scene, name, state, all);
    worker->executor = pool;
    worker->busy = tristate_of(frames);
    worker->completed = 0;
    worker->locals = ARRAY_OF(struct local_values);
    worker->locals_off_task = !frames;
    return worker;
}

struct wait *scene_wait(struct scene *scene, struct thread *thread, enum wait_kind kind,
                        struct wait_edge edge)
{
    struct wait *wait = snapshot_add_wait(scene->snapshot, kind, "shop.Thing");
    if (edge.thread || edge.executor || edge.wait)
        wait_add_edge(wait, edge);
    thread->wait = wait;
    return wait;
}

static void blind(struct snapshot *snapshot)
{
    snapshot_clear_relations(snapshot);
    snapshot->executors_unread = snapshot->waits_unread = snapshot->locals_unread =
        "it is not shown";
    snapshot->gc_ns = snapshot->gc_count = UNKNOWN;
    g_clear_pointer(&snapshot->listeners, g_array_unref);
    g_clear_pointer(&snapshot->failed_tasks, g_array_unref);
    FOR_EACH (struct thread, thread, snapshot->threads) {
        g_clear_pointer(&thread->locals, g_array_unref);
        thread->cpu_ns = thread->run_queue_ns = thread->completed = UNKNOWN;
        thread->busy = TRI_UNKNOWN;
        thread->carrier = nullptr;
    }
}

void scene_play(struct play play)
{
    g_autoptr(Names) names = names_new();
    g_autoptr(Analysis) analysis = analysis_new(play.book->catalog, 10 * NS_PER_S);
    g_autoptr(Engine) engine = engine_new(play.book);
    struct ledger *ledger = ledger_new(false);
    struct scene scene = {.names = names, .sick = play.sick};
    for (; scene.sample < play.samples; scene.sample++) {
        scene.snapshot = snapshot_new();
        scene.snapshot->runtime = "hotspot";
        scene.snapshot->time_ns = scene.sample * SCENE_INTERVAL_NS;
        play.build(&scene);
        if (play.blind)
            blind(scene.snapshot);
        g_autoptr(Diagnosis) diagnosis = analysis_group(analysis, scene.snapshot);
        diagnosis->source = play.blind ? SOURCE_DUMP : SOURCE_LIVE;
        analysis_derive(analysis, diagnosis);
        engine_judge(engine, diagnosis);
        ledger_enter(ledger, diagnosis);
        if (scene.sample + 1 < play.samples)
            continue;
        g_autoptr(Verdict) verdict = verdict_new(diagnosis);
        ledger_report(ledger, verdict, true);
        verdict_conclude(verdict, nullptr);
        play.check(verdict, play.context);
    }
    ledger_free(ledger);
}

const struct finding *scene_finding(const struct verdict *verdict, const char *rule)
{
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes)
        if (g_str_equal(episode->finding->rule->id, rule))
            return episode->finding;
    return nullptr;
}
