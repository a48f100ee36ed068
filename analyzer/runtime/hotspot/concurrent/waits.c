#include "runtime/hotspot/concurrent/waits.h"

#include "runtime/hotspot/concurrent/executors.h"
#include "runtime/hotspot/concurrent/frames.h"
#include "runtime/hotspot/concurrent/locks.h"
#include "runtime/hotspot/concurrent/lore.h"
#include "runtime/hotspot/concurrent/monitors.h"
#include "runtime/hotspot/concurrent/paths.h"
#include "runtime/hotspot/concurrent/permits.h"
#include "runtime/hotspot/concurrent/producers.h"
#include "runtime/hotspot/concurrent/resources.h"
#include "runtime/hotspot/concurrent/stages.h"
#include "runtime/hotspot/concurrent/unmounted.h"
#include "runtime/hotspot/virtual/containers.h"

enum {
    MIN_SEARCHES = 512,
};

struct waits_unit {
    struct survey *survey;
    const GPtrArray *waiters;
};

static struct awaited *await_event(struct waiting *waiting, oop object, enum wait_kind kind)
{
    return awaited_find(waiting, object, ASPECT_EVENT)
               ?: awaited_add(waiting, object, ASPECT_EVENT, kind,
                              heap_type(waiting->heap, object));
}

static struct awaited *await_thread(struct waiting *waiting, oop object)
{
    struct heap *heap = waiting->heap;
    struct awaited *awaited =
        awaited_find(waiting, object, ASPECT_END)
            ?: awaited_add(waiting, object, ASPECT_END, WAIT_JOIN, heap_type(heap, object));
    const struct java_thread *thread = reading_find_object(waiting->survey->reading, object);
    if (awaited && thread)
        awaited_prove(waiting, awaited, (struct wait_edge){.thread = thread->thread});
    return awaited;
}

static struct awaited *await_future(struct waiting *waiting, oop future)
{
    struct heap *heap = waiting->heap;
    if (heap_is(heap, future, IS_COMPLETABLE))
        return stages_await(waiting, future);
    struct awaited *awaited = await_event(waiting, future, WAIT_FUTURE);
    if (!awaited || awaited->has_waiter)
        return awaited;
    awaited->wait->needs_all = heap_is(heap, future, IS_COUNTED_COMPLETER);
    oop runner = heap_is(heap, future, IS_FUTURE_TASK) ? heap_ref(heap, future, "runner") : 0;
    const struct java_thread *thread = reading_find_object(waiting->survey->reading, runner);
    if (thread)
        awaited_prove(waiting, awaited, (struct wait_edge){.thread = thread->thread});
    return awaited;
}

/* A rejection policy that blocks puts its task straight into the executor's queue. */
static struct awaited *await_space(struct waiting *waiting, const struct java_thread *thread,
                                   oop blocker)
{
    struct survey *survey = waiting->survey;
    oop queue = frame_local(survey->reading, thread, thread_shape(survey, thread->thread)->put, 0);
    queue = heap_is(waiting->heap, queue, IS_COLLECTION) ? queue : 0;
    struct awaited *awaited = awaited_find(waiting, queue ?: blocker, ASPECT_EVENT);
    if (awaited)
        return awaited;
    awaited = await_event(waiting, queue ?: blocker, WAIT_QUEUE_SPACE);
    FOR_EACH (struct pool, pool, survey->pools) {
        if (!awaited || !queue || pool->executor->queue_capacity == UNLIMITED)
            continue;
        oop own = path_object(waiting->heap, pool_object(survey, pool), pool->entry->queue);
        if (own == queue || queue_storage(survey, own) == queue)
            awaited_prove(waiting, awaited, (struct wait_edge){.executor = pool->executor});
    }
    return awaited;
}

static const char *class_of(struct names *names, const struct frame *frame)
{
    const char *function = frame->function;
    return names_take(names,
                      g_strndup(function, (size_t)(type_short_name(function) - function - 1)));
}

/* The blocker is often a private part of what the thread waits for, whose name helps nobody. */
static struct awaited *await_blocker(struct waiting *waiting, const struct shape *shape,
                                     oop blocker)
{
    struct heap *heap = waiting->heap;
    struct names *names = heap->vm->names;
    // A fork-join pool stays its worker's blocker after it has woken it.
    if (heap_is(heap, blocker, IS_EXECUTOR_SERVICE))
        return nullptr;
    oop phaser = heap_ref(heap, blocker, "phaser");
    enum wait_kind kind = tag_set_has(&shape->waits, TAG_LOCK_WAIT) ? WAIT_LOCK : WAIT_SIGNAL;
    struct awaited *awaited = shape->future ? await_future(waiting, blocker)
                                            : await_event(waiting, phaser ?: blocker, kind);
    if (!awaited || awaited->has_waiter)
        return awaited;
    awaited->peers_produce = phaser;
    if (heap_is(heap, blocker, IS_SIGNALLER) || heap_is(heap, blocker, IS_CONDITION))
        awaited->wait->type = shape->future
                                  ? class_of(names, shape->future)
                                  : names_string(names, "java.util.concurrent.locks.Condition");
    return awaited;
}

static struct awaited *await_parked(struct waiting *waiting, struct java_thread *thread,
                                    const struct shape *shape)
{
    const uint64_t futures = TRAIT(IS_COMPLETABLE) | TRAIT(IS_FORK_JOIN_TASK);
    struct heap *heap = waiting->heap;
    const struct reading *reading = waiting->survey->reading;
    oop blocker = heap_ref(heap, thread_object(reading, thread), "parkBlocker");
    oop joined = frame_local(reading, thread, shape->join, 0);
    if (heap_is(heap, joined, IS_THREAD))
        return await_thread(waiting, joined);
    if (heap_is(heap, blocker, IS_SYNCHRONIZER))
        return locks_await(waiting, thread, blocker);
    if (heap_is(heap, blocker, IS_FUTURE_TASK))
        return await_future(waiting, blocker);
    if (!blocker && shape->future && g_str_has_suffix(shape->future->function, "Flock.awaitAll"))
        return scope_await(waiting, thread);
    oop receiver = frame_local(reading, thread, shape->future, 0);
    const struct klass *klass = heap_class(heap, receiver);
    if (klass && klass->traits & futures)
        return await_future(waiting, receiver);
    // The thread may have moved on since its stack was read, most often to wait for work.
    if (heap_is(heap, blocker, IS_CONDITION) && !shape->awaits_condition)
        return nullptr;
    if (shape->put)
        return await_space(waiting, thread, blocker);
    return await_blocker(waiting, shape, blocker);
}

static struct awaited *await_monitor(struct waiting *waiting, struct java_thread *thread,
                                     const struct shape *shape)
{
    if (thread->pause == PAUSE_IN_VM)
        return monitor_await_noted_class(waiting, thread);
    struct monitor monitor = monitor_of(waiting, thread);
    if (!monitor.object)
        return nullptr;
    if (thread->pause == PAUSE_MONITOR_ENTER) {
        struct awaited *lock = monitor_await_entry(waiting, monitor);
        const GArray *edges = lock ? lock->wait->edges : nullptr;
        bool has_entered = edges && edges->len &&
                           g_array_index(edges, struct wait_edge, 0).thread == thread->thread;
        return has_entered ? nullptr : lock;
    }
    if (thread->thread->state == THREAD_RUNNABLE)
        return monitor_await_class(waiting, monitor.object);
    if (shape->join && heap_is(waiting->heap, monitor.object, IS_THREAD))
        return await_thread(waiting, monitor.object);
    return shape->future ? await_future(waiting, monitor.object)
                         : await_event(waiting, monitor.object, WAIT_SIGNAL);
}

/* Otherwise a thread that is being served would seem to wait for a producer that nobody sees. */
static bool is_woken(const struct waiting *waiting, struct java_thread *thread)
{
    struct heap *heap = waiting->heap;
    const struct survey *survey = waiting->survey;
    const struct frame *frame = thread_shape(survey, thread->thread)->future;
    if (!frame || thread->pause != PAUSE_PARK)
        return false;
    oop object = thread_object(survey->reading, thread);
    oop blocker = heap_ref(heap, object, "parkBlocker");
    if (g_str_has_prefix(frame->function, "java.util.concurrent.FutureTask."))
        return object &&
               (!heap_is(heap, blocker, IS_FUTURE_TASK) || heap_int(heap, blocker, "state", 0));
    if (g_str_has_prefix(frame->function, "java.util.concurrent.CompletableFuture."))
        return object &&
               (!heap_is(heap, blocker, IS_SIGNALLER) || !heap_ref(heap, blocker, "thread"));
    return false;
}

static struct awaited *await_any(struct waiting *waiting, struct java_thread *thread)
{
    const struct shape *shape = thread_shape(waiting->survey, thread->thread);
    struct awaited *awaited = nullptr;
    if (tag_set_has(&shape->waits, TAG_CONNECTION_WAIT) && thread->pause != PAUSE_MONITOR_ENTER)
        awaited = resources_await(waiting, thread);
    if (!awaited)
        awaited = thread->pause == PAUSE_PARK ? await_parked(waiting, thread, shape)
                                              : await_monitor(waiting, thread, shape);
    if (awaited && tag_set_has(&shape->waits, TAG_REMOTE_WAIT))
        awaited->remote = true;
    return awaited;
}

static void add_waiter(struct waiting *waiting, struct java_thread *waiter)
{
    struct recall *recall = survey_recall(waiting->survey, waiter->thread);
    if (recall)
        recall->woken = is_woken(waiting, waiter);
    struct awaited *awaited = recall && recall->woken ? nullptr : await_any(waiting, waiter);
    if (!awaited)
        return;
    struct thread *thread = waiter->thread;
    bool is_future = awaited->wait->kind == WAIT_FUTURE;
    thread->wait = awaited->wait;
    thread->wait_timed = thread->state == THREAD_TIMED_WAITING;
    waiting->open_futures += is_future && !awaited->has_waiter && !awaited->produced;
    awaited->has_waiter = true;
    awaited->sought |= is_future || thread->executor;
}

/* Signals are searched for only where workers are at stake. Returns whether any wait is open. */
static bool choose_sought(const struct waiting *waiting)
{
    FOR_EACH (const struct awaited, awaited, waiting->all)
        FOR_EACH_VALUE (const struct wait_edge, edge, awaited->wait->edges)
            if (edge->thread && edge->thread->wait)
                ((struct awaited *)waiting->all->pdata[edge->thread->wait->index])->sought = true;
    bool any = false;
    FOR_EACH (struct awaited, awaited, waiting->all) {
        enum wait_kind kind = awaited->wait->kind;
        awaited->sought &= kind == WAIT_FUTURE || kind == WAIT_SIGNAL || kind == WAIT_SEMAPHORE ||
                           kind == WAIT_QUEUE_SPACE;
        any |= awaited->sought;
    }
    return any;
}

static bool is_wanted(const struct survey *survey, const struct java_thread *thread)
{
    if (thread->pause == PAUSE_NONE)
        return false;
    const struct shape *shape = thread_shape(survey, thread->thread);
    if (shape_is_idle(shape))
        return false;
    return thread->pause == PAUSE_MONITOR_ENTER || tag_set_has(&shape->waits, TAG_LOCK_WAIT) ||
           (survey->reading->plan->diagnose && !shape_awaits_work(shape));
}

static remote_addr locate_thread(const struct survey *survey, struct java_thread *thread)
{
    return is_wanted(survey, thread) ? thread_object(survey->reading, thread) : 0;
}

static remote_addr locate_blocker(const struct survey *survey, struct java_thread *thread)
{
    if (!is_wanted(survey, thread))
        return 0;
    if (thread->pause == PAUSE_PARK)
        return heap_ref(survey->heap, thread_object(survey->reading, thread), "parkBlocker");
    return thread->platform ? thread->platform->address + survey->heap->vm->pending_monitor.at : 0;
}

static remote_addr locate_future(const struct survey *survey, struct java_thread *thread)
{
    const struct frame *frame = thread_shape(survey, thread->thread)->future;
    return frame && thread->pause == PAUSE_PARK &&
                   heap_is(survey->heap, locate_blocker(survey, thread), IS_SIGNALLER)
               ? frame_address(survey->reading, thread, frame)
               : 0;
}

static void clear_waits(const struct snapshot *snapshot)
{
    FOR_EACH (struct thread, thread, snapshot->threads)
        thread->wait = nullptr;
    g_ptr_array_set_size(snapshot->waits, 0);
}

static void add_waiters(struct waiting *waiting, const GPtrArray *waiters)
{
    const struct reading *reading = waiting->survey->reading;
    guint followed = 0;
    unsigned fetched = 0;
    FOR_EACH (struct java_thread, thread, waiters) {
        // The other half of the nodes is for the stages behind futures.
        if (waiting->all->len >= MAX_WAIT_NODES / 2 || containers_refused(reading->containers)) {
            waiting->survey->waits_cut = true;
            return;
        }
        for (; fetched <= thread->thread->index && fetched < reading->platform_count; fetched++) {
            survey_prefetch(waiting->survey, fetched, locate_thread);
            survey_prefetch(waiting->survey, fetched, locate_blocker);
            survey_prefetch(waiting->survey, fetched, locate_future);
        }
        if (!thread->thread->wait && is_wanted(waiting->survey, thread))
            add_waiter(waiting, thread);
        // If only some are read, their chains at least are whole.
        for (; reading->plan->diagnose && followed < waiting->all->len; followed++) {
            const GArray *edges = ((struct awaited *)waiting->all->pdata[followed])->wait->edges;
            const struct thread *holder =
                edges->len ? g_array_index(edges, struct wait_edge, 0).thread : nullptr;
            struct java_thread *next = holder ? reading_thread(reading, holder->index) : nullptr;
            if (next && !holder->wait && is_wanted(waiting->survey, next))
                add_waiter(waiting, next);
        }
    }
}

/* Returns the suspects that need a further read, if it is asked to @mark them. */
static GArray *read_once(const struct waits_unit *unit, unsigned attempt, bool mark)
{
    struct survey *survey = unit->survey;
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)awaited_free);
    g_autoptr(GHashTable) by_object = address_table_new(nullptr);
    g_autoptr(GHashTable) stages = address_table_new(nullptr);
    struct waiting waiting = {survey, survey->heap, attempt, all, by_object, .stages = stages};
    clear_waits(survey->reading->snapshot);
    survey->waits_cut = false;
    add_waiters(&waiting, unit->waiters);
    if (survey->reading->plan->diagnose && choose_sought(&waiting)) {
        producers_find(&waiting);
        permits_find_holders(&waiting);
    }
    FOR_EACH (struct awaited, awaited, all)
        awaited_settle(&waiting, awaited);
    resources_find_holders(&waiting);
    monitors_free(waiting.monitors);
    return mark ? suspects_mark(&waiting) : nullptr;
}

static void read_all_waits(void *context, unsigned attempt)
{
    const struct waits_unit *unit = context;
    containers_limit_searches(
        unit->survey->reading->containers,
        MAX((unsigned)MAX_THREAD_SEARCHES >> MIN(2 * attempt, 16), MIN_SEARCHES));
    GArray *suspects = read_once(unit, attempt, true);
    if (suspects) {
        // The threads that the first read looked up are still at hand.
        containers_limit_searches(unit->survey->reading->containers, MIN_SEARCHES);
        read_once(unit, attempt, false);
        suspects_confirm(unit->survey, suspects);
    }
}

bool waits_read(struct survey *survey)
{
    g_autoptr(GPtrArray) waiters = waiters_by_rank(survey);
    struct reading *reading = survey->reading;
    bool read = heap_read_unit(survey->heap, read_all_waits, &(struct waits_unit){survey, waiters});
    containers_limit_searches(reading->containers, MAX_THREAD_SEARCHES);
    for (unsigned i = 0; read && i < reading->platform_count; i++)
        if (survey->recalls[i].woken)
            reading_thread(reading, i)->thread->state = THREAD_RUNNABLE;
    if (!read)
        clear_waits(reading->snapshot);
    else if (survey->waits_cut && reading->plan->diagnose)
        reading_note(reading, "Too many threads wait to follow them all: of those that share a "
                              "stack, only some were followed");
    return read;
}
