/* Each row of collectors.txt, while collections follow one another. Quiet heaps hide faults. */
#include "base/each.h"
#include "support/java.h"

struct trial {
    const struct jdk *jdk;
    const char *options;
};

static json_t *finding_of(const struct run *run, const char *rule)
{
    json_t *finding = json_find(json_at(run->json, "findings"), "rule", rule);
    if (!finding)
        fail_msg("no %s in %s", rule, run->out);
    return finding;
}

static void a_starved_pool_is_proven(const struct trial *trial)
{
    g_autoptr(Program) program =
        java_start(trial->jdk, "-Xms64m -Xmx256m %s Restless StarvedPool sick", trial->options);
    g_autoptr(Run) run = run_poolscope("check --window 1s --format json %d", program->pid);
    assert_string_equal(json_text_at(finding_of(run, "pool-starved"), "confidence"), "proven");
    json_t *pool = json_find(json_at(run->json, "pools"), "name", "order-worker");
    assert_int_equal(json_integer_at(pool, "queued"), 8);
    assert_int_equal(json_integer_at(pool, "threads"), 4);
}

static void virtual_threads_deadlock(const struct trial *trial)
{
    g_autoptr(Program) program = java_start(
        trial->jdk, "-Xms64m -Xmx256m %s RestlessVirtual VirtualDeadlock joins", trial->options);
    g_autoptr(Run) run = run_poolscope("check --window 1s --format json %d", program->pid);
    assert_int_equal(json_integer_at(finding_of(run, "deadlock"), "thread_count"), 2);
}

/* Under endless collections a scan may come up short, and must then say so. */
static bool scan_is_whole(const struct program *program)
{
    g_autoptr(Run) run =
        run_poolscope("check --scan-heap --window 0 --format json %d", program->pid);
    if (strstr(run->out, "The heap scan is incomplete") &&
        !(strstr(run->out, "RateRefresher.parse") && strstr(run->out, "DeadSchedule.EXPORTS")))
        return false;
    finding_of(run, "task-failed");
    assert_contains(run->out, "RateRefresher.parse (DeadSchedule.java:24)");
    assert_contains(run->out, "DeadSchedule.EXPORTS");
    return true;
}

static void a_scan_finds_the_dead_task(const struct trial *trial)
{
    g_autoptr(Program) program =
        java_start(trial->jdk, "-Xms64m -Xmx256m %s DeadSchedule sick", trial->options);
    wait_until(scan_is_whole(program));
}

static void reads_under_collector(void **state)
{
    const struct trial *trial = *state;
    a_starved_pool_is_proven(trial);
    a_scan_finds_the_dead_task(trial);
    if (trial->jdk->feature >= 21)
        virtual_threads_deadlock(trial);
}

/* The newest JDK that has the collector; tests/soak/collectors tries them all. */
static const struct jdk *jdk_for(long first, long last, const char *options)
{
    const struct jdk *chosen = nullptr;
    FOR_EACH (const struct jdk, jdk, jdks()) {
        if (jdk->feature < first || jdk->feature > last ||
            (chosen && chosen->feature > jdk->feature))
            continue;
        g_autoptr(Run) run = run_command("'%s/bin/java' %s -version", jdk->home, options);
        chosen = run->status == 0 ? jdk : chosen;
    }
    return chosen;
}

int main(void)
{
    g_autofree char *text = nullptr;
    g_file_get_contents(SOURCE_DIR "/tests/live/collectors.txt", &text, nullptr, nullptr);
    g_auto(GStrv) rows = g_strsplit(g_strchomp(text), "\n", -1);
    g_autofree struct trial *trials = g_new0(struct trial, g_strv_length(rows));
    g_autofree struct CMUnitTest *tests = g_new0(struct CMUnitTest, g_strv_length(rows));
    size_t count = 0;
    for (char **row = rows + 1; *row; row++) {
        char *rest = nullptr;
        long first = strtol(*row, &rest, 10);
        long last = strtol(rest, &rest, 10);
        trials[count] = (struct trial){jdk_for(first, last, rest), rest};
        tests[count] = (struct CMUnitTest)live_test(reads_under_collector);
        tests[count].name = rest;
        tests[count].initial_state = &trials[count];
        count += trials[count].jdk != nullptr;
    }
    return _cmocka_run_group_tests("collectors", tests, count, nullptr, nullptr) != 0;
}
