/* Each thread's state, and what it waits for, from the system call that it is blocked in. */
#include <string.h>
#include <sys/syscall.h>

#include "runtime/native/futex.h"
#include "target/core.h"

enum {
    NO_TIMEOUT = -1,
    ALWAYS_TIMED = -2,
};

/* The calls that wait for whatever comes next, or for time to pass. */
static const struct event_call {
    int64_t number;
    const char *type; /* nullptr for a sleep */
    int timeout_ms;   /* which argument holds that, negative for none; or one of the above */
} event_calls[] = {
    {SYS_epoll_wait, "epoll", 3},
    {SYS_epoll_pwait, "epoll", 3},
    {SYS_epoll_pwait2, "epoll", NO_TIMEOUT},
    {SYS_poll, "poll", 2},
    {SYS_ppoll, "poll", NO_TIMEOUT},
    {SYS_select, "select", NO_TIMEOUT},
    {SYS_pselect6, "select", NO_TIMEOUT},
    {SYS_accept, "accept", NO_TIMEOUT},
    {SYS_accept4, "accept", NO_TIMEOUT},
    {SYS_io_uring_enter, "io_uring", NO_TIMEOUT},
    {SYS_io_getevents, "aio", NO_TIMEOUT},
    {SYS_io_pgetevents, "aio", NO_TIMEOUT},
    {SYS_pause, "signal", NO_TIMEOUT},
    {SYS_rt_sigsuspend, "signal", NO_TIMEOUT},
    {SYS_rt_sigtimedwait, "signal", NO_TIMEOUT},
    {SYS_msgrcv, "message queue", NO_TIMEOUT},
    {SYS_mq_timedreceive, "message queue", NO_TIMEOUT},
    {SYS_nanosleep, nullptr, ALWAYS_TIMED},
    {SYS_clock_nanosleep, nullptr, ALWAYS_TIMED},
    {SYS_restart_syscall, nullptr, ALWAYS_TIMED},
};

struct decoder {
    struct native_reading *reading;
    struct memory *memory;
    GHashTable *waits; /* by a hash of the object and its type */
};

static const struct event_call *event_call_of(const struct call *call)
{
    for (size_t i = 0; i < G_N_ELEMENTS(event_calls); i++)
        if (event_calls[i].number == call->number)
            return &event_calls[i];
    return nullptr;
}

static bool is_primitive(const char *function)
{
    static const char *const parts[] = {"pthread_mutex_", "pthread_rwlock_", "pthread_cond_",
                                        "sem_wait",       "sem_timedwait",   "sem_clockwait"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (strstr(function, parts[i]))
            return true;
    return false;
}

/* Only the frames inside the application's innermost one say what it waits for now. */
static void derive_hint(const struct native *native, const struct stack *stack,
                        struct wait_hint *hint)
{
    enum {
        PRIMITIVE_DEPTH = 6
    };
    *hint = (struct wait_hint){"", WAIT_SIGNAL, nullptr, false};
    for (unsigned at = 0; at < MIN(stack->depth, PRIMITIVE_DEPTH) && !*hint->primitive; at++)
        if (is_primitive(stack->frames[at]->function) ||
            strcmp(stack->frames[at]->function, "syscall") == 0)
            hint->primitive = stack->frames[at]->function;
    for (unsigned at = 0; at < stack->depth; at++) {
        const struct frame *frame = stack->frames[at];
        const struct frame_entry *entry = native_role_of(native, frame)->wait;
        if (entry) {
            hint->kind = entry->tag == TAG_LOCK_WAIT     ? WAIT_LOCK
                         : entry->tag == TAG_FUTURE_WAIT ? WAIT_FUTURE
                                                         : WAIT_SIGNAL;
            hint->type = frame->function;
            hint->takes_reply =
                entry->tag == TAG_QUEUE_TAKE && native_is_in_boxed_job(native, stack);
        } else if (!native_role_of(native, frame)->library) {
            break;
        }
    }
}

static const struct wait_hint *hint_of(struct native *native, const struct stack *stack)
{
    struct wait_hint *hint = g_hash_table_lookup(native->wait_hints, stack);
    if (!hint) {
        hint = g_new(struct wait_hint, 1);
        derive_hint(native, stack, hint);
        g_hash_table_insert(native->wait_hints, (gpointer)stack, hint);
    }
    return hint;
}

static struct wait *wait_for(struct decoder *decoder, enum wait_kind kind, const char *type,
                             uint64_t object, bool *fresh)
{
    type = names_string(decoder->reading->native->names, type);
    gpointer key = as_key(hash_mix(hash_mix(kind, object), from_key(type)));
    struct wait *wait = g_hash_table_lookup(decoder->waits, key);
    *fresh = !wait;
    if (!wait) {
        wait = snapshot_add_wait(decoder->reading->snapshot, kind, type);
        g_hash_table_insert(decoder->waits, key, wait);
    }
    return wait;
}

static const struct thread *thread_known_as(const struct native *native, int own_tid)
{
    int tid = target_host_tid(native->target, own_tid);
    const struct task *task = g_hash_table_lookup(native->tasks, as_key((uint64_t)tid));
    return task && !task->gone ? task->thread : nullptr;
}

/* The lock is read again once its owner is known to be gone, as it may have let go just before. */
static bool owner_has_died(const struct decoder *decoder, const struct task *waiter,
                           const struct futex_wait *lock)
{
    struct native *native = decoder->reading->native;
    struct target *target = native->target;
    char state = task_state(target, target_host_tid(target, lock->owner));
    if (!lock->owner_is_ours || (state && state != 'Z') || target_incomplete(target))
        return false;
    memory_forget(decoder->memory);
    return futex_decode(decoder->memory, target, &waiter->call, hint_of(native, waiter->stack))
               .owner == lock->owner;
}

static void read_futex_wait(struct decoder *decoder, struct task *task)
{
    struct native *native = decoder->reading->native;
    struct thread *thread = task->thread;
    const struct wait_hint *hint = hint_of(native, task->stack);
    struct futex_wait found = futex_decode(decoder->memory, native->target, &task->call, hint);
    if (hint->takes_reply && !thread->wait_timed)
        found.kind = WAIT_FUTURE;
    const struct thread *owner = found.owner ? thread_known_as(native, found.owner) : nullptr;
    bool fresh = false;
    struct wait *wait = wait_for(decoder, found.kind, found.type, found.object, &fresh);
    if (fresh && owner)
        wait_add_edge(wait, (struct wait_edge){.thread = owner, .certain = true});
    else if (fresh && found.owner)
        wait->owner_died = owner_has_died(decoder, task, &found);
    thread->wait = wait;
    if (found.kind == WAIT_LOCK)
        thread->state = THREAD_BLOCKED;
}

static void read_wait(struct decoder *decoder, struct task *task)
{
    struct target *target = decoder->reading->native->target;
    struct thread *thread = task->thread;
    const struct call *call = &task->call;
    const struct event_call *event = event_call_of(call);
    bool futex = futex_is_wait(call);
    bool fresh = false;
    if (futex)
        thread->wait_timed = call->arguments[3] != 0;
    else if (event)
        thread->wait_timed =
            event->timeout_ms == ALWAYS_TIMED ||
            (event->timeout_ms >= 0 && (int)call->arguments[event->timeout_ms] >= 0);
    thread->state = call->number == NO_CALL || (call->number == SYS_futex && !futex) ? task->state
                    : thread->wait_timed ? THREAD_TIMED_WAITING
                                         : THREAD_WAITING;
    // A poll of one descriptor is how many clients wait for a reply, so its peer is worth naming.
    bool single =
        call->arguments[1] == 1 && (call->number == SYS_poll || call->number == SYS_ppoll ||
                                    call->number == SYS_restart_syscall);
    thread->in_kernel = call->number != NO_CALL && !futex && (!event || single);
    if (futex) {
        read_futex_wait(decoder, task);
    } else if (event && event->type && !single) {
        thread->wait = wait_for(decoder, WAIT_SIGNAL, event->type, call->arguments[0], &fresh);
    } else if (!event && task->at_rest && task_state(target, task->tid) == 'D') {
        thread->wait = wait_for(decoder, WAIT_DISK, "uninterruptible sleep", 0, &fresh);
        thread->state = THREAD_WAITING;
    }
}

/* What a job alone waits for stands for its future. What several share may be a gate or permits. */
static void find_futures_of_jobs(const struct native_reading *reading)
{
    g_autoptr(GHashTable) waiters = address_table_new(nullptr);
    FOR_EACH (const struct task, task, reading->tasks) {
        const struct thread *thread = task->thread;
        bool alone = !g_hash_table_contains(waiters, thread->wait);
        g_hash_table_insert(waiters, (gpointer)thread->wait,
                            as_key(alone && task->in_job && !thread->wait_timed));
    }
    FOR_EACH (struct wait, wait, reading->snapshot->waits)
        if ((wait->kind == WAIT_SIGNAL || wait->kind == WAIT_SEMAPHORE) &&
            g_hash_table_lookup(waiters, wait))
            wait->kind = WAIT_FUTURE;
}

void native_read_waits(struct native_reading *reading)
{
    g_autoptr(Memory) memory = memory_new(reading->native->target);
    g_autoptr(GHashTable) waits = address_table_new(nullptr);
    struct decoder decoder = {reading, memory, waits};
    FOR_EACH (struct task, task, reading->tasks)
        read_wait(&decoder, task);
    find_futures_of_jobs(reading);
    // An owner that was read counts only if its waiter has not run since its own stack was.
    FOR_EACH (struct task, task, reading->tasks) {
        const struct wait *wait = task->thread->wait;
        bool proves = reading->plan->diagnose && wait && (wait->edges->len > 0 || wait->owner_died);
        task->thread->still = proves ? native_task_rests(reading->native, task) : task->at_rest;
    }
}
