/* A target is left as it was found, whatever it does and whatever happens to poolscope. */
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/each.h"
#include "live/native_probe.h"
#include "target/capture.h"
#include "target/procfs.h"
#include "target/tasks.h"

enum {
    INTERRUPTIONS = 90,
    SIGNALS_EACH = 20,
};

/* With perf, and again without. The soak asks for thousands. */
static int64_t least_samples = 100;

struct counts {
    int64_t disturbed;
    int64_t signals;
};

static struct counts counts_of(struct program *program)
{
    program_send_line(program, "");
    char *at = (char *)program_await_line(program, "counts");
    struct counts counts = {.disturbed = g_ascii_strtoll(at, &at, 10)};
    counts.signals = g_ascii_strtoll(at, nullptr, 10);
    return counts;
}

static bool any_thread_stopped(int pid)
{
    g_autoptr(Target) target = target_open(pid, nullptr);
    g_autoptr(GArray) tids = target_list_tids(target);
    FOR_EACH_VALUE (const int, tid, tids)
        if (g_ascii_tolower(task_state(target, *tid)) == 't')
            return true;
    return false;
}

static int tid_named(struct target *target, const char *wanted)
{
    g_autoptr(GArray) tids = target_list_tids(target);
    FOR_EACH_VALUE (const int, tid, tids) {
        g_autofree char *name = task_name(target, *tid);
        if (strcmp(name, wanted) == 0)
            return *tid;
    }
    fail_msg("no thread is called %s", wanted);
}

static void no_blocking_call_is_disturbed(void **)
{
    g_autoptr(Program) program = native_start("blocking_calls");
    for (int refuse = 0; refuse <= 1; refuse++) {
        for (int64_t samples = 0; samples < least_samples;) {
            g_autoptr(Run) run =
                run_with((struct run_options){.refuse_perf = refuse},
                         "check --format json --window 1s --interval 1ms %d", program->pid);
            samples += json_integer_at(run->json, "source.samples");
        }
    }
    assert_int_equal(counts_of(program).disturbed, 0);
}

/* Shows that the test above would notice. */
static void a_stop_does_disturb_them(void **)
{
    g_autoptr(Program) program = native_start("blocking_calls");
    g_autoptr(Target) target = target_open(program->pid, nullptr);
    wait_until(task_state(target, tid_named(target, "blocked-8")) == 'S');
    kill(program->pid, SIGSTOP);
    wait_until(program_state(program) == 'T');
    kill(program->pid, SIGCONT);
    wait_until(counts_of(program).disturbed > 0);
}

/* Stops the thread over and over, so that signals and the tracer's own end fall inside a stop. */
static pid_t start_tracer(struct target *target, int tid)
{
    static struct capture capture;
    pid_t tracer = fork();
    assert_true(tracer >= 0);
    // The kernel drops a SIGTSTP for a group that no shell could resume.
    setpgid(tracer, tracer);
    if (tracer > 0)
        return tracer;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_DFL);
    for (;;)
        ptrace_capture(target, tid, 0, clock_now_ns() + NS_PER_S, &capture);
}

static void ptrace_loses_no_signal(void **)
{
    static const int endings[] = {SIGKILL, SIGINT, SIGTSTP};
    g_autoptr(Program) program = native_start("blocking_calls");
    g_autoptr(Target) target = target_open(program->pid, nullptr);
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    int receiver = tid_named(target, "signals-1");
    int64_t sent = 0;
    for (int round = 0; round < INTERRUPTIONS; round++) {
        pid_t tracer = start_tracer(target, receiver);
        for (int i = 0; i < SIGNALS_EACH; i++) {
            sent += kill(program->pid, SIGRTMIN) == 0;
            g_usleep((gulong)g_rand_int_range(random, 0, 200));
        }
        int status = 0;
        kill(tracer, endings[round % 3]);
        waitpid(tracer, &status, WUNTRACED);
        wait_until(counts_of(program).signals == sent && !any_thread_stopped(program->pid));
        if (WIFSTOPPED(status) && kill(tracer, SIGKILL) == 0)
            waitpid(tracer, nullptr, 0);
    }
}

static void ending_poolscope_at_any_moment_leaves_nothing_stopped(void **)
{
    static const int endings[] = {SIGKILL, SIGINT, SIGTSTP};
    g_autoptr(Program) program = native_start("stack_shapes_frame_pointers");
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (int round = 0; round < INTERRUPTIONS; round++) {
        g_autoptr(Run) run = run_start((struct run_options){}, "stacks --stop %d", program->pid);
        g_usleep((gulong)g_rand_int_range(random, 0, 20000));
        kill(run->pid, endings[round % 3]);
        waitid(P_PID, (id_t)run->pid, &(siginfo_t){}, WEXITED | WSTOPPED | WNOWAIT);
        wait_until(!any_thread_stopped(program->pid));
    }
}

static void assert_workers_are_read(int pid)
{
    static const char *const options[] = {"", "--stop"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autoptr(Run) run = run_poolscope("stacks --format json %s %d", options[i], pid);
        assert_status(run, 0);
        g_autofree char *functions = functions_of(stack_named(run, "worker-2"));
        assert_contains(functions, " wait_quietly ");
    }
}

static void await_workers(int pid)
{
    g_autoptr(Target) target = target_open(pid, nullptr);
    wait_until(task_state(target, tid_named(target, "worker-2")) == 'S');
}

static void a_stopped_process_stays_stopped(void **)
{
    g_autoptr(Program) program = native_start("awkward spin");
    await_workers(program->pid);
    kill(program->pid, SIGSTOP);
    wait_until(program_state(program) == 'T');
    assert_workers_are_read(program->pid);
    g_autoptr(Run) run = run_poolscope("check --format json %d", program->pid);
    assert_non_null(json_find(json_at(run->json, "findings"), "rule", "process-stopped"));
    assert_int_equal(program_state(program), 'T');
}

static void a_traced_process_keeps_its_tracer(void **)
{
    g_autoptr(Program) program = native_start("awkward plain");
    await_rest(program->pid);
    assert_int_equal(ptrace(PTRACE_SEIZE, program->pid, nullptr, nullptr), 0);
    assert_workers_are_read(program->pid);
    assert_int_equal(status_number(program->pid, "TracerPid:"), getpid());
}

static void an_uninterruptible_sleep_is_read(void **)
{
    g_autoptr(Program) program = native_start("awkward disk-sleep");
    await_rest(program->pid);
    assert_workers_are_read(program->pid);
    g_autoptr(Run) run = run_poolscope("stacks --stop --format json %d", program->pid);
    g_autofree char *functions = functions_of(stack_named(run, "disk-sleep-0"));
    assert_contains(functions, "clone");
    assert_false(any_thread_stopped(program->pid));
}

static void threads_that_come_and_go_are_no_error(void **)
{
    g_autoptr(Program) program = native_start("awkward churn");
    await_workers(program->pid);
    for (int round = 0; round < 20; round++)
        assert_workers_are_read(program->pid);
    g_autoptr(Run) run = run_poolscope("check --window 1s --interval 5ms %d", program->pid);
    assert_status(run, 0);
}

static void a_process_outlives_its_main_thread(void **)
{
    g_autoptr(Program) program = native_start("awkward main-exits");
    wait_until(program_state(program) == 'Z');
    await_rest(program->pid);
    assert_workers_are_read(program->pid);
}

static void a_process_that_exits_is_refused(void **)
{
    g_autoptr(Program) program = native_start("awkward plain");
    g_autoptr(Run) run = run_start((struct run_options){}, "check --window 60s %d", program->pid);
    g_usleep(50000);
    kill(program->pid, SIGKILL);
    assert_status(run_finish(run), 3);
    g_autoptr(Run) late = run_poolscope("stacks %d", program->pid);
    assert_status(late, 3);
    assert_contains(late->err, "has exited");
}

static void reading_adds_nothing_to_its_memory(void **)
{
    g_autoptr(Program) program = native_start("awkward shared-memory");
    await_rest(program->pid);
    int64_t anonymous = status_number(program->pid, "RssAnon:");
    g_autoptr(Run) run = run_poolscope("check --window 200ms --interval 10ms %d", program->pid);
    assert_status(run, 0);
    assert_int_equal(status_number(program->pid, "RssShmem:"), 0);
    assert_int_equal(status_number(program->pid, "RssAnon:"), anonymous);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        least_samples = g_ascii_strtoll(argv[1], nullptr, 10);
    const struct CMUnitTest tests[] = {
        live_test(no_blocking_call_is_disturbed),
        live_test(a_stop_does_disturb_them),
        live_test(ptrace_loses_no_signal),
        live_test(ending_poolscope_at_any_moment_leaves_nothing_stopped),
        live_test(a_stopped_process_stays_stopped),
        live_test(a_traced_process_keeps_its_tracer),
        live_test(an_uninterruptible_sleep_is_read),
        live_test(threads_that_come_and_go_are_no_error),
        live_test(a_process_outlives_its_main_thread),
        live_test(a_process_that_exits_is_refused),
        live_test(reading_adds_nothing_to_its_memory),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
