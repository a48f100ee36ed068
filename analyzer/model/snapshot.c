#include "model/snapshot.h"

#include <sys/mman.h>

#include "base/limits.h"
#include "base/tally.h"

enum {
    SMALL_BLOCK_THREADS = 32,
};

const char *const source_kind_names[] = {"live", "core", "dump", "recording", nullptr};
const char *const growth_names[] = {"unknown", "queue-first", "threads-first", "fixed", nullptr};
const char *const policy_names[] = {"other", "abort", "discard", "caller-runs", nullptr};
const char *const role_names[] = {"none", "request", "event-loop", nullptr};

static void thread_clear(void *pointer)
{
    struct thread *thread = pointer;
    g_clear_pointer(&thread->locals, g_array_unref);
    g_clear_pointer(&thread->frame_addresses, g_array_unref);
}

static void executor_free(void *pointer)
{
    struct executor *executor = pointer;
    g_array_unref(executor->queued_types);
    g_free(executor);
}

static void wait_free(void *pointer)
{
    struct wait *wait = pointer;
    g_array_unref(wait->edges);
    g_free(wait);
}

struct snapshot *snapshot_new(void)
{
    struct snapshot *snapshot = g_new0(struct snapshot, 1);
    snapshot->time_ns = snapshot->wall_time_ns = snapshot->gc_ns = snapshot->gc_count = UNKNOWN;
    snapshot->capacity = (struct capacity){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    snapshot->notes = g_ptr_array_new();
    snapshot->threads = g_ptr_array_new_with_free_func(thread_clear);
    snapshot->blocks = g_ptr_array_new_with_free_func(g_aligned_free);
    snapshot->executors = g_ptr_array_new_with_free_func(executor_free);
    snapshot->waits = g_ptr_array_new_with_free_func(wait_free);
    return snapshot;
}

void snapshot_free(struct snapshot *snapshot)
{
    if (!snapshot)
        return;
    g_ptr_array_unref(snapshot->threads);
    g_ptr_array_unref(snapshot->blocks);
    g_ptr_array_unref(snapshot->executors);
    g_ptr_array_unref(snapshot->waits);
    g_clear_pointer(&snapshot->listeners, g_array_unref);
    g_clear_pointer(&snapshot->failed_tasks, g_array_unref);
    g_ptr_array_unref(snapshot->notes);
    g_free(snapshot);
}

/* A million threads would otherwise cost as many allocations, and 50,000 page faults. */
static void add_block(struct snapshot *snapshot)
{
    bool huge = snapshot->threads->len * sizeof(struct thread) >= HUGE_PAGE_BYTES;
    size_t bytes = huge ? (size_t)4 * HUGE_PAGE_BYTES : SMALL_BLOCK_THREADS * sizeof(struct thread);
    snapshot->spare = g_aligned_alloc(1, bytes, huge ? HUGE_PAGE_BYTES : sizeof(void *));
    snapshot->spare_count = bytes / sizeof(struct thread);
    g_ptr_array_add(snapshot->blocks, snapshot->spare);
    if (huge)
        madvise(snapshot->spare, bytes, MADV_HUGEPAGE);
}

struct thread *snapshot_add_thread(struct snapshot *snapshot)
{
    if (snapshot->spare_count == 0)
        add_block(snapshot);
    snapshot->spare_count--;
    struct thread *thread = snapshot->spare++;
    *thread = (struct thread){.index = snapshot->threads->len};
    thread->completed = thread->cpu_ns = thread->run_queue_ns = UNKNOWN;
    g_ptr_array_add(snapshot->threads, thread);
    return thread;
}

struct executor *snapshot_add_executor(struct snapshot *snapshot)
{
    struct executor *executor = g_new0(struct executor, 1);
    executor->index = snapshot->executors->len;
    executor->core = executor->max = executor->keep_alive_ns = executor->completed = UNKNOWN;
    executor->rejected = executor->queued = executor->deferred = executor->queue_capacity = UNKNOWN;
    executor->queued_types = ARRAY_OF(struct tally_entry);
    g_ptr_array_add(snapshot->executors, executor);
    return executor;
}

struct wait *snapshot_add_wait(struct snapshot *snapshot, enum wait_kind kind, const char *type)
{
    struct wait *wait = g_new0(struct wait, 1);
    wait->index = snapshot->waits->len;
    wait->kind = kind;
    wait->type = type;
    wait->edges = ARRAY_OF(struct wait_edge);
    wait->size = wait->free = wait->leased = wait->leased_and_held = UNKNOWN;
    g_ptr_array_add(snapshot->waits, wait);
    return wait;
}

void wait_add_edge(struct wait *wait, struct wait_edge edge)
{
    FOR_EACH_VALUE (struct wait_edge, known, wait->edges) {
        if (known->thread == edge.thread && known->executor == edge.executor &&
            known->wait == edge.wait &&
            (known->worker == edge.worker || known->certain != edge.certain)) {
            if (edge.certain && !known->certain)
                *known = edge;
            return;
        }
    }
    g_array_append_val(wait->edges, edge);
}

void snapshot_clear_relations(struct snapshot *snapshot)
{
    FOR_EACH (struct thread, thread, snapshot->threads) {
        thread->executor = thread->rejected_by = nullptr;
        thread->wait = nullptr;
        thread->task = thread->is_virtual ? thread->task : nullptr;
        thread->busy = TRI_UNKNOWN;
        thread->completed = UNKNOWN;
    }
    g_ptr_array_set_size(snapshot->executors, 0);
    g_ptr_array_set_size(snapshot->waits, 0);
}

const char *thread_state_name(enum thread_state state)
{
    static const char *const names[] = {"UNKNOWN", "RUNNABLE", "BLOCKED", "WAITING",
                                        "TIMED_WAITING"};
    return names[state];
}

const char *thread_label(const struct thread *thread)
{
    if (*thread->name)
        return thread->name;
    return thread->is_virtual ? "a virtual thread" : "an unnamed thread";
}
