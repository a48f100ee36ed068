/* `watch` on a pool that starves and recovers, and the samples that build on `check`. */
#include "support/java.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static bool has_printed(const struct run *run, const char *part)
{
    g_autofree char *text = run_output_so_far(run);
    return strstr(text, part);
}

static bool file_has(const char *path, const char *part)
{
    g_autofree char *text = nullptr;
    return g_file_get_contents(path, &text, nullptr, nullptr) && strstr(text, part);
}

static char *classes_of(const struct jdk *jdk)
{
    g_autoptr(Run) run =
        run_command("%s/tests/support/classpath %s LockCycle %s", SOURCE_DIR, jdk->home, BUILD_DIR);
    return g_strdup(g_strchomp(run->out));
}

/* The JSON lines of one rule. */
static json_t *events_of(const struct run *run, const char *rule)
{
    json_t *events = json_array();
    g_auto(GStrv) lines = g_strsplit(run->out, "\n", -1);
    for (char **line = lines; **line; line++) {
        json_t *event = json_loads(*line, 0, nullptr);
        if (strcmp(json_text_at(event, "rule"), rule) == 0)
            json_array_append(events, event);
        json_decref(event);
    }
    return events;
}

static void a_finding_starts_ends_and_leaves_its_evidence(void **)
{
    const char *metrics = scratch_path("metrics.prom");
    g_autoptr(Program) sample = java_start(jdk_at_least(8), "Switchable");
    g_autoptr(Run) watch = run_start((struct run_options){},
                                     "watch --format json --interval 100ms --prometheus %s "
                                     "--capture %s %d",
                                     metrics, scratch_path("captures"), sample->pid);
    wait_until(file_has(metrics, "poolscope_status{program=\"Switchable\",replica=\"0\"} 0\n"));
    program_send_line(sample, "starve");
    wait_until(
        file_has(metrics, "severity=\"critical\",rule=\"pool-starved\",pool=\"order-worker\"} 1"));
    program_send_line(sample, "cure");
    wait_until(has_printed(watch, "\"event\":\"end\""));
    kill(watch->pid, SIGTERM);
    assert_status(run_finish(watch), 0);
    assert_false(file_has(metrics, "pool-starved"));
    assert_lacks(watch->out, "pool-saturated");

    json_t *events = events_of(watch, "pool-starved");
    assert_int_equal(json_array_size(events), 2);
    assert_string_equal(json_text_at(events, "0.event"), "start");
    assert_string_equal(json_text_at(events, "0.pools.0"), "order-worker");
    assert_string_equal(json_text_at(events, "1.reason"), "cleared");
    g_autoptr(Run) replay =
        run_poolscope("check --format json %s", json_text_at(events, "0.capture"));
    assert_string_equal(json_text_at(replay->json, "findings.0.rule"), "pool-starved");
    json_decref(events);
}

static void it_ends_with_its_process(void **)
{
    const char *metrics = scratch_path("gone.prom");
    struct program *sample = java_start(jdk_at_least(8), "LockCycle sick");
    g_autoptr(Run) watch = run_start(
        (struct run_options){}, "watch --interval 50ms --prometheus %s %d", metrics, sample->pid);
    wait_until(has_printed(watch, "critical deadlock"));
    program_stop(sample);
    assert_status(run_finish(watch), 0);
    assert_contains(watch->out, "critical deadlock: the process exited");
    assert_true(file_has(metrics, "poolscope_up{program=\"LockCycle\",replica=\"0\"} 0\n"));
}

static void it_follows_a_launcher_into_its_service(void **)
{
    const char *metrics = scratch_path("launcher.prom");
    const struct jdk *jdk = jdk_at_least(8);
    g_autofree char *classes = classes_of(jdk);
    g_autoptr(Program) launcher = program_spawn(
        "sh -c 'read go; exec %s/bin/java -XX:+PerfDisableSharedMem -cp %s LockCycle sick'",
        jdk->home, classes);
    g_autoptr(Run) watch = run_start(
        (struct run_options){}, "watch --interval 20ms --prometheus %s %d", metrics, launcher->pid);
    wait_until(file_has(metrics, "poolscope_up"));
    program_send_line(launcher, "go");
    wait_until(file_has(
        metrics, "program=\"LockCycle\",replica=\"0\",severity=\"critical\",rule=\"deadlock\""));
    kill(watch->pid, SIGTERM);
    assert_status(run_finish(watch), 0);
}

/* In a pid namespace, so that --all meets only this test's processes. */
#define ISOLATED "unshare %s --pid --fork --mount-proc --kill-child"

static void all_follows_a_process_through_a_restart(void **)
{
    static const char script[] =
        "poolscope=$1 jdk=$2 classes=$3 log=$4 metrics=$5\n"
        "$poolscope watch --all --interval 100ms --prometheus $metrics -o $log &\n"
        "for life in 1 2; do\n"
        "    sleep 600 | $jdk/bin/java -XX:+PerfDisableSharedMem -cp $classes LockCycle sick &\n"
        "    until grep -s '^poolscope_finding{.*deadlock' $metrics; do sleep 0.05; done\n"
        "    kill -KILL $!\n"
        "    while grep -q LockCycle $metrics; do sleep 0.05; done\n"
        "done\n"
        "cut -d' ' -f2- $log | grep deadlock | cut -c1-5\n";
    const char *as_root = geteuid() == 0 ? "" : "--map-root-user";
    g_autoptr(Run) allowed = run_command(ISOLATED " true", as_root);
    if (allowed->status != 0)
        skip_because("no pid namespace can be made here: %s", allowed->err);
    const struct jdk *jdk = jdk_at_least(8);
    g_autofree char *classes = classes_of(jdk);
    g_autoptr(Run) run = run_command(ISOLATED " sh %s %s %s %s %s %s", as_root,
                                     scratch_file("restart.sh", script, -1), POOLSCOPE, jdk->home,
                                     classes, scratch_path("all.log"), scratch_path("all.prom"));
    assert_status(run, 0);
    assert_contains(run->out, "START\nEND  \nSTART\nEND  \n");
    assert_contains(run->out, "{program=\"LockCycle\",replica=\"0\",");
    assert_lacks(run->out, "replica=\"1\"");
}

static void a_capture_survives_a_kill_and_keeps_its_limit(void **)
{
    g_autoptr(Program) sample = java_start(jdk_at_least(8), "StarvedPool sick");
    g_autoptr(Run) watch = run_start((struct run_options){}, "watch --format json --capture %s %d",
                                     scratch_path("killed"), sample->pid);
    wait_until(has_printed(watch, "pool-starved"));
    kill(watch->pid, SIGKILL);
    json_t *events = events_of(run_finish(watch), "pool-starved");
    g_autoptr(Run) replay = run_poolscope("check %s", json_text_at(events, "0.capture"));
    assert_status(replay, 2);
    json_decref(events);

    const char *tiny = scratch_path("tiny");
    g_autoptr(Run) cramped = run_poolscope(
        "watch --duration 0 --capture %s --capture-limit 0.1KB %d", tiny, sample->pid);
    assert_status(cramped, 0);
    assert_contains(cramped->out, "pool-starved");
    assert_contains(cramped->err, "--capture-limit");
    assert_int_equal(rmdir(tiny), 0);
}

static void a_log_that_cannot_be_written_ends_it(void **)
{
    g_autoptr(Program) sample = java_start(jdk_at_least(8), "LockCycle sick");
    g_autoptr(Run) full = run_poolscope("watch -o /dev/full %d", sample->pid);
    assert_status(full, 3);
    assert_contains(full->err, "No space left");
}

static void bad_usage_is_refused_at_once(void **)
{
    static const char *const cases[][2] = {
        {"", "pids or --all"},
        {"dump.txt", "no pid"},
        {"2147483647", "2147483647"},
        {"2147483647 --prometheus /nonexistent/x.prom", "cannot write"},
        {"2147483647 --capture /dev/null/x", "cannot save captures"},
        {"2147483647 --capture x --capture-limit 5", "500MB"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run = run_poolscope("watch %s", cases[i][0]);
        assert_status(run, 3);
        assert_contains(run->err, cases[i][1]);
    }
}

static void the_runbook_keeps_evidence_and_advises(void **)
{
    require_command("jq");
    g_autoptr(Program) sample = java_start(jdk_at_least(8), "StarvedPool sick");
    g_autoptr(Run) run =
        run_command("env PATH='%s:%s' %s/samples/deploy/runbook.sh %d %s", BUILD_DIR,
                    g_getenv("PATH"), SOURCE_DIR, sample->pid, scratch_directory("evidence"));
    assert_status(run, 2);
    assert_contains(run->out, "critical: pool-starved (proven)");
    assert_contains(run->out, "restart the service");
    assert_contains(run->err, "saved");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(a_finding_starts_ends_and_leaves_its_evidence),
        live_test(it_ends_with_its_process),
        live_test(it_follows_a_launcher_into_its_service),
        live_test(all_follows_a_process_through_a_restart),
        live_test(a_capture_survives_a_kill_and_keeps_its_limit),
        live_test(a_log_that_cannot_be_written_ends_it),
        live_test(bad_usage_is_refused_at_once),
        live_test(the_runbook_keeps_evidence_and_advises),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
