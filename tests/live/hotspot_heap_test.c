/* Executors, waits and thread-locals, as the reader finds them in PoolShapes and its siblings. */
#include <signal.h>

#include "base/tally.h"
#include "jvm_probe.h"

struct expectation {
    const char *thread;
    const char *glob;
};

// clang-format off
static const struct expectation pools[] = {
    {"ring-1", "1/3, 6 of 10, 7 done, queue-first, caller-runs, 6 PoolShapes$Invoice"},
    {"linked-1", "1/1, 3000 of any, 0 done, queue-first, abort, 2000 PoolShapes$Invoice"},
    {"deque-1", "1/1, 4 of 9, *, 4 PoolShapes$Invoice"},
    {"priority-1", "1/1, 5 of any, *, 5 PoolShapes$Invoice"},
    {"transfer-1", "1/1, 2500 of any, *"},
    {"forwarding-1", "1/1, 3 of ?, 0 done, unknown, *, 3 PoolShapes$Invoice"},
    {"overriding-1", "1/1, 2 of any, 0 done, unknown, *"},
    {"closed-1", "1/1, 1 of any, *, shut down, *"},
    {"cached-1", "0/any, 0 of 0, *"},
    {"late-1", "1/1, 10 of any, 20 later, 0 done, fixed, *, 10 PoolShapes$Invoice"},
    {"punctual-1", "1/1, 0 of any, 1 later, 0 done, fixed, abort"},
    {"secretive-1", "1/1, 2 of any, *"},
    {"wrapped-1", "1/1, 2 of any, *"},
    {"submitted-1", "1/1, 4 of any, *, 4 PoolShapes$Invoice"},
    {"ForkJoinPool.commonPool-*", "*, 0 of any, *"},
    {"forked-1", "1/1, 0 of any, *"},
};


static const struct expectation waits[] = {
    {"own-queue-1", "FutureTask(own queue: WaitShapes$Query)"},
    {"timed-1", "timed FutureTask(own queue: WaitShapes$Query)"},
    {"far-back-1", "FutureTask(own queue: WaitShapes$Query)"},
    {"midway-1", "FutureTask(own queue: WaitShapes$Query)"},
    {"running-1", "FutureTask(runner-1)"},
    {"only-read-1", "FutureTask(maybe own queue: WaitShapes$Reader)"},
    {"service-1", "ExecutorCompletionService(own queue: WaitShapes$Query)"},
    {"cancelled-later-1", "FutureTask with timeout(own queue: WaitShapes$Query)"},
    {"fork-joiner", "ForkJoinTask$*(joined-1)"},
    {"chain-1", "CompletableFuture(CompletableFuture(own queue: WaitShapes$Query))"},
    {"later-stage-1", "CompletableFuture(own queue: WaitShapes$$Lambda)"},
    {"both-1", "CompletableFuture(CompletableFuture(own queue: *) and CompletableFuture())"},
    {"either-1", "CompletableFuture(CompletableFuture(own queue: *) or CompletableFuture())"},
    {"composed-1", "CompletableFuture(CompletableFuture(own queue: WaitShapes$Query))"},
    {"by-hand-1", "CompletableFuture(maybe own queue: WaitShapes$$Lambda)"},
    {"supplied-1", "CompletableFuture(supplier-1)"},
    {"latch-1", "CountDownLatch(maybe own queue: WaitShapes$$Lambda)"},
    {"gate-1", "timed CountDownLatch()"},
    {"barrier-1", "Condition(maybe own queue: WaitShapes$$Lambda)"},
    {"phaser-1", "Phaser(maybe own queue: WaitShapes$$Lambda)"},
    {"unlicensed-1", "Semaphore(maybe licensee)"},
    {"permit-1", "Semaphore()"},
    {"putter", "ArrayBlockingQueue(other queue)"},
    {"enterer", "Object(holder)"},
    {"locker", "ReentrantLock(holder)"},
    {"writer", "ReentrantReadWriteLock(holder and second-reader)"},
    {"joiner", "Thread(holder)"},
    {"orphaned", "ReentrantLock of the late departed()"},
    {"punctual-1", "nothing"},
    {"holder", "nothing"},
};
// clang-format on

static void append_count(GString *out, int64_t count, const char *suffix)
{
    if (count == UNKNOWN || count == UNLIMITED)
        g_string_append_printf(out, "%s%s", count == UNKNOWN ? "?" : "any", suffix);
    else
        g_string_append_printf(out, "%" G_GINT64_FORMAT "%s", count, suffix);
}

static void describe_pool(GString *out, const struct thread *worker)
{
    const struct executor *executor = worker->executor;
    if (!executor)
        return;
    append_count(out, executor->core, "/");
    append_count(out, executor->max, ", ");
    append_count(out, executor->queued, " of ");
    append_count(out, executor->queue_capacity, ", ");
    if (executor->deferred)
        append_count(out, executor->deferred, " later, ");
    append_count(out, executor->completed, " done, ");
    g_string_append_printf(out, "%s, %s%s", growth_names[executor->growth],
                           policy_names[executor->policy],
                           executor->shut_down == TRI_YES ? ", shut down" : "");
    FOR_EACH_VALUE (const struct tally_entry, entry, executor->queued_types)
        g_string_append_printf(out, ", %u %s", entry->count, (const char *)entry->item);
}

// Recursion is the shapes have no cycle of waits.
static void append_wait(GString *out, const struct thread *thread, const struct wait *wait)
{
    g_string_append_printf(out, "%s%s", type_short_name(wait->type),
                           wait->has_timeout ? " with timeout" : "");
    if (wait->owner_died)
        g_string_append_printf(out, " of the late %s", wait->name);
    const char *separator = "";
    g_string_append_c(out, '(');
    FOR_EACH_VALUE (const struct wait_edge, edge, wait->edges) {
        g_string_append_printf(out, "%s%s", separator, edge->certain ? "" : "maybe ");
        separator = wait->needs_all ? " and " : " or ";
        if (edge->wait)
            append_wait(out, thread, edge->wait);
        else if (edge->thread)
            g_string_append(out, edge->thread->name);
        else if (edge->executor == thread->executor)
            g_string_append_printf(out, "own queue: %s", edge->task);
        else
            g_string_append(out, "other queue");
    }
    g_string_append_c(out, ')');
}

static void describe_wait(GString *out, const struct thread *thread)
{
    g_string_append(out, !thread->wait ? "nothing" : thread->wait_timed ? "timed " : "");
    if (thread->wait)
        append_wait(out, thread, thread->wait);
}

static void check_each(const struct jvm_probe *probe, const struct expectation *expected,
                       size_t count, void (*describe)(GString *, const struct thread *))
{
    g_autoptr(GString) wrong = g_string_new(nullptr);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GString) text = g_string_new(nullptr);
        describe(text, jvm_probe_thread(probe, expected[i].thread));
        if (!g_pattern_match_simple(expected[i].glob, text->str))
            g_string_append_printf(wrong, "\n%s: \"%s\" is not \"%s\"", expected[i].thread,
                                   text->str, expected[i].glob);
    }
    if (wrong->len)
        fail_msg("%s:%s", probe->program->command, wrong->str);
}

static const struct local_values *local_of(const struct thread *thread, const char *field)
{
    assert_non_null(thread->locals);
    FOR_EACH_VALUE (const struct local_values, local, thread->locals)
        if (g_strcmp0(local->field, field) == 0)
            return local;
    fail_msg("%s has no thread-local %s", thread->name, field);
}

static void check_locals(const struct jvm_probe *probe)
{
    const struct thread *first = jvm_probe_thread(probe, "keeper-1");
    const struct thread *second = jvm_probe_thread(probe, "keeper-2");
    assert_true(first->locals_off_task && second->locals_off_task);
    assert_false(jvm_probe_thread(probe, "keeper-3")->locals_off_task);

    const struct local_values *context = local_of(first, "LocalShapes.CONTEXT");
    assert_string_equal(context->type, "LocalShapes$Context");
    assert_in_range(context->bytes, 48, 200); // without the directory that they share
    assert_false(context->empty || context->inheritable || context->size_cut);
    assert_int_not_equal(context->fingerprint, local_of(second, context->field)->fingerprint);
    const struct local_values *scratch = local_of(first, "LocalShapes.SCRATCH");
    assert_in_range(scratch->bytes, 1000, 1100);
    assert_int_equal(scratch->fingerprint, local_of(second, scratch->field)->fingerprint);

    assert_true(local_of(first, "LocalShapes.CLEARED")->empty);
    assert_true(local_of(first, "LocalShapes.GUARDED")->empty);
    assert_in_range(local_of(first, "LocalShapes.WEAK")->bytes, 16, 100);
    assert_in_range(local_of(first, "LocalShapes.DIRECT")->bytes, 200000, 200200);
    assert_in_range(local_of(first, "LocalShapes.LONG_LIST")->bytes, 30000 * 64, 30000 * 88);
    assert_in_range(local_of(first, "LocalShapes.LINKED")->bytes, 30000 * 64, 30000 * 112);
    assert_true(local_of(first, "LocalShapes.INHERITED")->inheritable);
    assert_string_equal(local_of(first, "LocalShapes$Service.tenant")->type, "java.lang.String");
    assert_true(local_of(first, nullptr)->key_collected);
    assert_in_range(local_of(first, nullptr)->bytes, 40000, 40100);
}

static void check_shapes(const struct jvm_probe *probe)
{
    assert_null(probe->snapshot->incomplete);
    check_each(probe, pools, G_N_ELEMENTS(pools), describe_pool);
    check_each(probe, waits, G_N_ELEMENTS(waits), describe_wait);
    check_locals(probe);
    // Of two like tasks, the one behind the other's lock is not taken for the future's producer.
    assert_int_equal(jvm_probe_thread(probe, "stampede-1")->wait->edges->len +
                         jvm_probe_thread(probe, "stampede-2")->wait->edges->len,
                     1);
    const struct thread *worker = jvm_probe_thread(probe, "ring-1");
    assert_int_equal(worker->busy, TRI_YES);
    assert_string_equal(worker->task, "PoolShapes$Hang");
    assert_int_equal(worker->executor->keep_alive_ns, 5 * NS_PER_S);
    assert_ptr_equal(jvm_probe_thread(probe, "caller-1")->rejected_by,
                     jvm_probe_thread(probe, "full-1")->executor);
}

static void shapes_are_read_twice_alike(void **state)
{
    g_autoptr(JvmProbe) probe = jvm_probe_start(*state, "-XX:+UseG1GC PoolShapes sick");
    check_shapes(probe);
    jvm_probe_sample(probe);
    check_shapes(probe);
}

static void compiled_frames_and_wide_references(void **state)
{
    g_autoptr(JvmProbe) probe = jvm_probe_start(
        *state, "-XX:+UseParallelGC -XX:-UseCompressedOops -Xcomp -XX:TieredStopAtLevel=1 "
                "-XX:CompileCommand=quiet -XX:CompileCommand=compileonly,java/util/concurrent/*.* "
                "PoolShapes sick");
    check_shapes(probe);
}

/* A JVM that is stopped in the middle of a collection has no heap to read, and says so. */
static bool stops_between_collections(struct program *program)
{
    kill(program->pid, SIGSTOP);
    wait_until(program_state(program) == 'T');
    g_autoptr(Run) run = run_poolscope("check --window 0 --format json %d", program->pid);
    if (!json_object_get(run->json, "error"))
        return true;
    kill(program->pid, SIGCONT);
    return false;
}

static void a_stopped_jvm_without_heap_or_attach_is_read(void **state)
{
    struct program *program = java_start(
        *state, "-XX:+UseSerialGC -Xmx48m -XX:+DisableAttachMechanism PoolShapes out-of-heap");
    wait_until(stops_between_collections(program));
    g_autoptr(JvmProbe) probe = jvm_probe_new(program);
    check_shapes(probe);
    assert_int_equal(program_state(program), 'T');
}

/* A sample may admit that it found no gap between collections. It may never be wrong. */
static void check_under_collections(const struct jdk *jdk, const char *collector)
{
    enum {
        COLLECTIONS = 12,
    };
    g_autoptr(JvmProbe) probe =
        jvm_probe_start(jdk, "-XX:+Use%sGC -Xmx64m PoolShapes restless", collector);
    int64_t first = probe->snapshot->gc_count;
    unsigned whole = 0;
    int64_t deadline_ns = clock_now_ns() + TEST_DEADLINE_NS;
    while (whole < COLLECTIONS || probe->snapshot->gc_count < first + COLLECTIONS) {
        assert_true(clock_now_ns() < deadline_ns);
        const struct snapshot *snapshot = jvm_probe_sample(probe);
        // A search of the whole queue, or of all classes, may be given up as well.
        if (snapshot->incomplete || snapshot->locals_unread ||
            jvm_probe_thread(probe, "far-back-1")->wait->edges->len == 0 ||
            jvm_probe_thread(probe, "midway-1")->wait->edges->len == 0 ||
            jvm_probe_thread(probe, "transfer-1")->executor->queued == UNKNOWN)
            continue;
        check_each(probe, pools, G_N_ELEMENTS(pools), describe_pool);
        check_each(probe, waits, G_N_ELEMENTS(waits), describe_wait);
        whole++;
    }
    check_locals(probe);
}

static void races_with_each_collector_are_retried(void **state)
{
    check_under_collections(*state, "G1");
    check_under_collections(*state, "Parallel");
    check_under_collections(*state, "Serial");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(shapes_are_read_twice_alike),
        live_test(compiled_frames_and_wide_references),
        live_test(a_stopped_jvm_without_heap_or_attach_is_read),
        live_test(races_with_each_collector_are_retried),
    };
    return run_on_each_jdk(tests, 8);
}
