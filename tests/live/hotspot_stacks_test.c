/* Threads and stacks, against the JVM's own account of them. */
#include <signal.h>

#include "jvm_probe.h"

static char *replaced(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, nullptr);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, nullptr);
}

/* Leaves of each thread its name, its state, and "function(File:line)" for each frame. */
static char *reduced_dump(const char *dump)
{
    static const char *const edits[][2] = {
        {"^(\".*\") .*\\n +java.lang.Thread.State: (\\w+).*", "\\1 \\2"},
        {"^\\t- .*\\n", ""},
        {"\\([\\w.]+@[^/]*/", "("},
        {"(Lambda\\$\\d+|\\$[A-Z]*MH)/[^.]+\\.", "\\1."},
        {"/0x[0-9a-f]+\\.", "."},
    };
    char *text = g_strdup(dump);
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autofree char *before = text;
        text = replaced(before, edits[i][0], edits[i][1]);
    }
    return text;
}

static char *as_in_dump(const struct thread *thread)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_printf(text, "\"%s\" %s\n", thread->name, thread_state_name(thread->state));
    for (unsigned i = 0; i < thread->stack->depth; i++) {
        const struct frame *frame = thread->stack->frames[i];
        g_string_append_printf(text, "\tat %s(", frame->function);
        if (frame->line == LINE_NATIVE)
            g_string_append(text, "Native Method");
        else
            g_string_append(text, frame->file ? frame->file : "Unknown Source");
        if (frame->file && frame->line > 0)
            g_string_append_printf(text, ":%d", frame->line);
        g_string_append(text, ")\n");
    }
    g_string_append_c(text, '\n');
    return reduced_dump(text->str);
}

static void compare_with_jstack(const struct jdk *jdk, const char *options)
{
    g_autoptr(JvmProbe) probe = jvm_probe_start(jdk, "%s StackShapes healthy", options);
    g_autoptr(Run) jstack = run_command("'%s/bin/jstack' %d", jdk->home, probe->program->pid);
    g_autofree char *valid = g_utf8_make_valid(jstack->out, -1);
    g_autofree char *dump = reduced_dump(valid);
    unsigned compared = 0;
    FOR_EACH (const struct thread, thread, probe->snapshot->threads) {
        if (!g_str_has_prefix(thread->name, "shape-") || !g_str_is_ascii(thread->name))
            continue;
        g_autofree char *ours = as_in_dump(thread);
        assert_int_equal(thread->stack->end, STACK_COMPLETE);
        assert_contains(dump, ours);
        compared++;
    }
    assert_int_equal(compared, 9);
}

static void compiled_stacks_equal_jstack(void **state)
{
    compare_with_jstack(*state, "-Xbatch");
}

static void stacks_of_the_first_compiler_equal_jstack(void **state)
{
    compare_with_jstack(*state, "-Xbatch -XX:TieredStopAtLevel=1");
}

static void interpreted_stacks_equal_jstack(void **state)
{
    compare_with_jstack(*state, "-Xint");
}

static void reads_a_stopped_jvm_that_refuses_to_attach(void **state)
{
    const struct jdk *jdk = *state;
    g_autoptr(JvmProbe) probe =
        jvm_probe_start(jdk, "-XX:+DisableAttachMechanism StackShapes healthy");
    uint64_t id = jvm_probe_thread(probe, "shape-blocked")->id;
    kill(probe->program->pid, SIGSTOP);
    wait_until(program_state(probe->program) == 'T');
    const struct snapshot *snapshot = jvm_probe_sample(probe);

    assert_null(snapshot->incomplete);
    assert_string_equal(snapshot->program, "StackShapes");
    assert_true(g_str_has_prefix(jdk->version, snapshot->version));
    assert_true(snapshot->gc_ns >= 0);
    assert_int_equal(jvm_probe_thread(probe, "shape-blocked")->id, id);
    assert_true(jvm_probe_thread(probe, "shape-accept")->in_kernel);
    assert_true(jvm_probe_thread(probe, "Signal Dispatcher")->internal);
    assert_false(jvm_probe_thread(probe, "main")->daemon);
    assert_true(jvm_probe_thread(probe, "shape-caf\u00e9")->daemon);
    assert_true(thread_is_in(jvm_probe_thread(probe, "shape-\u7ebf\u7a0b-\U0001f9f5"), "*.rest"));
    assert_string_equal(jvm_probe_thread(probe, "odd*")->name, "odd?[2J http://host/path");
    assert_int_equal(program_state(probe->program), 'T');
}

static void assert_spinning(const struct jvm_probe *probe)
{
    static const char *const names[] = {"spin-computing", "spin-calling"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const struct thread *thread = jvm_probe_thread(probe, names[i]);
        assert_int_equal(thread->state, THREAD_RUNNABLE);
        assert_int_equal(thread->stack->end, STACK_COMPLETE);
        assert_true(thread_is_in(thread, "StackShapes.spin"));
        assert_true(thread_is_in(thread, "java.lang.Thread.run"));
    }
}

static void reads_running_threads(void **state)
{
    static const char *const options[] = {"-Xint", "-Xbatch"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autoptr(JvmProbe) probe = jvm_probe_start(*state, "%s StackShapes sick", options[i]);
        for (int sample = 0; sample < 20; sample++) {
            jvm_probe_sample(probe);
            assert_spinning(probe);
        }
        kill(probe->program->pid, SIGSTOP);
        wait_until(program_state(probe->program) == 'T');
        jvm_probe_sample(probe);
        assert_spinning(probe);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(compiled_stacks_equal_jstack),
        live_test(stacks_of_the_first_compiler_equal_jstack),
        live_test(interpreted_stacks_equal_jstack),
        live_test(reads_a_stopped_jvm_that_refuses_to_attach),
        live_test(reads_running_threads),
    };
    return run_on_each_jdk(tests, 8);
}
