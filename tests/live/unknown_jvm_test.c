/* JVMs that poolscope cannot read, or not wholly. It must say so, and never say OK. */
#include "live/native_probe.h"
#include "support/java.h"

/* The first JDK, with one name in its structure tables changed, as a later release might. */
static struct run *check_with_renamed(const char *name)
{
    const struct jdk *real = jdk_at_least(8);
    g_autofree char *script =
        g_strdup_printf("rm -rf jdk; cp -rs '%s/.' jdk; cd jdk; "
                        "for file in bin/java \\$(find . -name libjli.so -o -name libjvm.so); do "
                        "cp --remove-destination \\$(realpath \\$file) \\$file; done; "
                        "sed -i 's/%s/%.*sX/g' \\$(find . -name libjvm.so)",
                        real->home, name, (int)strlen(name) - 1, name);
    run_in_scratch(script);
    g_autoptr(Run) path = run_command(
        "'" SOURCE_DIR "/tests/support/classpath' '%s' StarvedPool '" BUILD_DIR "'", real->home);
    g_autoptr(Program) program = program_await_ready(
        program_spawn("env 'LD_LIBRARY_PATH=%s/../../lib:%s/lib' '%s/bin/java' "
                      "-XX:+PerfDisableSharedMem -Xshare:off -cp '%s' StarvedPool sick",
                      real->home, real->home, scratch_path("jdk"), g_strchomp(path->out)));
    struct run *run = run_poolscope("check --format json %d", program->pid);
    assert_string_equal(json_text_at(run->json, "source.runtime"), "hotspot");
    json_t *pool = json_find(json_at(run->json, "pools"), "name", "order-worker");
    assert_non_null(pool);
    assert_true(json_is_null(json_object_get(pool, "queued")));
    assert_lacks(run->out, "\"proven\"");
    return run;
}

static void unknown_threads_give_pools_by_name(void **)
{
    g_autoptr(Run) run = check_with_renamed("_last_Java_sp");
    assert_status(run, 3);
    assert_contains(json_text_at(run->json, "error"), "JavaFrameAnchor::_last_Java_sp");
}

static void an_unknown_heap_leaves_the_stacks(void **)
{
    g_autoptr(Run) run = check_with_renamed("_total_collections");
    assert_int_not_equal(run->status, 0);
    assert_contains(run->out, "the layout of this JVM's objects is unknown");
    assert_contains(run->out, "OrderService.summary");
}

/* No real OpenJ9 is at hand: a native program stands in, with a library of the telling name. */
static void openj9_is_told_to_write_a_javacore(void **)
{
    run_in_scratch("cp \\$(cc -print-file-name=libdl.so.2) libj9vm29.so");
    g_autoptr(Program) program = program_await_ready(program_spawn(
        "env 'LD_PRELOAD=%s' '" PROGRAMS "starved_pool' healthy", scratch_path("libj9vm29.so")));
    g_autoptr(Run) run = run_poolscope("check --format json %d", program->pid);
    assert_status(run, 3);
    assert_string_equal(json_text_at(run->json, "source.runtime"), "openj9");
    assert_contains(json_text_at(run->json, "error"), "javacore");
    assert_string_equal(json_text_at(run->json, "pools.0.grouped_by"), "name");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(unknown_threads_give_pools_by_name),
        live_test(an_unknown_heap_leaves_the_stacks),
        live_test(openj9_is_told_to_write_a_javacore),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
