/* Stacks of machine code, however the program was built and whatever became of its file. */
#include <string.h>
#include <unistd.h>

#include "base/each.h"
#include "live/native_probe.h"
#include "support/java.h"

#define SHAPES "tests/programs/native/stack_shapes.c"

static struct program *start_resting(const char *path)
{
    struct program *program = program_await_ready(program_spawn("'%s'", path));
    await_rest(program->pid);
    return program;
}

static struct run *stacks_of(const char *path, const char *options)
{
    g_autoptr(Program) program = start_resting(path);
    return run_poolscope("stacks --format json %s %d", options, program->pid);
}

static void every_build_unwinds_without_a_stop(void **)
{
    static const char *const builds[] = {"", "_unoptimised", "_frame_pointers", "_static"};
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        g_autofree char *path = g_strconcat(PROGRAMS "stack_shapes", builds[i], nullptr);
        g_autoptr(Run) run = stacks_of(path, "");
        assert_shapes_unwound(run);
    }
}

static void musl_unwinds(void **)
{
    g_autoptr(Run) dynamic =
        stacks_of(compile("env REALGCC=cc musl-gcc -O2 -D_GNU_SOURCE", SHAPES, "musl"), "");
    assert_shapes_unwound(dynamic);
    g_autoptr(Run) whole = stacks_of(
        compile("env REALGCC=cc musl-gcc -O2 -D_GNU_SOURCE -static", SHAPES, "musl-static"), "");
    assert_shapes_unwound(whole);
}

static void stripped_frames_are_named_by_their_offset(void **)
{
    g_autoptr(Run) named = stacks_of(PROGRAMS "stack_shapes", "");
    g_autoptr(Run) run = stacks_of(PROGRAMS "stack_shapes_stripped", "");
    json_t *stack = stack_named(run, "epoll");
    assert_true(json_is_true(json_at(stack, "complete")));
    assert_contains(json_text_at(stack, "frames.1.function"), "stack_shapes_stripped+0x");
    assert_int_equal(json_array_size(json_at(stack, "frames")),
                     json_array_size(json_at(stack_named(named, "epoll"), "frames")));
}

static void assert_has_lines(const struct run *run)
{
    json_t *stack = stack_named(run, "inlined");
    g_autofree char *functions = functions_of(stack);
    assert_contains(functions, " inlined_pause wait_in_inlined ");
    json_t *frame = json_find(json_at(stack, "frames"), "function", "middle_frame");
    assert_string_equal(json_text_at(frame, "file"), "stack_shapes.c");
    g_autofree char *source = nullptr;
    assert_true(g_file_get_contents(SOURCE_DIR "/" SHAPES, &source, nullptr, nullptr));
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    assert_in_range(json_integer_at(frame, "line"), 1, g_strv_length(lines));
    assert_contains(lines[json_integer_at(frame, "line") - 1], "shape->wait()");
}

static void lines_come_from_the_binary_or_its_debug_file(void **)
{
    const char *path = compile("cc -O2 -g -D_GNU_SOURCE -pthread", SHAPES, "linked");
    g_autoptr(Run) inside = stacks_of(path, "");
    assert_has_lines(inside);
    run_in_scratch("objcopy --only-keep-debug --compress-debug-sections linked linked.debug; "
                   "objcopy --strip-all --add-gnu-debuglink=linked.debug linked");
    g_autoptr(Run) beside = stacks_of(path, "");
    assert_has_lines(beside);

    run_in_scratch("cp '" PROGRAMS "stack_shapes_unoptimised' linked.debug");
    g_autoptr(Run) mismatched = stacks_of(path, "");
    assert_lacks(mismatched->out, "middle_frame");

    run_in_scratch("rm linked.debug; mkfifo linked.debug");
    g_autoptr(Run) planted = stacks_of(path, "");
    assert_status(planted, 0);
}

static void a_replaced_binary_keeps_its_names(void **)
{
    run_in_scratch("cp '" PROGRAMS "stack_shapes' replaced");
    g_autoptr(Program) program = start_resting(scratch_path("replaced"));
    run_in_scratch("rm replaced; cp '" PROGRAMS "awkward' replaced");
    g_autoptr(Run) run = run_poolscope("stacks --format json %d", program->pid);
    assert_shapes_unwound(run);
}

static void an_inferred_frame_is_marked_until_a_stop_settles_it(void **)
{
    g_autoptr(Program) program = start_resting(PROGRAMS "stack_shapes_frame_pointers");
    g_autoptr(Run) inferred = run_poolscope("stacks %d", program->pid);
    assert_contains(inferred->out, "worked out");
    g_autoptr(Run) partial = run_poolscope("stacks --format json %d", program->pid);
    assert_true(json_is_false(json_at(stack_named(partial, "lost"), "complete")));
    g_autoptr(Run) stopped = run_poolscope("stacks --stop --format json %d", program->pid);
    assert_shapes_unwound(stopped);
    assert_lacks(stopped->out, "worked out");
    assert_true(json_is_true(json_at(stack_named(stopped, "lost"), "complete")));
}

static bool shows(struct run_options options, const char *arguments, int pid, const char *text)
{
    g_autoptr(Run) run = run_with(options, "%s %d", arguments, pid);
    return strstr(run->out, text) != nullptr;
}

static void a_running_thread_is_read_with_and_without_perf(void **)
{
    g_autoptr(Program) program = native_start("awkward spin");
    for (int refuse = 0; refuse <= 1; refuse++)
        wait_until(shows((struct run_options){.refuse_perf = refuse}, "stacks --format folded",
                         program->pid, ";spin "));
}

static void jni_frames_lie_on_top_of_javas(void **)
{
    const char *library =
        compile("cc -O2 -g -shared -fPIC", "tests/programs/libraries/jni_wait.c", "libwait.so");
    FOR_EACH (const struct jdk, jdk, jdks()) {
        g_autoptr(Program) program = java_start(jdk, "JniWait '%s'", library);
        wait_until(shows((struct run_options){}, "check --native", program->pid, "deadlock"));
        g_autoptr(Run) run = run_poolscope("stacks --native --format json %d", program->pid);
        g_autofree char *functions = functions_of(stack_named(run, "driver-0"));
        assert_contains(functions, " claim_device Java_JniWait_claim JniWait.claim JniWait.lambda");
        g_autofree char *own = functions_of(stack_named(run, "VM Thread"));
        assert_contains(own, "pthread_cond_");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(every_build_unwinds_without_a_stop),
        live_test(musl_unwinds),
        live_test(stripped_frames_are_named_by_their_offset),
        live_test(lines_come_from_the_binary_or_its_debug_file),
        live_test(a_replaced_binary_keeps_its_names),
        live_test(an_inferred_frame_is_marked_until_a_stop_settles_it),
        live_test(a_running_thread_is_read_with_and_without_perf),
        live_test(jni_frames_lie_on_top_of_javas),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
