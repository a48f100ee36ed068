#include "pipeline/native_merge.h"

#include <string.h>

#include "base/limits.h"

#define INTERPRETER_LOOP "_PyEval_EvalFrameDefault"
/* No runtime numbers its threads this high. */
static constexpr uint64_t NATIVE_ID_BASE = UINT64_C(1) << 62;

static uint64_t address_at(const struct thread *thread, unsigned at)
{
    const GArray *addresses = thread->frame_addresses;
    return addresses && at < addresses->len ? g_array_index(addresses, uint64_t, at) : 0;
}

/* A thread that computes in one native call has other inner frames each time, but the same base. */
static bool agree(const struct thread *before, const struct thread *after)
{
    if (!before || before->stack->depth == 0 || after->stack->depth == 0)
        return false;
    unsigned first = before->stack->depth - 1;
    unsigned second = after->stack->depth - 1;
    return before->stack == after->stack ||
           (before->state == THREAD_RUNNABLE && after->state == THREAD_RUNNABLE &&
            before->stack->frames[first]->function == after->stack->frames[second]->function);
}

static bool is_interpreter_loop(const struct frame *frame)
{
    return strcmp(frame->function, INTERPRETER_LOOP) == 0;
}

static const char *interpreter_of(const struct stack *stack)
{
    for (unsigned at = 0; at < stack->depth; at++)
        if (is_interpreter_loop(stack->frames[at]))
            return stack->frames[at]->module;
    return nullptr;
}

/* Whether the runtime's frame @at is the next one out, once the native frames below @next are. */
static bool comes_first(const struct thread *thread, unsigned at, const struct thread *native,
                        unsigned next, unsigned loops_passed)
{
    if (next == native->stack->depth)
        return true;
    // Without addresses, each frame is one call of the interpreter's loop.
    uint64_t address = address_at(thread, at);
    return address ? address < address_at(native, next) : at < loops_passed;
}

static void interleave(struct thread *thread, const struct thread *native, struct names *names)
{
    const struct stack *own = thread->stack;
    const char *interpreter = own->depth ? interpreter_of(native->stack) : nullptr;
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    unsigned loops = 0;
    for (unsigned at = 0, next = 0; at < own->depth || next < native->stack->depth;) {
        if (at < own->depth && comes_first(thread, at, native, next, loops)) {
            g_ptr_array_add(frames, (gpointer)own->frames[at++]);
            continue;
        }
        const struct frame *frame = native->stack->frames[next++];
        loops += is_interpreter_loop(frame);
        // How the interpreter gets from one of its frames to the next is noise.
        if (frame->module != interpreter || loops == 0)
            g_ptr_array_add(frames, (gpointer)frame);
    }
    enum stack_end end = own->end == STACK_COMPLETE ? native->stack->end : own->end;
    thread->stack = names_stack(names, (const struct frame *const *)frames->pdata,
                                MIN(frames->len, MAX_STACK_DEPTH),
                                frames->len > MAX_STACK_DEPTH ? STACK_TOO_DEEP : end);
    g_clear_pointer(&thread->frame_addresses, g_array_unref);
}

static struct thread *add_own_thread(struct snapshot *snapshot, const struct thread *native)
{
    struct thread *thread = snapshot_add_thread(snapshot);
    thread->id = NATIVE_ID_BASE + native->id;
    thread->tid = native->tid;
    thread->name = native->name;
    thread->state = native->state;
    thread->stack = native->stack;
    thread->cpu_ns = native->cpu_ns;
    thread->run_queue_ns = native->run_queue_ns;
    thread->daemon = thread->internal = true;
    return thread;
}

/* A mounted virtual thread runs on top of its carrier, so the native frames are its. */
static GHashTable *index_by_tid(const struct snapshot *snapshot)
{
    GHashTable *by_tid = address_table_new(nullptr);
    FOR_EACH (struct thread, thread, snapshot->threads) {
        gpointer key = as_key((uint64_t)(thread->carrier ? thread->carrier->tid : thread->tid));
        if (thread->carrier || !g_hash_table_contains(by_tid, key))
            g_hash_table_insert(by_tid, key, thread);
    }
    return by_tid;
}

static void *by_tid_of(GHashTable *by_tid, const struct thread *thread)
{
    return g_hash_table_lookup(by_tid, as_key((uint64_t)thread->tid));
}

/* The runtime knows nothing of a mutex that a native library takes. */
static void copy_lock_waits(struct snapshot *snapshot, const GPtrArray *merged, GHashTable *threads)
{
    g_autoptr(GHashTable) copies = address_table_new(nullptr);
    FOR_EACH (const struct thread, native, merged) {
        struct thread *thread = by_tid_of(threads, native);
        const struct wait *lock = native->wait;
        if (thread->wait || !lock || lock->kind != WAIT_LOCK || lock->edges->len == 0)
            continue;
        struct wait *copy = g_hash_table_lookup(copies, lock)
                                ?: snapshot_add_wait(snapshot, lock->kind, lock->type);
        g_hash_table_insert(copies, (gpointer)lock, copy);
        struct wait_edge edge = g_array_index(lock->edges, struct wait_edge, 0);
        edge.thread = by_tid_of(threads, edge.thread);
        wait_add_edge(copy, edge);
        thread->wait = copy;
        thread->wait_timed = native->wait_timed;
    }
}

void native_merge(struct snapshot *snapshot, const struct snapshot *before,
                  const struct snapshot *after, struct names *names)
{
    g_autoptr(GHashTable) threads = index_by_tid(snapshot);
    g_autoptr(GHashTable) earlier = index_by_tid(before);
    g_autoptr(GPtrArray) merged = g_ptr_array_new();
    FOR_EACH (const struct thread, native, after->threads) {
        struct thread *thread = by_tid_of(threads, native);
        if (!thread)
            g_hash_table_insert(threads, as_key((uint64_t)native->tid),
                                add_own_thread(snapshot, native));
        else if (agree(by_tid_of(earlier, native), native))
            interleave(thread, native, names);
        else
            continue;
        g_ptr_array_add(merged, (gpointer)native);
    }
    copy_lock_waits(snapshot, merged, threads);
    if (after->incomplete)
        add_once(snapshot->notes, after->incomplete);
}
