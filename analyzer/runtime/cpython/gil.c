/* Who holds the GIL, and who only waits for it. */
#include <sys/syscall.h>

#include "base/clock.h"
#include "runtime/cpython/reading.h"

static constexpr int64_t POLL_NS = 2 * NS_PER_MS;
static constexpr int64_t SETTLING_NS = 30 * NS_PER_MS;

static bool is_part_of_gil(const struct cpython *python, remote_addr gil, remote_addr futex)
{
    return futex && futex - gil < (uint64_t)python->layout.gil_size;
}

static bool is_unexplained(const struct python_thread *read)
{
    return read->running && !read->thread->internal &&
           read->thread->global_lock == GLOBAL_LOCK_NONE;
}

/*
 * A waiter wakes every 5 ms to ask for the lock. On a busy host it then spends most of its time in
 * the queue for a CPU, where it looks like a thread that computes without the lock.
 */
static void await_waiters(struct python_reading *reading, remote_addr gil)
{
    struct cpython *python = reading->python;
    struct capture capture;
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    FOR_EACH (struct python_thread, read, reading->threads)
        if (is_unexplained(read))
            g_ptr_array_add(open, read);
    int64_t deadline_ns = clock_now_ns() + MIN(reading->plan->running_wait_ns, SETTLING_NS);
    while (open->len > 0 && clock_now_ns() < deadline_ns) {
        clock_sleep_until(clock_now_ns() + POLL_NS);
        for (guint i = open->len; i-- > 0;) {
            const struct python_thread *read = open->pdata[i];
            enum blocked_capture result = blocked_capture(python->target, read->tid, &capture);
            if (result == CAPTURED && capture.call == SYS_futex &&
                is_part_of_gil(python, gil, capture.di))
                read->thread->global_lock = GLOBAL_LOCK_WANTED;
            if (result != CAPTURE_RUNNING)
                g_ptr_array_remove_index_fast(open, i);
        }
    }
}

void python_read_gil(struct python_reading *reading, remote_addr interpreter)
{
    struct cpython *python = reading->python;
    const struct layout *layout = &python->layout;
    struct objects *objects = glimpse_anew(python);
    remote_addr gil = layout->runtime_gil != ABSENT
                          ? field_at(python->runtime, layout->runtime_gil)
                          : word_of(objects, interpreter, layout->interpreter_gil);
    remote_addr holder = int_of(objects, gil, layout->gil_locked) > 0
                             ? word_of(objects, gil, layout->gil_holder)
                             : 0;
    uint64_t ident = word_of(objects, holder, layout->thread_ident);
    FOR_EACH (const struct python_thread, read, reading->threads) {
        struct thread *thread = read->thread;
        if (is_part_of_gil(python, gil, read->futex)) {
            thread->global_lock = GLOBAL_LOCK_WANTED;
            thread->state = THREAD_RUNNABLE;
        }
        // One that has woken since its stack was read did not hold it then.
        if (ident && !thread->internal && read->ident == ident &&
            (!is_blocked(read) || python_thread_rests(python, read)))
            thread->global_lock = GLOBAL_LOCK_HELD;
    }
    if ((ident || !layout->free_threaded) && reading->plan->diagnose &&
        !target_is_core(python->target))
        await_waiters(reading, gil);
}
