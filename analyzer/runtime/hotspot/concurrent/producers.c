#include "runtime/hotspot/concurrent/producers.h"

#include "runtime/hotspot/concurrent/executors.h"
#include "runtime/hotspot/concurrent/frames.h"
#include "runtime/hotspot/concurrent/lore.h"
#include "runtime/hotspot/concurrent/stages.h"
#include "runtime/hotspot/concurrent/tasks.h"

enum {
    MAX_STEPS = 96,
    MAX_ELEMENTS = 16,
    /* Fields from a task: a request, its promise, that one's latch, the synchronizer inside. */
    MAX_DISTANCE = 4,
};

/* An object that a task leads to. */
struct step {
    oop object;
    const struct klass *task; /* the nearest task on the way */
    uint8_t wrappers;
    uint8_t distance; /* from that task */
    bool runs;        /* running the outermost task runs this one */
    bool in_future;
    bool at_barrier;
};

struct search {
    struct waiting *waiting;
    struct wait_edge edge; /* to the thread or the executor that has the task */
    oop task;
    bool deferred;
    unsigned max_distance;
    unsigned count;
    struct step steps[MAX_STEPS];
};

static struct wait_edge edge_of(const struct search *search, const struct wait *wait)
{
    struct wait_edge edge = search->edge;
    if (edge.executor && wait->edges->len == 0)
        edge.task = task_type(search->waiting->survey, search->task);
    return edge;
}

static void prove(const struct search *search, struct awaited *awaited)
{
    if (!awaited)
        return;
    struct wait_edge edge = edge_of(search, awaited->wait);
    const GPtrArray *pools = search->waiting->survey->pools;
    if (edge.executor)
        edge.worker = ((const struct pool *)pools->pdata[edge.executor->index])->queue_owner;
    awaited_prove(search->waiting, awaited, edge);
}

/* Whether the task itself holds the future, or the latch or semaphore around the synchronizer. */
static bool is_close(const struct awaited *awaited, const struct step *step)
{
    return step->distance <= (awaited->wait->kind == WAIT_FUTURE ? 1 : 2);
}

static void note_referrer(const struct search *search, struct awaited *awaited,
                          const struct step *step)
{
    const struct thread *thread = search->edge.thread;
    if (!awaited || !awaited->sought ||
        (awaited->wait->kind == WAIT_SEMAPHORE && !is_close(awaited, step)))
        return;
    awaited->has_timer |= search->deferred && is_close(awaited, step);
    awaited->peers_produce |= step->at_barrier;
    if (awaited->produced)
        return;
    if (thread && thread->wait == awaited->wait) {
        awaited->waiter_types = awaited->waiter_types ?: g_ptr_array_new();
        add_once(awaited->waiter_types, step->task);
    } else if (!thread && awaited_by_task(awaited, step->task)) {
        if (awaited->queued_peers++ == 0)
            awaited->peer = edge_of(search, awaited->wait);
    } else if (!thread) {
        awaited_guess(awaited, (struct guess){.edge = edge_of(search, awaited->wait)});
    } else if (!thread->wait || is_close(awaited, step)) {
        awaited_guess(awaited, (struct guess){search->edge, step->task});
    }
}

/* A completer is done when all the tasks below it are. */
static void prove_completers(const struct search *search, oop task)
{
    struct waiting *waiting = search->waiting;
    for (unsigned depth = 0; task && depth < MAX_STAGE_DEPTH; depth++) {
        task = heap_ref(waiting->heap, task, "completer");
        struct awaited *awaited = awaited_find(waiting, task, ASPECT_EVENT);
        if (awaited && awaited->wait->kind == WAIT_FUTURE)
            prove(search, awaited);
    }
}

/* Such a task adds itself to its service's queue when it is done. */
static void prove_completion_queue(const struct search *search, oop task)
{
    struct heap *heap = search->waiting->heap;
    oop queue = heap_ref(heap, task, "completionQueue")
                    ?: heap_ref(heap, heap_ref(heap, task, "this$0"), "completionQueue");
    prove(search, awaited_find(search->waiting, heap_ref(heap, queue, "notEmpty"), ASPECT_EVENT));
}

static void meet(const struct search *search, const struct step *step, const struct klass *klass)
{
    struct waiting *waiting = search->waiting;
    if (klass->traits & TRAIT(IS_COMPLETABLE) && !step->runs) {
        note_referrer(search, stages_follow(waiting, step->object), step);
        return;
    }
    if (step->runs && klass->traits & (TRAIT(IS_ASYNC_START) | TRAIT(IS_COMPLETION)))
        prove(search, stages_follow(waiting, heap_ref(waiting->heap, step->object, "dep")));
    if (step->runs && klass->traits & TRAIT(IS_COUNTED_COMPLETER))
        prove_completers(search, step->object);
    if (step->runs && klass->traits & TRAIT(IS_QUEUEING_FUTURE))
        prove_completion_queue(search, step->object);
    struct awaited *awaited = awaited_find(waiting, step->object, ASPECT_EVENT);
    if (awaited && step->runs && awaited->wait->kind == WAIT_FUTURE)
        prove(search, awaited);
    else
        note_referrer(search, awaited, step);
}

/* A task with a future in a field may run it, or only wait for it. The field's type tells. */
static bool runs_inner(const struct search *search, const struct step *outer,
                       const struct roles *roles, enum declared declared)
{
    if (!outer->runs || declared == DECLARED_FUTURE)
        return false;
    // A task that is running says so itself, or its thread's frames do.
    return roles->is_wrapper ||
           (!search->edge.thread && (declared == DECLARED_RUNNABLE || !outer->in_future));
}

static void push(struct search *search, const struct step *from, struct klass *owner, oop object,
                 enum declared declared)
{
    const struct survey *survey = search->waiting->survey;
    struct klass *klass = object != from->object ? heap_class(survey->heap, object) : nullptr;
    if (!klass || search->count == MAX_STEPS || klass->traits & TRAIT(IS_STRING))
        return;
    struct step step = *from;
    step.object = object;
    step.at_barrier = owner->traits & TRAIT(IS_BARRIER);
    if (from->distance == 0 && from->wrappers < MAX_WRAPPERS && declared != DECLARED_FUTURE &&
        class_roles(survey, klass)->is_task) {
        step.wrappers++;
        step.in_future |= class_is_future_task(owner);
        step.runs = runs_inner(search, &step, class_roles(survey, owner), declared);
    } else {
        step.distance++;
        step.runs = false;
    }
    if (step.distance <= search->max_distance)
        search->steps[search->count++] = step;
}

static void expand(struct search *search, struct step step, struct klass *klass)
{
    const uint64_t opaque = TRAIT(IS_COMPLETABLE) | TRAIT(IS_SYNCHRONIZER) | TRAIT(IS_CONDITION) |
                            TRAIT(IS_REFERENCE) | TRAIT(IS_THROWABLE);
    struct heap *heap = search->waiting->heap;
    const struct roles *roles = class_roles(search->waiting->survey, klass);
    if (roles->is_shared || klass->traits & opaque ||
        (step.distance > 0 && step.distance == search->max_distance))
        return;
    if (step.distance == 0)
        step.task = klass;
    // A stage's other fields lead to its neighbours.
    if (klass->traits & (TRAIT(IS_ASYNC_START) | TRAIT(IS_COMPLETION))) {
        push(search, &step, klass, heap_ref(heap, step.object, "fn"), DECLARED_OTHER);
        return;
    }
    uint32_t length = klass->holds_references ? heap_length(heap, step.object) : 0;
    for (uint32_t i = 0; i < MIN(length, MAX_ELEMENTS); i++)
        push(search, &step, klass, heap_element(heap, step.object, i), DECLARED_OTHER);
    const GArray *offsets = klass_references(heap->classes, klass);
    for (guint i = 0; i < offsets->len; i++)
        push(search, &step, klass,
             heap_load(heap, step.object + g_array_index(offsets, uint32_t, i)),
             roles->is_task ? roles->declared[i] : DECLARED_OTHER);
}

static void explore(struct search *search, oop task)
{
    search->task = task;
    search->steps[0] = (struct step){.object = task, .runs = true};
    search->count = 1;
    for (unsigned i = 0; i < search->count; i++) {
        struct klass *klass = heap_class(search->waiting->heap, search->steps[i].object);
        if (!klass)
            continue;
        meet(search, &search->steps[i], klass);
        expand(search, search->steps[i], klass);
    }
}

static void explore_frames(struct search *search, const struct java_thread *thread)
{
    struct waiting *waiting = search->waiting;
    struct frames frames = frames_of(waiting->survey->reading, thread);
    while (frames_next(&frames)) {
        oop locals[FRAME_LOCALS] = {};
        if (!frame_runs_future(waiting->survey, frames.scope->frame) ||
            !frames_locals(&frames, locals))
            continue;
        explore(search, locals[0]);
        // A first stage moves its future and its function from its fields to its locals.
        if (g_str_has_suffix(frames.scope->frame->function, ".run")) {
            prove(search, stages_follow(waiting, locals[1]));
            explore(search, locals[2]);
        }
    }
}

static void explore_thread(struct search *search, struct java_thread *thread)
{
    const struct survey *survey = search->waiting->survey;
    const struct shape *shape = thread_shape(survey, thread->thread);
    if (shape_is_idle(shape) || thread->thread->stack->depth == 0)
        return;
    search->edge = (struct wait_edge){.thread = thread->thread};
    if (shape->runs_futures)
        explore_frames(search, thread);
    explore(search, thread->thread->executor
                        ? task_running(survey, thread)
                        : thread_runnable(survey->reading, thread_object(survey->reading, thread)));
}

static bool explore_queued(void *context, oop task, bool deferred)
{
    struct search *search = context;
    search->deferred = deferred;
    explore(search, task);
    return !heap_raced(search->waiting->heap) &&
           (search->max_distance > 0 || search->waiting->open_futures > 0);
}

/* The last few tasks of a walk through a queue. */
struct trail {
    struct search *search;
    uint64_t count;
    oop tasks[MAX_QUEUE_TASKS_NAMED];
};

static bool leave_trail(void *context, oop task, bool)
{
    struct trail *trail = context;
    trail->tasks[trail->count++ % MAX_QUEUE_TASKS_NAMED] = task;
    return true;
}

static bool explore_and_count(void *context, oop task, bool deferred)
{
    struct trail *trail = context;
    trail->count++;
    return explore_queued(trail->search, task, deferred);
}

/* Looks only into the tasks just before position @end. Returns whether to search on. */
static bool explore_before(struct search *search, struct pool *pool, uint64_t end)
{
    g_autofree struct trail *trail = g_new0(struct trail, 1);
    pool_visit_tasks(search->waiting->survey, pool, end, leave_trail, trail);
    for (unsigned i = 0; i < MAX_QUEUE_TASKS_NAMED; i++)
        if (!explore_queued(search, trail->tasks[i], false))
            return false;
    return true;
}

/*
 * Stepping over tasks costs far less than looking into them. So two places come first: where the
 * last search ended, as a starved queue stands still, and the end, where subtasks join.
 */
static void explore_long_queue(struct search *search, struct pool *pool, uint64_t effort)
{
    const struct survey *survey = search->waiting->survey;
    uint64_t known = MIN(*survey->found_at, effort);
    if ((known && !explore_before(search, pool, known + 1)) ||
        !explore_before(search, pool, effort))
        return;
    g_autofree struct trail *trail = g_new0(struct trail, 1);
    trail->search = search;
    pool_visit_tasks(survey, pool, effort, explore_and_count, trail);
    *survey->found_at = search->waiting->open_futures == 0 ? trail->count : 0;
}

static bool all_wait(const struct survey *survey, const struct pool *pool)
{
    FOR_EACH_VALUE (const unsigned, index, pool->workers)
        if (!reading_thread(survey->reading, *index)->thread->wait)
            return false;
    return true;
}

void producers_find(struct waiting *waiting)
{
    struct survey *survey = waiting->survey;
    struct search search = {.waiting = waiting, .max_distance = MAX_DISTANCE};
    // Threads come first, to learn the types of the tasks that wait.
    for (unsigned i = 0; i < MIN(survey->reading->threads->len, MAX_WAIT_NODES); i++) {
        survey_prefetch(survey, i, task_location);
        explore_thread(&search, reading_thread(survey->reading, i));
    }
    g_autoptr(GPtrArray) long_queues = g_ptr_array_new();
    FOR_EACH (struct pool, pool, survey->pools) {
        search.edge = (struct wait_edge){.executor = pool->executor};
        if (!pool_visit_tasks(survey, pool, MAX_QUEUE_TASKS_NAMED, explore_queued, &search) &&
            all_wait(survey, pool))
            g_ptr_array_add(long_queues, pool);
    }
    // The rest of a long queue matters only if nothing else will get to it.
    search.max_distance = 0;
    uint64_t effort = queues_effort(waiting->attempt);
    FOR_EACH (struct pool, pool, long_queues) {
        search.edge = (struct wait_edge){.executor = pool->executor};
        if (waiting->open_futures > 0 && pool->executor->queued <= (int64_t)effort)
            explore_long_queue(&search, pool, effort);
    }
}
