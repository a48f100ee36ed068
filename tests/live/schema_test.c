/* The JSON of real runs, against the schemas in docs. */
#include "support/java.h"

#define VALIDATE "/usr/bin/python3 -m jsonschema"

static int validation_status(const char *schema, const char *json)
{
    g_autoptr(Run) run = run_command(VALIDATE " -i %s '" SOURCE_DIR "/docs/%s.schema.json'",
                                     scratch_file("output.json", json, -1), schema);
    if (run->status != 0)
        print_message("%.2000s\n", run->err);
    return run->status;
}

static void output_fits_its_schema(void **)
{
    g_autoptr(Program) java = java_start(jdk_at_least(8), "StarvedPool sick");
    g_autoptr(Run) dump = run_poolscope("stacks --format jstack %d", java->pid);
    g_autoptr(Program) native = program_spawn("cat");
    g_autofree char *java_pid = g_strdup_printf("%d", java->pid);
    g_autofree char *native_pid = g_strdup_printf("%d", native->pid);
    const char *sources[] = {java_pid, native_pid, scratch_file("dump.txt", dump->out, -1)};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_autoptr(Run) check = run_poolscope("check --format json %s", sources[i]);
        g_autoptr(Run) stacks = run_poolscope("stacks --format json %s", sources[i]);
        assert_int_equal(validation_status("check", check->out), 0);
        assert_int_equal(validation_status("stacks", stacks->out), 0);
    }
}

static void an_unknown_status_needs_its_error(void **)
{
    g_autoptr(Run) run = run_poolscope("check --format json 4194305");
    assert_int_equal(validation_status("check", run->out), 0);
    json_object_del(run->json, "error");
    g_autofree char *without = json_dumps(run->json, 0);
    assert_int_not_equal(validation_status("check", without), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(output_fits_its_schema),
        live_test(an_unknown_status_needs_its_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
