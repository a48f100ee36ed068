/* What native threads wait for, and that the idle workers of common pools raise nothing. */
#include <string.h>

#include "catalog/load.h"
#include "live/native_probe.h"
#include "runtime/native/native.h"

#define LIBRARIES "tests/programs/libraries/"

struct expected {
    const char *thread;
    const char *type;
    enum wait_kind kind;
    bool owned_by_main;
};

static void assert_waits(const char *command, const struct expected *waits, size_t count)
{
    g_autoptr(Program) program = native_start("%s", command);
    await_rest(program->pid);
    g_autoptr(Names) names = names_new();
    g_autoptr(Rulebook) book =
        rulebook_load(&(struct rulebook_request){.catalog_only = true}, nullptr);
    g_autoptr(Target) target = target_open(program->pid, nullptr);
    g_autoptr(Native) native = native_open(target, book->catalog, names);
    g_autoptr(Snapshot) snapshot = native_sample(native, &(struct plan){.diagnose = true}, nullptr);
    size_t found = 0;
    FOR_EACH (const struct thread, thread, snapshot->threads) {
        for (const struct expected *wait = waits; wait < waits + count; wait++) {
            if (strcmp(wait->thread, thread->name) != 0)
                continue;
            found++;
            assert_non_null(thread->wait);
            assert_string_equal(thread->wait->type, wait->type);
            assert_int_equal(thread->wait->kind, wait->kind);
            assert_int_equal(thread->wait_timed, g_str_has_prefix(thread->name, "timed"));
            assert_int_equal(thread->wait->edges->len, wait->owned_by_main);
            FOR_EACH_VALUE (const struct wait_edge, edge, thread->wait->edges)
                assert_int_equal(edge->thread->tid, program->pid);
            assert_true(thread->still);
        }
    }
    assert_int_equal(found, count);
}

static void waits_are_decoded_with_their_owners(void **)
{
    static const struct expected waits[] = {
        {"mutex", "pthread_mutex_t", WAIT_LOCK, true},
        {"timedlock", "pthread_mutex_t", WAIT_LOCK, true},
        {"rdlock", "pthread_rwlock_t", WAIT_LOCK, true},
        {"wrlock", "pthread_rwlock_t", WAIT_LOCK, true},
        {"stream", "FILE", WAIT_LOCK, true},
        {"join", "pthread_join", WAIT_JOIN, true},
        {"cond", "pthread_cond_t", WAIT_SIGNAL, false},
        {"sem", "sem_t", WAIT_SEMAPHORE, false},
        {"epoll", "epoll", WAIT_SIGNAL, false},
        {"poll", "poll", WAIT_SIGNAL, false},
        {"accept", "accept", WAIT_SIGNAL, false},
    };
    assert_waits("stack_shapes", waits, G_N_ELEMENTS(waits));
    assert_waits("stack_shapes_static", waits, G_N_ELEMENTS(waits));
    assert_waits("awkward disk-sleep",
                 &(struct expected){"disk-sleep-0", "uninterruptible sleep", WAIT_DISK, false}, 1);
}

static void a_socket_wait_names_its_peer(void **)
{
    g_autoptr(Program) program = native_start("awkward socket");
    await_rest(program->pid);
    g_autoptr(Run) run = run_poolscope("stacks %d", program->pid);
    assert_contains(run->out, "127.0.0.1:");
}

static void assert_twins(const char *path, const char *rule)
{
    g_autoptr(Program) healthy = program_await_ready(program_spawn("'%s' healthy", path));
    g_autoptr(Program) sick = program_await_ready(program_spawn("'%s' sick", path));
    g_autoptr(Run) quiet = run_start((struct run_options){}, "check %d", healthy->pid);
    g_autoptr(Run) run = run_poolscope("check --format json %d", sick->pid);
    assert_status(run_finish(quiet), 0);
    assert_status(run, 1);
    assert_non_null(json_find(json_at(run->json, "findings"), "rule", rule));
}

static void asio_libuv_tbb_and_openmp_are_quiet_when_idle(void **)
{
    assert_twins(compile("c++ -O1 -fopenmp -Wl,--no-as-needed -ltbb -luv",
                         LIBRARIES "idle_pools.cpp", "pools"),
                 "pool-starved");
}

static void rusts_shared_receiver_is_no_convoy(void **)
{
    assert_twins(compile("rustc -O --edition 2021", LIBRARIES "channel_pool.rs", "ledger"),
                 "lock-convoy");
}

static void a_rust_job_that_awaits_a_reply_starves_its_pool(void **)
{
    const char *path = compile("rustc -O --edition 2021", LIBRARIES "channel_pool.rs", "replies");
    g_autoptr(Program) program = program_await_ready(program_spawn("'%s' starved", path));
    g_autoptr(Run) run = run_poolscope("check --format json %d", program->pid);
    assert_status(run, 1);
    assert_non_null(json_find(json_at(run->json, "findings"), "rule", "pool-starved"));
}

static struct run *check_dump(const char *sample, const char *dumper)
{
    g_autoptr(Program) program = native_start("%s", sample);
    await_rest(program->pid);
    g_autoptr(Run) dump = run_command("%s -p %d", dumper, program->pid);
    return run_poolscope("check '%s'", scratch_file("dump", dump->out, -1));
}

/* A debugger's dump has no states, and names few of libc's frames without its debug symbols. */
static void debuggers_dumps_tell_idle_workers_from_starved_ones(void **)
{
    static const char *const dumpers[] = {
        "eu-stack", "eu-stack --debuginfo-path=/nonexistent",
        "gdb -batch -nx -iex 'set debug-file-directory /nonexistent' -ex 'thread apply all bt'"};
    require_command("eu-stack");
    require_command("gdb");
    for (size_t i = 0; i < G_N_ELEMENTS(dumpers); i++) {
        g_autoptr(Run) sick = check_dump("starved_pool_no_dwarf unnamed", dumpers[i]);
        assert_status(sick, 1);
        assert_contains(sick->out, "{lambda()#1} is starved");
        g_autoptr(Run) idle = check_dump("key_leak sick", dumpers[i]);
        assert_status(idle, 0);
        assert_contains(idle->out, "in 1 pool");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(waits_are_decoded_with_their_owners),
        live_test(a_socket_wait_names_its_peer),
        live_test(asio_libuv_tbb_and_openmp_are_quiet_when_idle),
        live_test(debuggers_dumps_tell_idle_workers_from_starved_ones),
        live_test(rusts_shared_receiver_is_no_convoy),
        live_test(a_rust_job_that_awaits_a_reply_starves_its_pool),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
