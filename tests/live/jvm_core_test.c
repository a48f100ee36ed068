/* Cores of JVMs, and --scan-heap on them and on live ones. */
#include <signal.h>
#include <sys/wait.h>

#include "live/native_probe.h"
#include "support/java.h"

/* gcore writes out all that a JVM has reserved. */
#define SMALL                                                                                      \
    "-Xmx32m -Xss256k -XX:ReservedCodeCacheSize=16m -XX:CompressedClassSpaceSize=16m "             \
    "-XX:+UseSerialGC "

static const char *gcore_of(const struct jdk *jdk, const char *sample)
{
    require_command("gdb");
    g_setenv("MALLOC_ARENA_MAX", "1", TRUE);
    g_autoptr(Program) program = java_start(jdk, SMALL "%s", sample);
    g_autoptr(Run) run = run_command("gdb -batch -nx -readnever -p %d -ex 'gcore %s'", program->pid,
                                     scratch_path("core"));
    assert_status(run, 0);
    return scratch_path("core");
}

/* The JVM has no handler for SIGABRT, so the kernel dumps it as it stands. */
static const char *kernel_core_of(const struct jdk *jdk, const char *sample)
{
    require_cores_in_working_directory();
    g_autofree char *before = g_get_current_dir();
    assert_int_equal(chdir(scratch_directory("cores")), 0);
    g_autoptr(Program) program = java_start(jdk, "-Xmx64m %s", sample);
    assert_int_equal(chdir(before), 0);
    g_autoptr(Run) limit = run_command("prlimit --core=unlimited --pid %d", program->pid);
    kill(program->pid, SIGABRT);
    waitpid(program->pid, nullptr, 0);
    run_in_scratch("mv cores/* core; rmdir cores");
    return scratch_path("core");
}

static void assert_starved(const char *core)
{
    g_autoptr(Run) run = run_poolscope("check --format json '%s'", core);
    assert_status(run, 2);
    assert_string_equal(json_text_at(run->json, "source.kind"), "core");
    assert_string_equal(json_text_at(run->json, "findings.0.rule"), "pool-starved");
    assert_string_equal(json_text_at(run->json, "findings.0.confidence"), "proven");
    assert_string_equal(json_text_at(run->json, "pools.0.name"), "order-worker");
    assert_int_equal(json_integer_at(run->json, "pools.0.queued"), 8);
    assert_non_null(json_find(json_at(run->json, "not_checked"), "rule", "gc-thrash"));
}

static void gcore_gives_the_proven_verdict(void **state)
{
    assert_starved(gcore_of(*state, "StarvedPool sick"));
}

static void a_kernel_core_does_too_and_no_cut_makes_it_ok(void **state)
{
    const char *core = kernel_core_of(*state, "StarvedPool sick");
    assert_starved(core);
    for (int tenths = 9; tenths > 0; tenths--) {
        g_autofree char *cut = g_strdup_printf(
            "truncate -s \\$((\\$(stat -c %%s core) * %d / %d)) core", tenths, tenths + 1);
        run_in_scratch(cut);
        g_autoptr(Run) run = run_poolscope("check '%s'", core);
        assert_in_range(run->status, 1, 3);
        assert_contains(run->out, "truncated");
    }
}

static void a_core_shows_thread_locals_and_not_their_values(void **state)
{
    g_autoptr(Run) run = run_poolscope("check '%s'", kernel_core_of(*state, "LeakedContext sick"));
    assert_contains(run->out, "thread-local-leak");
    assert_lacks(run->out, "s3cr3t");
}

static void a_core_shows_virtual_threads(void **state)
{
    const struct jdk *jdk = *state;
    if (jdk->feature < 21)
        return;
    g_autoptr(Run) run = run_poolscope("check --format json '%s'",
                                       kernel_core_of(jdk, "-XX:+UseZGC VirtualDeadlock monitors"));
    assert_deadlock(run);
}

static void assert_dead_task(const char *source)
{
    g_autoptr(Run) plain = run_poolscope("check --window 0 %s", source);
    assert_status(plain, 0);
    assert_contains(plain->out, "task-failed (needs --scan-heap");
    g_autoptr(Run) run = run_poolscope("check --scan-heap --window 0 --format json %s", source);
    assert_status(run, 1);
    assert_string_equal(json_text_at(run->json, "findings.0.rule"), "task-failed");
    assert_contains(json_text_at(run->json, "findings.0.summary"),
                    "DeadSchedule$RateRefresher threw java.lang.IllegalStateException");
    assert_contains(run->out, "RateRefresher.parse (DeadSchedule.java:24)");
    assert_lacks(run->out, "s3cr3t");

    json_t *pools = json_at(run->json, "pools");
    assert_int_equal(
        json_integer_at(json_find(pools, "name", "DeadSchedule.EXPORTS"), "queue_capacity"), 33);
    for (size_t i = 0; i < json_array_size(pools); i++) {
        json_t *pool = json_array_get(pools, i);
        if (g_str_equal(json_text_at(pool, "kind"), "ThreadPoolExecutor"))
            assert_int_equal(json_integer_at(pool, "max"), 7);
    }
}

static void a_scan_finds_a_dead_task_and_live_pools_only(void **state)
{
    g_autoptr(Program) program = java_start(*state, "DeadSchedule sick");
    g_autofree char *pid = g_strdup_printf("%d", program->pid);
    assert_dead_task(pid);
    assert_dead_task(kernel_core_of(*state, "DeadSchedule sick"));
}

static void a_task_that_ran_once_is_no_warning(void **state)
{
    g_autoptr(Program) once = java_start(*state, "DeadSchedule one-shot");
    g_autoptr(Run) run = run_poolscope("check --scan-heap --window 0 --format json %d", once->pid);
    assert_status(run, 0);
    json_t *finding = json_find(json_at(run->json, "findings"), "rule", "task-failed");
    assert_contains(json_text_at(finding, "summary"), "IllegalStateException");
    assert_lacks(run->out, "CompletionException");

    g_autoptr(Program) twin = java_start(*state, "DeadSchedule healthy");
    g_autoptr(Run) quiet = run_poolscope("check --scan-heap --window 0 %d", twin->pid);
    assert_status(quiet, 0);
    assert_lacks(quiet->out, "task-failed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(gcore_gives_the_proven_verdict),
        live_test(a_kernel_core_does_too_and_no_cut_makes_it_ok),
        live_test(a_core_shows_thread_locals_and_not_their_values),
        live_test(a_core_shows_virtual_threads),
        live_test(a_scan_finds_a_dead_task_and_live_pools_only),
        live_test(a_task_that_ran_once_is_no_warning),
    };
    return run_on_each_jdk(tests, 8);
}
