/* Python stacks, against what the interpreter itself says: live, racing, embedded and from cores.
 */
#include <sched.h>
#include <signal.h>
#include <string.h>

#include "base/each.h"
#include "live/native_probe.h"
#include "runtime/cpython/cpython.h"
#include "support/python.h"

enum {
    RACING_SAMPLES = 200,
};

static void assert_frames_equal(const char *name, json_t *expected, json_t *found)
{
    static const char *const keys[] = {"function", "file", "line"};
    if (json_array_size(found) != json_array_size(expected))
        fail_msg("%s has %s", name, json_dumps(found, 0));
    for (size_t i = 0; i < json_array_size(expected); i++)
        for (size_t key = 0; key < G_N_ELEMENTS(keys); key++)
            if (!json_equal(json_at(json_array_get(expected, i), keys[key]),
                            json_at(json_array_get(found, i), keys[key])))
                fail_msg("frame %zu of %s is %s, not %s", i, name,
                         json_dumps(json_array_get(found, i), 0),
                         json_dumps(json_array_get(expected, i), 0));
}

static struct program *start_shapes(const char *python)
{
    g_autofree char *command = g_strdup_printf("stack_shapes '%s'", scratch_path("truth.json"));
    struct program *program = python_start(python, command, nullptr);
    await_rest(program->pid);
    return program;
}

static void assert_shapes(const struct run *run, size_t other_threads)
{
    json_t *truth = json_load_file(scratch_path("truth.json"), 0, nullptr);
    json_t *threads = json_at(truth, "threads");
    assert_status(run, 0);
    assert_string_equal(json_text_at(run->json, "source.runtime"), "cpython");
    assert_string_equal(json_text_at(run->json, "source.version"), json_text_at(truth, "version"));
    assert_int_equal(json_integer_at(run->json, "source.threads"),
                     json_array_size(threads) + other_threads);
    for (size_t i = 0; i < json_array_size(threads); i++) {
        json_t *expected = json_array_get(threads, i);
        const char *name = json_text_at(expected, "name");
        json_t *stack = stack_named(run, name);
        assert_frames_equal(name, json_at(expected, "frames"), json_at(stack, "frames"));
        assert_true(json_is_true(json_at(stack, "complete")));
        assert_int_equal(
            json_integer_at(json_find(json_at(run->json, "threads"), "name", name), "tid"),
            json_integer_at(expected, "tid"));
    }
    json_decref(truth);
}

static const char *core_of(int pid, const char *name)
{
    require_command("gcore");
    g_autoptr(Run) run =
        run_command("gdb -batch -nx -readnever -p %d -ex 'gcore %s'", pid, scratch_path(name));
    assert_status(run, 0);
    return scratch_path(name);
}

static void stacks_are_the_interpreters_own(void **state)
{
    g_autoptr(Program) program = start_shapes(*state);
    g_autoptr(Run) run = run_poolscope("stacks --format json %d", program->pid);
    assert_shapes(run, 2);
    assert_non_null(stack_named(run, "MainThread"));
    kill(program->pid, SIGSTOP);
    wait_until(program_state(program) == 'T');
    g_autoptr(Run) stopped = run_poolscope("stacks --format json %d", program->pid);
    assert_shapes(stopped, 2);
}

static void native_frames_lie_between_the_python_ones(void **state)
{
    g_autoptr(Program) program = start_shapes(*state);
    g_autoptr(Run) run = run_poolscope("stacks --native --format json %d", program->pid);
    assert_status(run, 0);
    g_autofree char *functions = functions_of(stack_named(run, "handler"));
    const char *own = strstr(functions, " rest <lambda> handler run _bootstrap_inner _bootstrap ");
    if (!own || !g_strrstr_len(functions, own - functions, "lock") || strlen(own) < 64)
        fail_msg("the frames are:%s", functions);
}

static void a_core_gives_stacks_and_the_proof(void **state)
{
    g_autoptr(Program) shapes = start_shapes(*state);
    g_autoptr(Run) stacks =
        run_poolscope("stacks --format json '%s'", core_of(shapes->pid, "core"));
    assert_shapes(stacks, 2);
    static const char *const samples[][2] = {{"starved_pool sick", "pool-starved"},
                                             {"lock_cycle sick", "deadlock"}};
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(Program) sample = python_start(*state, samples[i][0], nullptr);
        await_rest(sample->pid);
        g_autoptr(Run) run =
            run_poolscope("check --format json '%s'", core_of(sample->pid, "core"));
        assert_status(run, 2);
        assert_string_equal(json_text_at(run->json, "findings.0.rule"), samples[i][1]);
        assert_string_equal(json_text_at(run->json, "findings.0.confidence"), "proven");
    }
}

/* See busy_threads.py for which calls there can be. Returns how many steps the stack has. */
static unsigned assert_possible(const struct stack *stack)
{
    unsigned steps = 0;
    for (; steps + 1 < stack->depth && g_str_has_prefix(stack->frames[steps]->function, "step_");
         steps++) {
        const struct frame *callee = stack->frames[steps];
        const struct frame *caller = stack->frames[steps + 1];
        g_autofree char *due =
            g_str_has_prefix(caller->function, "step_")
                ? g_strdup_printf("%s%c", caller->function, "??a?b?????"[caller->line % 10])
                : g_strdup("step_");
        if (strcmp(callee->function, due) != 0)
            fail_msg("%s:%d cannot call %s", caller->function, caller->line, callee->function);
    }
    if (steps > 0)
        assert_string_equal(stack->frames[stack->depth - 1]->function, "_bootstrap");
    return steps;
}

/* Keeps this process, and what it starts, to the first or the last of @allowed. */
static void keep_to_one_cpu(const cpu_set_t *allowed, bool first)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    for (size_t i = 0; CPU_COUNT(&one) == 0; i++) {
        size_t cpu = first ? i : CPU_SETSIZE - 1 - i;
        if (CPU_ISSET(cpu, allowed))
            CPU_SET(cpu, &one);
    }
    sched_setaffinity(0, sizeof one, &one);
}

static void race(const char *python, const char *command)
{
    // On one CPU the target would stand still whenever it is read.
    cpu_set_t allowed;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    keep_to_one_cpu(&allowed, true);
    g_autoptr(Program) program = python_start(python, command, nullptr);
    keep_to_one_cpu(&allowed, false);
    g_autoptr(Target) target = target_open(program->pid, nullptr);
    g_autoptr(Names) names = names_new();
    struct catalog *catalog = catalog_new();
    struct cpython *reader = cpython_open(target, catalog, names, nullptr);
    const char *asked = g_getenv("RACING_SAMPLES");
    uint64_t samples = asked ? g_ascii_strtoull(asked, nullptr, 10) : RACING_SAMPLES;
    unsigned busy = 0;
    unsigned whole = 0;
    unsigned steps = 0;
    for (uint64_t i = 0; i < samples; i++) {
        g_autoptr(Snapshot) snapshot =
            cpython_sample(reader, &(struct plan){.diagnose = true}, nullptr);
        unsigned holders = 0;
        assert_non_null(snapshot);
        FOR_EACH (const struct thread, thread, snapshot->threads) {
            holders += thread->global_lock == GLOBAL_LOCK_HELD;
            steps += assert_possible(thread->stack);
            if (!g_str_has_prefix(thread->name, "busy-"))
                continue;
            busy++;
            whole += thread->stack->end == STACK_COMPLETE;
            assert_true(thread->stack->end != STACK_COMPLETE || thread->stack->depth >= 4);
        }
        assert_in_range(holders, 0, 1);
    }
    sched_setaffinity(0, sizeof allowed, &allowed);
    if (asked)
        print_message("%s: %u of %u stacks whole, with %u steps\n", command, whole, busy, steps);
    assert_true(busy > 0 && whole >= busy * 0.9);
    cpython_free(reader);
    catalog_free(catalog);
}

static void a_racing_thread_never_gets_a_wrong_stack(void **state)
{
    race(*state, "busy_threads 1 direct");
    race(*state, "busy_threads 1 mixed");
    race(*state, "busy_threads 3 mixed");
    race(*state, "busy_threads 3 napping");
    race(*state, "busy_threads 3 churning");
}

static void an_unknown_version_is_read_as_machine_code(void **state)
{
    g_autoptr(Program) program = python_start(*state, "future_version", nullptr);
    g_autoptr(Run) run = run_poolscope("stacks %d", program->pid);
    g_autofree char *said = g_strconcat(run->out, run->err, nullptr);
    assert_contains(said, "CPython");
    assert_contains(run->out, "read");
    assert_lacks(run->out, "future_version.py");
    g_autoptr(Run) check = run_poolscope("check --window 0 --format json %d", program->pid);
    assert_status(check, 3);
}

static bool holds_the_gil(int pid, const char *name)
{
    g_autoptr(Run) run = run_poolscope("stacks --format json %d", pid);
    return json_object_get(json_find(json_at(run->json, "threads"), "name", name),
                           "holds_global_lock");
}

static void the_holder_of_the_gil_is_named(void **)
{
    g_autoptr(Program) program = python_start(SYSTEM_PYTHON, "busy_threads 1 direct", nullptr);
    wait_until(holds_the_gil(program->pid, "busy-0") && !holds_the_gil(program->pid, "MainThread"));
}

static struct run *check_dump_of(const char *command)
{
    g_autoptr(Program) program = python_start(SYSTEM_PYTHON, command, nullptr);
    g_autoptr(GString) dump = g_string_new(nullptr);
    program_send_line(program, "dump");
    for (const char *line; strcmp(line = program_await_line(program, ""), "dumped") != 0;)
        g_string_append_printf(dump, "%s\n", line);
    return run_poolscope("check --format json '%s'", scratch_file("dump.txt", dump->str, -1));
}

static void the_catalogue_serves_faulthandler_too(void **)
{
    g_autoptr(Run) starved = check_dump_of("starved_pool sick");
    assert_status(starved, 1);
    assert_string_equal(json_text_at(starved->json, "findings.0.rule"), "pool-starved");
    g_autoptr(Run) idle = check_dump_of("forked_pool healthy");
    assert_status(idle, 0);
    assert_string_equal(json_text_at(idle->json, "pools.0.kind"), "ThreadPoolExecutor");
}

static void stacks_name_the_holder_of_a_lock(void **)
{
    g_autoptr(Program) program = python_start(SYSTEM_PYTHON, "lock_cycle sick", nullptr);
    await_rest(program->pid);
    g_autoptr(Run) run = run_poolscope("stacks %d", program->pid);
    assert_contains(run->out, "teller-1; waiting for teller-2");
}

/* Overwrites some of the core's pointers with others of its own, which makes cycles and wrong
 * types. */
static void scramble(GRand *random, uint64_t *words, size_t count, unsigned one_in)
{
    uint64_t carried = 0;
    for (size_t i = count / 64; i < count - count / 64; i++) {
        if (words[i] >> 16 == 0 || words[i] >> 47 != 0 || g_rand_int(random) % one_in != 0)
            continue;
        uint64_t taken = words[i];
        words[i] = g_rand_boolean(random) ? carried
                                          : taken + (uint64_t)g_rand_int_range(random, -8, 9) * 8;
        carried = taken;
    }
}

static void a_corrupt_core_gets_an_answer(void **state)
{
    static const char *const samples[] = {"starved_pool wait", "leaked_context growing",
                                          "lock_cycle plain"};
    const char *asked = g_getenv("CORRUPT_CORES");
    uint64_t rounds = asked ? g_ascii_strtoull(asked, nullptr, 10) : 2;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(Program) program = python_start(*state, samples[i], nullptr);
        g_autofree char *core = nullptr;
        gsize size = 0;
        assert_true(g_file_get_contents(core_of(program->pid, "core"), &core, &size, nullptr));
        for (unsigned round = 0; round < rounds; round++) {
            g_autofree uint64_t *words = g_memdup2(core, size);
            scramble(random, words, size / sizeof *words, 10U << round % 6);
            g_autoptr(Run) run =
                run_poolscope("check '%s'", scratch_file("corrupt", (char *)words, (gssize)size));
            assert_in_range(run->status, 0, 3);
            assert_lacks(run->err, "Sanitizer");
            assert_lacks(run->err, "runtime error");
        }
    }
}

#define CONFIG(options) "\\$(" SYSTEM_PYTHON "-config " options ")"

static const char *build_embedder(const char *libraries)
{
    g_autofree char *script =
        g_strconcat("cc -s -o embedder '" SOURCE_DIR
                    "/tests/programs/python/embedder.c' -pthread " CONFIG("--includes") " ",
                    libraries, nullptr);
    require_command(SYSTEM_PYTHON "-config");
    run_in_scratch(script);
    return scratch_path("embedder");
}

static void a_shared_libpython_is_found(void **)
{
    g_autoptr(Program) program = start_shapes(build_embedder(CONFIG("--embed --ldflags")));
    g_autoptr(Run) run = run_poolscope("stacks --format json %d", program->pid);
    assert_shapes(run, 3);
}

static void a_static_libpython_that_exports_nothing_is_found(void **)
{
    const char *embedder =
        build_embedder("-no-pie " CONFIG("--configdir") "/libpython3*[0-9].a -lexpat -lz -lm");
    g_autoptr(Program) program = python_start(embedder, "lock_cycle sick", nullptr);
    await_rest(program->pid);
    g_autoptr(Run) run = run_poolscope("check --format json %d", program->pid);
    assert_deadlock(run);
    assert_string_equal(json_text_at(run->json, "source.runtime"), "cpython");
}

int main(int, char **argv)
{
    const struct CMUnitTest on_each[] = {
        live_test(stacks_are_the_interpreters_own),
        live_test(native_frames_lie_between_the_python_ones),
        live_test(a_core_gives_stacks_and_the_proof),
        live_test(a_racing_thread_never_gets_a_wrong_stack),
        live_test(an_unknown_version_is_read_as_machine_code),
    };
    const struct CMUnitTest once[] = {
        live_test(the_holder_of_the_gil_is_named),
        live_test(the_catalogue_serves_faulthandler_too),
        live_test(stacks_name_the_holder_of_a_lock),
        cmocka_unit_test_prestate_setup_teardown(a_corrupt_core_gets_an_answer, nullptr,
                                                 programs_stop_all,
                                                 pythons()->pdata[pythons()->len - 1]),
        live_test(a_shared_libpython_is_found),
        live_test(a_static_libpython_that_exports_nothing_is_found),
    };
    if (argv[1])
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(once, nullptr, nullptr) | run_on_each_python(on_each);
}
