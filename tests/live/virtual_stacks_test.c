/* Virtual threads and their stacks, against the JVM's own account of them. */
#include "jvm_probe.h"

static char *as_in_dump(const struct stack *stack)
{
    GString *text = g_string_new(nullptr);
    for (unsigned i = 0; i < stack->depth; i++) {
        const struct frame *frame = stack->frames[i];
        if (frame->line == LINE_NATIVE)
            g_string_append_printf(text, "%s(Native Method)\n", frame->function);
        else
            g_string_append_printf(text, "%s(%s:%d)\n", frame->function, frame->file, frame->line);
    }
    return g_string_free(text, FALSE);
}

static char *without_modules(json_t *frames)
{
    GString *text = g_string_new(nullptr);
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const char *frame = json_string_value(json_array_get(frames, i));
        const char *slash = strchr(frame, '/');
        g_string_append_printf(text, "%s\n", slash ? slash + 1 : frame);
    }
    return g_string_free(text, FALSE);
}

static const struct thread *thread_with_id(const struct snapshot *snapshot, const char *id)
{
    FOR_EACH (const struct thread, thread, snapshot->threads)
        if (thread->id == strtoull(id, nullptr, 10))
            return thread;
    return nullptr;
}

static unsigned compare_container(const struct snapshot *snapshot, json_t *threads)
{
    unsigned compared = 0;
    for (size_t i = 0; i < json_array_size(threads); i++) {
        json_t *theirs = json_array_get(threads, i);
        const struct thread *thread = thread_with_id(snapshot, json_text_at(theirs, "tid"));
        if (!thread || !thread->is_virtual)
            continue;
        g_autofree char *expected = without_modules(json_at(theirs, "stack"));
        g_autofree char *found = as_in_dump(thread->stack);
        assert_string_equal(thread->name, json_text_at(theirs, "name"));
        assert_string_equal(found, expected);
        assert_int_equal(thread->stack->end, STACK_COMPLETE);
        if (json_object_get(theirs, "state"))
            assert_string_equal(thread_state_name(thread->state), json_text_at(theirs, "state"));
        compared += thread_is_in(thread, "VirtualShapes*") || !strcmp(thread->name, "shape-latch");
    }
    return compared;
}

static void compare_with_jcmd(const struct jdk *jdk, const char *options)
{
    g_autoptr(JvmProbe) probe = jvm_probe_start(jdk, "%s VirtualShapes healthy", options);
    const char *path = scratch_path("dump.json");
    g_autoptr(Run) jcmd =
        run_command("'%s/bin/jcmd' %d Thread.dump_to_file -overwrite -format=json %s", jdk->home,
                    probe->program->pid, path);
    json_auto_t *dump = json_load_file(path, 0, nullptr);
    json_t *containers = json_at(dump, "threadDump.threadContainers");
    unsigned compared = 0;
    for (size_t i = 0; i < json_array_size(containers); i++)
        compared +=
            compare_container(probe->snapshot, json_at(json_array_get(containers, i), "threads"));
    assert_null(probe->snapshot->incomplete);
    assert_int_equal(compared, 213);
}

static void compiled_stacks_equal_jcmd(void **state)
{
    compare_with_jcmd(*state, "-Xbatch");
}

static void interpreted_stacks_equal_jcmd(void **state)
{
    compare_with_jcmd(*state, "-Xint -XX:+UseZGC -Xmx256m");
}

static void assert_pinned(const struct jvm_probe *probe, const char *name, enum pin pin,
                          const char *function)
{
    const struct thread *thread = jvm_probe_thread(probe, name);
    assert_int_equal(thread->pin, pin);
    assert_int_equal(thread->carrier != nullptr, pin != PIN_NONE);
    if (pin != PIN_NONE)
        assert_string_equal(thread->pin_frame->function, function);
}

static void knows_carriers_pins_and_groups(void **state)
{
    const struct jdk *jdk = *state;
    g_autoptr(JvmProbe) probe = jvm_probe_start(jdk, "VirtualShapes sick");
    enum pin by_monitor = jdk->feature < 24 ? PIN_MONITOR : PIN_NONE;
    assert_pinned(probe, "shape-parked", PIN_NONE, nullptr);
    assert_pinned(probe, "shape-holding", by_monitor, "VirtualShapes.holdAndRest");
    assert_pinned(probe, "shape-blocked", by_monitor, "VirtualShapes.enter");
    assert_pinned(probe, "shape-initialising", PIN_CLASS_INIT, "VirtualShapes$SlowStart.<clinit>");
    assert_int_equal(jvm_probe_thread(probe, "shape-blocked")->state, THREAD_BLOCKED);
    assert_int_equal(jvm_probe_thread(probe, "shape-sleeping")->state, THREAD_TIMED_WAITING);

    // While the loop changes to compiled code, it has no frame for a moment.
    wait_until(jvm_probe_sample(probe) &&
               thread_is_in(jvm_probe_thread(probe, "spinning"), "VirtualShapes.spin"));
    const struct thread *spinning = jvm_probe_thread(probe, "spinning");
    assert_int_equal(spinning->pin, PIN_NONE);
    assert_int_equal(spinning->stack->end, STACK_COMPLETE);
    assert_true(spinning->stack->depth > 50);
    assert_true(thread_is_in(spinning, "java.lang.VirtualThread.run"));
    assert_true(thread_is_in(spinning->carrier, "*.ForkJoinPool.runWorker"));
    assert_false(thread_is_in(spinning->carrier, "VirtualShapes.*"));

    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    FOR_EACH (const struct thread, thread, probe->snapshot->threads) {
        if (!thread_is_in(thread, "VirtualShapes$Report.call"))
            continue;
        assert_string_equal(thread->task, "VirtualShapes$Report");
        add_once(groups, thread->group);
    }
    assert_int_equal(groups->len, 3);
}

static void says_what_an_untracking_jvm_hides(void **state)
{
    g_autoptr(JvmProbe) probe =
        jvm_probe_start(*state, "-Djdk.trackAllThreads=false VirtualShapes healthy");
    unsigned reports = 0;
    FOR_EACH (const struct thread, thread, probe->snapshot->threads)
        reports += thread_is_in(thread, "VirtualShapes$Report.call");
    assert_int_equal(reports, 203);
    assert_non_null(jvm_probe_thread(probe, "shape-initialising")->carrier);
    assert_int_equal(probe->snapshot->notes->len, 1);
    assert_contains(probe->snapshot->notes->pdata[0], "11 virtual threads were started outside");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(compiled_stacks_equal_jcmd),
        live_test(interpreted_stacks_equal_jcmd),
        live_test(knows_carriers_pins_and_groups),
        live_test(says_what_an_untracking_jvm_hides),
    };
    return run_on_each_jdk(tests, 21);
}
