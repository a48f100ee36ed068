/* Reads each thread's name and stack, by the least intrusive means that gives them. */
#include <sched.h>
#include <string.h>

#include "base/clock.h"
#include "runtime/native/reading.h"
#include "target/running.h"
#include "target/sweep.h"

static constexpr int64_t STOP_DEADLINE_NS = 250 * NS_PER_MS;
static constexpr int64_t RESUME_DEADLINE_NS = 50 * NS_PER_MS;

struct hunt {
    struct native_reading *reading;
    GArray *running; /* struct running_thread */
};

void native_task_free(void *pointer)
{
    struct task *task = pointer;
    g_clear_pointer(&task->frame_addresses, g_array_unref);
    g_free(task);
}

bool native_task_rests(const struct native *native, const struct task *task)
{
    g_auto(ProgressMeter) meter = progress_meter_open(native->target, task->tid);
    return task->at_rest &&
           (target_is_core(native->target) || progress_unchanged(&meter, &task->progress));
}

static void note_call(struct task *task, const struct capture *capture)
{
    task->call =
        (struct call){capture->call, {capture->di, capture->si, capture->dx, capture->r10}};
}

static void leave_unread(const struct native_reading *reading, struct task *task,
                         enum stack_end why)
{
    char state = task_state(reading->native->target, task->tid);
    task->gone = !state || state == 'Z' || state == 'X';
    task->state = state == 'R' ? THREAD_RUNNABLE : THREAD_WAITING;
    task->call.number = NO_CALL;
    task->in_job = false;
    pthread_mutex_lock(&reading->native->lock);
    task->stack = names_stack(reading->native->names, nullptr, 0, why);
    pthread_mutex_unlock(&reading->native->lock);
    g_clear_pointer(&task->frame_addresses, g_array_unref);
}

/* Returns false for a thread that ran meanwhile: its stack may mix two moments. */
static bool read_blocked(const struct native_reading *reading, struct task *task,
                         struct progress_meter *meter)
{
    struct native *native = reading->native;
    struct capture capture;
    enum blocked_capture result = blocked_capture(native->target, task->tid, &capture);
    task->gone = result == CAPTURE_GONE;
    if (result == CAPTURE_DENIED)
        leave_unread(reading, task, STACK_DENIED);
    if (result != CAPTURED)
        return result != CAPTURE_RUNNING;
    note_call(task, &capture);
    pthread_mutex_lock(&native->lock);
    native->unwinding.moving = false;
    native_unwind(reading, &capture, task);
    pthread_mutex_unlock(&native->lock);
    task->at_rest = target_is_core(native->target) || progress_unchanged(meter, &task->progress);
    return task->at_rest;
}

/* Returns whether the task is up to date. */
static bool refresh(const struct native_reading *reading, struct task *task, bool first_try)
{
    struct native *native = reading->native;
    g_auto(ProgressMeter) meter = progress_meter_open(native->target, task->tid);
    struct task_progress before = task->progress;
    progress_read(&meter, &task->progress);
    task->at_rest &= memcmp(&before, &task->progress, sizeof before) == 0;
    // A thread's creator may name it just after it has started and blocked.
    if (first_try && (!task->at_rest || task->samples < 2))
        task->new_name = task_name(native->target, task->tid);
    if (task->at_rest)
        return true;
    task->state = THREAD_RUNNABLE;
    task->was_stopped = false;
    if (!native->denial)
        return read_blocked(reading, task, &meter);
    leave_unread(reading, task, STACK_DENIED);
    return true;
}

static void read_newly_blocked(void *context)
{
    const struct hunt *hunt = context;
    FOR_EACH_VALUE (struct running_thread, running, hunt->running) {
        struct task *task = running->owner;
        if (!running->settled && refresh(hunt->reading, task, false)) {
            running->settled = true;
            task->runs = false;
        }
    }
}

static void unwind_running(void *context, struct running_thread *running,
                           const struct capture *capture)
{
    const struct hunt *hunt = context;
    struct task *task = running->owner;
    hunt->reading->native->unwinding.moving = true;
    native_unwind(hunt->reading, capture, task);
    task->call.number = NO_CALL;
    task->runs = false;
    running->settled = true;
}

static void read_running(struct native_reading *reading, GArray *threads)
{
    struct hunt hunt = {reading, threads};
    struct running_reader callbacks = {read_newly_blocked, unwind_running, &hunt};
    running_threads_read(reading->native->target, threads, &callbacks,
                         reading->plan->running_wait_ns);
    // A thread that has exited is settled too, without a stack.
    FOR_EACH (struct task, task, reading->tasks)
        if (task->runs)
            leave_unread(reading, task, STACK_NOT_SAMPLED);
}

/* A stop makes a blocked thread start its call again. Its stack holds if it is back as it was. */
static bool returns_to_rest(struct target *target, struct task *task, const struct capture *capture)
{
    int64_t deadline_ns = clock_now_ns() + RESUME_DEADLINE_NS;
    while (task_state(target, task->tid) == 'R' && clock_now_ns() < deadline_ns)
        sched_yield();
    g_autofree uint8_t *stack = g_malloc(capture->stack_length);
    return task_progress(target, task->tid, &task->progress) &&
           target_read(target, capture->sp, stack, capture->stack_length) &&
           memcmp(stack, capture->stack, capture->stack_length) == 0 &&
           task_stood_still(target, task->tid, &task->progress);
}

static void stop_and_read(const struct native_reading *reading, struct task *task)
{
    struct native *native = reading->native;
    g_autofree struct capture *capture = g_new(struct capture, 1);
    // A stop cannot reach a thread in an uninterruptible sleep.
    if (task_state(native->target, task->tid) == 'D' ||
        !ptrace_capture(native->target, task->tid, 0, clock_now_ns() + STOP_DEADLINE_NS, capture))
        return;
    note_call(task, capture);
    task->at_rest = capture->call != NO_CALL && returns_to_rest(native->target, task, capture);
    task->was_stopped = true;
    task->state = THREAD_RUNNABLE;
    native->unwinding.moving = !task->at_rest;
    native_unwind(reading, capture, task);
}

static void list_tasks(struct native_reading *reading)
{
    struct native *native = reading->native;
    g_autoptr(GArray) tids = target_list_tids(native->target);
    g_autoptr(GHashTable) before = native->tasks;
    native->tasks = address_table_new(native_task_free);
    FOR_EACH_VALUE (const int, tid, tids) {
        gpointer key = as_key((uint64_t)*tid);
        gpointer task = nullptr;
        if (g_hash_table_contains(native->tasks, key))
            continue;
        if (!g_hash_table_steal_extended(before, key, nullptr, &task))
            task = g_memdup2(&(struct task){.tid = *tid}, sizeof(struct task));
        g_hash_table_insert(native->tasks, key, task);
        g_ptr_array_add(reading->tasks, task);
    }
}

static void refresh_some(void *context, size_t first, size_t count)
{
    const struct native_reading *reading = context;
    for (size_t at = first; at < first + count; at++) {
        struct task *task = reading->tasks->pdata[at];
        task->runs = !refresh(reading, task, true);
    }
}

void native_read_tasks(struct native_reading *reading)
{
    struct native *native = reading->native;
    g_autoptr(GArray) running = ARRAY_OF(struct running_thread);
    list_tasks(reading);
    sweep_threads(native->target, reading->tasks->len, 1, refresh_some, reading);
    FOR_EACH (struct task, task, reading->tasks) {
        struct running_thread entry = {.tid = task->tid, .owner = task};
        task->name = names_take(native->names, g_steal_pointer(&task->new_name)) ?: task->name;
        if (task->runs)
            g_array_append_val(running, entry);
        task->samples++;
    }
    read_running(reading, running);
    if (!reading->plan->stop || native->denial || target_is_core(native->target))
        return;
    FOR_EACH (struct task, task, reading->tasks)
        if (!task->gone && task->stack->end != STACK_COMPLETE &&
            !(task->at_rest && task->was_stopped))
            stop_and_read(reading, task);
}
