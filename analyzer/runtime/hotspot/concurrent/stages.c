#include "runtime/hotspot/concurrent/stages.h"

enum {
    /* A walk this short is repeated rather than remembered: a queue may hold a million. */
    SHORT_WALK = 8,
    MAX_CALLBACK_FIELDS = 8,
};

static bool is_pending(struct heap *heap, oop future)
{
    return heap_is(heap, future, IS_COMPLETABLE) && !heap_ref(heap, future, "result");
}

struct awaited *stages_await(struct waiting *waiting, oop future)
{
    struct heap *heap = waiting->heap;
    struct awaited *stage = awaited_find(waiting, future, ASPECT_EVENT);
    if (stage)
        return stage;
    stage = awaited_add(waiting, future, ASPECT_EVENT, WAIT_FUTURE, heap_type(heap, future));
    if (!stage)
        return nullptr;
    stage->sought = true;
    // orTimeout and completeOnTimeout leave a stage that cancels their timer.
    oop completion = heap_ref(heap, future, "stack");
    for (unsigned i = 0; completion && i < MAX_STAGE_DEPENDENTS; i++) {
        stage->wait->has_timeout |= heap_is(heap, heap_ref(heap, completion, "fn"), IS_CANCELLER);
        completion = heap_ref(heap, completion, "next");
    }
    return stage;
}

static void add_source(struct waiting *waiting, struct awaited *dependent, oop source, bool either)
{
    struct awaited *stage =
        is_pending(waiting->heap, source) ? stages_await(waiting, source) : nullptr;
    // Without a node for it, one of several ways out would be missing from a proof.
    if (!stage && either)
        dependent->wait->has_timeout = true;
    if (stage && stage != dependent)
        awaited_prove(waiting, dependent, (struct wait_edge){.wait = stage->wait});
}

static void add_sources(struct waiting *waiting, struct awaited *dependent, oop completion)
{
    struct heap *heap = waiting->heap;
    bool either = heap_is(heap, completion, IS_EITHER_COMPLETION);
    oop second = heap_ref(heap, completion, "snd");
    oop all = heap_ref(heap, completion, "srcs");
    uint32_t count = heap_length(heap, all);
    if (count > 0 && dependent->produced)
        return;
    dependent->wait->needs_all = second && !either;
    add_source(waiting, dependent, heap_ref(heap, completion, "src"), either);
    if (second)
        add_source(waiting, dependent, second, either);
    for (uint32_t i = 0; i < MIN(count, MAX_WAIT_EDGES); i++)
        add_source(waiting, dependent, heap_element(heap, all, i), either);
    if (count > MAX_WAIT_EDGES)
        add_source(waiting, dependent, 0, either);
}

static struct awaited *follow(struct waiting *waiting, oop future, unsigned depth);

/* A callback that refers to another future most likely completes it. */
// Recursion is bounded by MAX_STAGE_DEPTH.
static void follow_callback(struct waiting *waiting, oop future, oop callback, unsigned depth)
{
    struct heap *heap = waiting->heap;
    struct klass *klass = heap_class(heap, callback);
    const GArray *offsets = klass ? klass_references(heap->classes, klass) : nullptr;
    for (guint i = 0; offsets && i < MIN(offsets->len, MAX_CALLBACK_FIELDS); i++) {
        oop other = heap_load(heap, callback + g_array_index(offsets, uint32_t, i));
        struct awaited *dependent = other != future ? follow(waiting, other, depth) : nullptr;
        const struct awaited *source = dependent ? stages_await(waiting, future) : nullptr;
        if (source)
            awaited_guess(dependent, (struct guess){.edge.wait = source->wait});
    }
}

// Recursion is bounded by MAX_STAGE_DEPTH.
static void follow_completion(struct waiting *waiting, oop future, oop completion, unsigned depth)
{
    struct heap *heap = waiting->heap;
    if (heap_is(heap, completion, IS_SIGNALLER)) {
        // Its thread's frames did not show the future.
        struct awaited *waiter = awaited_find(waiting, completion, ASPECT_EVENT);
        if (waiter)
            add_source(waiting, waiter, future, false);
        return;
    }
    if (heap_is(heap, completion, IS_CO_COMPLETION))
        completion = heap_ref(heap, completion, "base");
    struct awaited *dependent = follow(waiting, heap_ref(heap, completion, "dep"), depth);
    if (dependent)
        add_sources(waiting, dependent, completion);
    follow_callback(waiting, future, heap_ref(heap, completion, "fn"), depth);
}

// Recursion is bounded by MAX_STAGE_DEPTH.
static struct awaited *follow(struct waiting *waiting, oop future, unsigned depth)
{
    struct heap *heap = waiting->heap;
    if (!is_pending(heap, future))
        return nullptr;
    oop completion = heap_ref(heap, future, "stack");
    if (completion && depth < MAX_STAGE_DEPTH &&
        !g_hash_table_contains(waiting->stages, as_key(future))) {
        unsigned before = waiting->stage_steps;
        for (unsigned i = 0;
             completion && i < MAX_STAGE_DEPENDENTS && waiting->stage_steps < MAX_STAGE_STEPS;
             i++) {
            waiting->stage_steps++;
            follow_completion(waiting, future, completion, depth + 1);
            completion = heap_ref(heap, completion, "next");
        }
        if (waiting->stage_steps - before > SHORT_WALK)
            g_hash_table_add(waiting->stages, as_key(future));
    }
    return awaited_find(waiting, future, ASPECT_EVENT);
}

struct awaited *stages_follow(struct waiting *waiting, oop future)
{
    return follow(waiting, future, 0);
}
