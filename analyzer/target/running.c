#include "target/running.h"

#include <string.h>

#include "base/clock.h"
#include "base/each.h"
#include "target/tasks.h"

/* A thread that has not blocked for this long is unlikely to be starting a blocking call. */
static constexpr int64_t COMPUTING_NS = 100 * NS_PER_MS;
static constexpr int64_t LEAST_COMPUTED_NS = 4 * NS_PER_MS;
static constexpr int64_t STOPPING_NS = 50 * NS_PER_MS;
static constexpr int64_t POLL_NS = 200 * NS_PER_US;
/* The first perf event of a process takes several ms to open, and most threads block sooner. */
static constexpr int64_t GRACE_NS = NS_PER_MS;

enum {
    MAX_PROBES = 96, /* their rings count against the default RLIMIT_MEMLOCK */
    MAX_PERF_SAMPLES = 16,
    MAX_STOPS = 4,
};

struct watch {
    struct perf_probe *probe;
    unsigned perf_samples;
    unsigned stops;
    int64_t blocked_count;
    int64_t cpu_ns;
    int64_t since_ns;
};

struct hunt {
    struct target *target;
    const struct running_reader *reader;
    struct capture *capture;
    int64_t wait_ns;
    int64_t deadline_ns;
    unsigned probes;
    bool perf_refused;
    const char *halted;
};

static void drop_probe(struct hunt *hunt, struct watch *watch)
{
    hunt->probes -= watch->probe != nullptr;
    g_clear_pointer(&watch->probe, perf_probe_free);
}

/* The watch that must come before a stop would otherwise use up all of the time. */
static void note_perf_refused(struct hunt *hunt)
{
    hunt->perf_refused = hunt->probes == 0;
    if (hunt->perf_refused && hunt->wait_ns >= COMPUTING_NS)
        hunt->deadline_ns = MAX(hunt->deadline_ns, clock_now_ns() + COMPUTING_NS + STOPPING_NS);
}

static void try_perf(struct hunt *hunt, struct running_thread *thread, struct watch *watch)
{
    if (watch->probe && perf_probe_take(watch->probe, hunt->capture)) {
        drop_probe(hunt, watch);
        watch->perf_samples++;
        hunt->reader->unwind(hunt->reader->context, thread, hunt->capture);
    } else if (!watch->probe && hunt->probes < MAX_PROBES &&
               watch->perf_samples < MAX_PERF_SAMPLES) {
        watch->probe = perf_probe_new(thread->tid);
        hunt->probes += watch->probe != nullptr;
        if (!watch->probe && task_blocked_count(hunt->target, thread->tid) < 0)
            thread->settled = true;
        else if (!watch->probe)
            note_perf_refused(hunt);
    }
}

static bool has_only_computed(struct hunt *hunt, int tid, struct watch *watch)
{
    if (watch->since_ns && clock_now_ns() - watch->since_ns < COMPUTING_NS)
        return false;
    int64_t count = task_blocked_count(hunt->target, tid);
    struct task_progress now;
    task_progress(hunt->target, tid, &now);
    // On a crowded host, a thread can wait that long for a CPU in the middle of a write.
    if (watch->since_ns && count == watch->blocked_count)
        return now.cpu_ns < 0 || now.cpu_ns - watch->cpu_ns >= LEAST_COMPUTED_NS;
    watch->blocked_count = count;
    watch->cpu_ns = now.cpu_ns;
    watch->since_ns = clock_now_ns();
    return false;
}

/* A debugger may hold some threads and let others run, so the process's state is not enough. */
static bool is_held(const struct hunt *hunt, int tid)
{
    return hunt->halted && (strcmp(hunt->halted, "frozen") == 0 ||
                            g_ascii_tolower(task_state(hunt->target, tid)) == 't');
}

static void try_ptrace(struct hunt *hunt, struct running_thread *thread, struct watch *watch)
{
    bool held = is_held(hunt, thread->tid);
    if (!held && (watch->stops == MAX_STOPS || !has_only_computed(hunt, thread->tid, watch)))
        return;
    watch->stops++;
    if (ptrace_capture(hunt->target, thread->tid, thread->stack_end, hunt->deadline_ns,
                       hunt->capture))
        hunt->reader->unwind(hunt->reader->context, thread, hunt->capture);
    // Our stop counts as one block, and a held thread would only give the same registers again.
    watch->blocked_count++;
    thread->settled |= held;
}

static void read_from_core(struct hunt *hunt, GArray *threads)
{
    hunt->reader->read_blocked(hunt->reader->context);
    FOR_EACH_VALUE (struct running_thread, thread, threads) {
        if (thread->settled ||
            blocked_capture(hunt->target, thread->tid, hunt->capture) != CAPTURED)
            continue;
        capture_copy_stack(hunt->capture, hunt->target, thread->stack_end);
        hunt->reader->unwind(hunt->reader->context, thread, hunt->capture);
    }
}

/* Returns whether any thread is still unsettled. */
static bool advance(struct hunt *hunt, GArray *threads, struct watch *watches, bool patient)
{
    bool unsettled = false;
    for (guint i = 0; i < threads->len; i++) {
        struct running_thread *thread = &g_array_index(threads, struct running_thread, i);
        if (thread->settled)
            drop_probe(hunt, &watches[i]);
        else if (hunt->halted || hunt->perf_refused)
            try_ptrace(hunt, thread, &watches[i]);
        else if (!patient)
            try_perf(hunt, thread, &watches[i]);
        unsettled |= !thread->settled;
        if (clock_now_ns() >= hunt->deadline_ns)
            return false;
    }
    return unsettled;
}

void running_threads_read(struct target *target, GArray *threads,
                          const struct running_reader *reader, int64_t wait_ns)
{
    if (threads->len == 0)
        return;
    int64_t start_ns = clock_now_ns();
    g_autofree struct capture *capture = g_new(struct capture, 1);
    g_autofree struct watch *watches = g_new0(struct watch, threads->len);
    struct hunt hunt = {
        target, reader, capture, wait_ns, start_ns + wait_ns, .halted = process_halted(target)};
    if (target_is_core(target)) {
        read_from_core(&hunt, threads);
        return;
    }
    for (;;) {
        reader->read_blocked(reader->context);
        if (!advance(&hunt, threads, watches, clock_now_ns() - start_ns < GRACE_NS))
            break;
        clock_sleep_until(clock_now_ns() + POLL_NS);
    }
    for (guint i = 0; i < threads->len; i++)
        drop_probe(&hunt, &watches[i]);
}
