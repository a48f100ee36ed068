/* Each runtime's reader on memory with random words changed: tests/fuzz/memory_fuzz.c, briefly. */
#include "support/java.h"

enum {
    CASES = 25,
    CASE_WORDS = 400,
};

static void survive_changes(struct program *taken)
{
    g_autoptr(Program) program = taken;
    static const char *folder;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = folder ? CASES : 0; i < CASES; i++) {
        folder = folder ?: scratch_directory("cases");
        guint32 words[CASE_WORDS];
        for (int word = 0; word < CASE_WORDS; word++)
            words[word] = g_rand_int(random);
        g_autofree char *name = g_strdup_printf("cases/%d", i);
        scratch_file(name, (const char *)words, (gssize)sizeof words / CASES * (i + 1));
    }
    g_autoptr(Run) run = run_command(
        "env POOLSCOPE_FUZZ_SOURCE=%d " BUILD_DIR "/tests/memory_fuzz '%s'", program->pid, folder);
    assert_status(run, 0);
    assert_contains(run->out, "25 cases");
}

static void a_jvm(void **state)
{
    survive_changes(java_start(*state, "StageChain sick"));
}

static void an_interpreter(void **)
{
    require_command("python3");
    survive_changes(program_await_ready(
        program_spawn("python3 -B '" SOURCE_DIR "/samples/python/starved_pool.py' sick")));
}

static void a_native_program(void **)
{
    survive_changes(native_start("lock_cycle sick"));
}

int main(void)
{
    const struct CMUnitTest others[] = {live_test(an_interpreter), live_test(a_native_program)};
    const struct CMUnitTest jvms[] = {live_test(a_jvm)};
    return cmocka_run_group_tests(others, nullptr, nullptr) + run_on_each_jdk(jvms, 8);
}
