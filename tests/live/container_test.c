/* Targets in namespaces of their own, and readers with few privileges or none. */
#include <fcntl.h>
#include <sys/stat.h>

#include "live/native_probe.h"
#include "support/java.h"
#include "target/procfs.h"

#define NAMESPACES "unshare --user --map-root-user --pid --fork --kill-child --mount --net"

/* A command's prefix that leaves it no capability. Root would keep its own, so it becomes nobody.
 */
static const char *plain_user(void)
{
    return getuid() ? "" : "setpriv --reuid 65534 --regid 65534 --clear-groups --pdeathsig KILL";
}

static int copy_programs(void **)
{
    run_in_scratch("chmod 755 .; cp '" POOLSCOPE "' .; cd '" PROGRAMS
                   "'; cp traceable awkward lock_cycle lock_cycle_static_stripped \\$OLDPWD");
    return 0;
}

static void require_namespaces(void)
{
    g_autoptr(Run) run = run_command("%s " NAMESPACES " --mount-proc true", plain_user());
    if (run->status != 0)
        skip_because("this user cannot make namespaces: %s", run->err);
}

static struct run *run_plainly(const char *arguments, int pid)
{
    return run_command("%s '%s' %s %d", plain_user(), scratch_path("poolscope"), arguments, pid);
}

static int first_child(const struct program *program)
{
    struct proc_text children;
    assert_true(
        procfs_read(AT_FDCWD, &children, "/proc/%d/task/%d/children", program->pid, program->pid));
    return (int)g_ascii_strtoll(children.text, nullptr, 10);
}

static struct program *start_deadlock_in_chroot(void)
{
    require_namespaces();
    run_in_scratch("mkdir -p bare; cp lock_cycle_static_stripped bare/shop");
    return program_await_ready(program_spawn("%s " NAMESPACES " --root '%s' /shop sick",
                                             plain_user(), scratch_path("bare")));
}

static void thread_ids_are_translated_for_the_host(void **)
{
    g_autoptr(Program) container = start_deadlock_in_chroot();
    await_rest(first_child(container));
    g_autoptr(Run) run = run_plainly("check --format json", first_child(container));
    assert_deadlock(run);
}

static void a_sidecar_finds_the_only_candidate(void **)
{
    g_autoptr(Program) container = start_deadlock_in_chroot();
    await_rest(first_child(container));
    g_autoptr(Run) run =
        run_command("%s nsenter --target %d --user --pid --preserve-credentials unshare "
                    "--mount-proc '%s' check --format json",
                    plain_user(), first_child(container), scratch_path("poolscope"));
    assert_deadlock(run);
    assert_int_equal(json_integer_at(run->json, "source.pid"), 1);
}

/* The program is a library to its loader here, so that neither /proc/PID/exe nor the host has it.
 */
static void files_come_from_the_targets_own_root(void **)
{
    require_namespaces();
    compile("env REALGCC=cc musl-gcc -O2 -D_GNU_SOURCE", "tests/programs/native/stack_shapes.c",
            "shapes");
    run_in_scratch(
        "mkdir -p image/usr/bin; cp /lib/ld-musl-x86_64.so.1 image; cp shapes image/usr/bin/env");
    g_autoptr(Program) container = program_await_ready(
        program_spawn("%s env -C '%s' PATH=/usr/sbin:/sbin:/usr/bin:/bin " NAMESPACES
                      " sh -ec 'mount --bind image image; cd image; pivot_root . .; "
                      "exec ./ld-musl-x86_64.so.1 usr/bin/env'",
                      plain_user(), scratch_path("")));
    await_rest(first_child(container));
    g_autoptr(Run) run = run_plainly("stacks --format json", first_child(container));
    assert_shapes_unwound(run);
}

static void its_own_user_needs_no_capability(void **)
{
    g_autoptr(Program) program = program_await_ready(program_spawn(
        "%s '%s' '%s' sick", plain_user(), scratch_path("traceable"), scratch_path("lock_cycle")));
    await_rest(program->pid);
    g_autoptr(Run) run = run_plainly("check --format json", program->pid);
    assert_deadlock(run);
}

/* Only root can open a deleted library again, so its tables come from the target's memory. */
static void a_deleted_library_still_unwinds(void **)
{
    run_in_scratch(
        "mkdir libraries; cp \\$(ldd lock_cycle | grep -o '/[^ ]*/libc.so.6') libraries");
    g_autoptr(Program) program = program_await_ready(program_spawn(
        "%s env LD_LIBRARY_PATH='%s' '%s' '%s' sick", plain_user(), scratch_path("libraries"),
        scratch_path("traceable"), scratch_path("lock_cycle")));
    await_rest(program->pid);
    run_in_scratch("rm -r libraries");
    g_autoptr(Run) run = run_plainly("stacks --format json", program->pid);
    g_autofree char *functions = functions_of(stack_named(run, "transfer-1"));
    assert_contains(functions, "pthread_mutex_lock transfer_crosswise ");
}

static void denied_memory_still_shows_pools_and_the_way_round(void **)
{
    g_autoptr(Program) program = program_await_ready(
        program_spawn("%s '%s' undumpable", plain_user(), scratch_path("awkward")));
    g_autoptr(Run) run = run_plainly("check --format json", program->pid);
    assert_status(run, 3);
    assert_contains(json_text_at(run->json, "error"), "CAP_SYS_PTRACE");
    json_t *pool = json_find(json_at(run->json, "pools"), "name", "worker");
    assert_int_equal(json_integer_at(pool, "threads"), 2);
    assert_true(json_is_null(json_at(pool, "busy")));
    assert_true(json_is_number(json_at(pool, "cpu_cores")));
}

static void a_denied_jvm_is_told_to_dump_its_threads(void **)
{
    require_namespaces();
    g_autoptr(Program) program = java_start(jdk_at_least(11), "StarvedPool sick");
    g_autoptr(Run) run = run_command("unshare --user '" POOLSCOPE "' check %d", program->pid);
    assert_status(run, 3);
    assert_contains(run->out, "order-worker");
    assert_contains(run->out, "kill -QUIT");
    assert_contains(run->out, "poolscope check -");
}

static void ptrace_alone_reads_another_user_with_a_stop(void **)
{
    if (getuid() != 0)
        skip_because("only root can give itself one capability and take another user");
    g_autoptr(Program) program = program_await_ready(
        program_spawn("%s '%s' sick", plain_user(), scratch_path("lock_cycle")));
    await_rest(program->pid);
    const struct run_options limited = {
        .command = "setpriv --bounding-set -all,+sys_ptrace '" POOLSCOPE "'"};
    g_autoptr(Run) refused = run_with(limited, "check --format json %d", program->pid);
    assert_status(refused, 3);
    assert_contains(json_text_at(refused->json, "error"), "CAP_DAC_READ_SEARCH");
    g_autoptr(Run) run = run_with(limited, "check --stop --format json %d", program->pid);
    assert_deadlock(run);
}

/* Each program's input stays open, and it ends with the namespace. */
static struct run *run_in_own_namespace(const char *script)
{
    require_namespaces();
    const char *path = scratch_file("script", script, -1);
    chmod(path, 0644);
    return run_command("%s env -C '%s' " NAMESPACES " --mount-proc bash script", plain_user(),
                       scratch_path(""));
}

#define START                                                                                      \
    "start() { exec {out}< <(exec ./traceable \"$@\" < <(sleep 999)); pid=$!; read -u $out; }\n"

static void one_unreadable_process_does_not_hide_the_rest(void **)
{
    g_autoptr(Run) run = run_in_own_namespace(
        START "plain='setpriv --bounding-set -all'\n"
              "start $plain ./awkward undumpable; start $plain ./traceable ./lock_cycle sick\n"
              "$plain ./poolscope ps; $plain ./poolscope check --all --format json\n");
    assert_status(run, 2);
    assert_contains(run->out, "awkward");
    assert_contains(run->out, "not dumpable");
    assert_contains(run->out, "\"deadlock\"");
}

static void a_reused_pid_is_noticed(void **)
{
    g_autoptr(Run) run = run_in_own_namespace(
        START
        "start ./awkward plain; first=$pid\n"
        "./poolscope check --window 60s $first & reader=$!\n"
        "until ls -l /proc/$reader/fd | grep -q /task; do sleep 0.01; done\n"
        "kill -STOP $reader; kill -KILL $first; wait $first\n"
        "exec {input}< <(sleep 999)\n"
        "echo $((first - 1)) >/proc/sys/kernel/ns_last_pid\n"
        "exec {out}< <(exec ./traceable ./lock_cycle sick <&$input); [ $! = $first ] || exit 9\n"
        "read -u $out; kill -CONT $reader; wait $reader\n");
    assert_status(run, 3);
    assert_lacks(run->out, "transfer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(thread_ids_are_translated_for_the_host),
        live_test(a_sidecar_finds_the_only_candidate),
        live_test(files_come_from_the_targets_own_root),
        live_test(its_own_user_needs_no_capability),
        live_test(a_deleted_library_still_unwinds),
        live_test(denied_memory_still_shows_pools_and_the_way_round),
        live_test(a_denied_jvm_is_told_to_dump_its_threads),
        live_test(ptrace_alone_reads_another_user_with_a_stop),
        live_test(one_unreadable_process_does_not_hide_the_rest),
        live_test(a_reused_pid_is_noticed),
    };
    return cmocka_run_group_tests(tests, copy_programs, nullptr);
}
