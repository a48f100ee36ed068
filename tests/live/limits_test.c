/* Input that is endless, swollen or absurd, with little memory and a limit on CPU time. */
#include "support/run.h"

#define CONFINED "timeout 80 prlimit --as=268435456 --cpu=30 " POOLSCOPE
#define HEADER "\\\"a\\\" #1 prio=5 tid=0x1 nid=0x1 runnable"

/** @script makes the input on its standard output. */
static void assert_check(const char *script, int status, const char *words)
{
    g_autofree char *pipeline = g_strdup_printf("{ %s; } | " CONFINED " check - 2>&1", script);
    g_autoptr(Run) run = run_command("sh '%s'", scratch_file("script", pipeline, -1));
    assert_status(run, status);
    assert_contains(run->out, words);
}

static void a_stream_without_line_ends_is_refused(void **)
{
    assert_check("cat /dev/zero", 3, "without a line end");
}

static void a_compression_bomb_is_refused(void **)
{
    const char *piece = scratch_path("piece.gz");
    g_autofree char *script = g_strdup_printf(
        "head -c 8000000 /dev/zero | gzip >'%s'; while cat '%s'; do :; done", piece, piece);
    assert_check(script, 3, "times its size");
}

static void a_stack_is_cut_at_the_limit(void **)
{
    assert_check("echo Full thread dump; echo \"" HEADER
                 "\"; yes 'at a.B.c(B.java:1)' | head -1000000;"
                 "echo JNI global refs",
                 0, "1 thread");
}

static void deep_json_takes_no_stack(void **)
{
    assert_check("printf '{\"threads\":['; yes [ | head -1000000 | tr -d '\\n'; yes ] | head "
                 "-1000002 | tr -d '\\n'",
                 3, "holds no thread dump");
}

static void a_lack_of_memory_is_an_error(void **)
{
    assert_check("echo Full thread dump; seq 9000000 | sed 's/.*/\"w\" #& prio=5 tid=0x&/'", 3,
                 "out of memory");
}

static void a_long_cycle_is_one_finding(void **)
{
    assert_check(
        "awk 'BEGIN { for (i = 1; i <= 20000; i++) printf \"\\\"w-%d\\\" Id=%d BLOCKED on L@%x "
        "owned by \\\"w\\\" Id=%d\\nat a.B.run(B.java:1)\\n\", i, i, i, i % 20000 + 1 }'",
        2, "20000 threads wait for each other");
}

static void json_of_many_pools_takes_no_more_memory_than_text(void **)
{
    const char *script = scratch_file(
        "pools",
        "seq 30000 | awk '{ for (i = 1; i <= 2; i++) printf \"\\\"p%dx-%d\\\" Id=%d RUNNABLE\\n"
        "at a.B.run(B.java:1)\\n\", $1, i, 2 * $1 + i }' | " CONFINED
        " check --format json - | grep -c '\"grouped_by\"'",
        -1);
    g_autoptr(Run) run = run_command("sh '%s'", script);
    assert_string_equal(run->out, "30000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_without_line_ends_is_refused),
        cmocka_unit_test(a_compression_bomb_is_refused),
        cmocka_unit_test(a_stack_is_cut_at_the_limit),
        cmocka_unit_test(deep_json_takes_no_stack),
        cmocka_unit_test(a_lack_of_memory_is_an_error),
        cmocka_unit_test(a_long_cycle_is_one_finding),
        cmocka_unit_test(json_of_many_pools_takes_no_more_memory_than_text),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
