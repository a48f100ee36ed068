/* What runbooks depend on: exit statuses, options, output streams and JSON keys, on real JVMs. */
#include "live/verdicts.h"
#include "support/python.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#define DUMP SOURCE_DIR "/tests/unit/dumps/hotspot.txt"

static struct program *starved, *healthy, *leaking;

static int start_samples(void **)
{
    starved = java_spawn(jdk_at_least(8), "StarvedPool sick");
    healthy = java_spawn(jdk_at_least(8), "StarvedPool healthy");
    leaking = java_spawn(jdk_at_least(8), "LeakedContext sick");
    program_await_ready(starved);
    program_await_ready(healthy);
    program_await_ready(leaking);
    return 0;
}

static void assert_first_line(const char *text, const char *start, const char *part)
{
    g_autofree char *line = g_strndup(text, strcspn(text, "\n"));
    if (!g_str_has_prefix(line, start))
        fail_msg("the first line does not start with %s:\n%s", start, text);
    assert_contains(line, part);
}

static void assert_cannot_tell(const char *arguments, const char *cause)
{
    g_autoptr(Run) run = run_poolscope("%s", arguments);
    assert_status(run, 3);
    g_autofree char *all = g_strconcat(run->out, run->err, nullptr);
    assert_contains(all, cause);
    assert_false(g_str_has_prefix(run->out, "OK"));
}

static void assert_keys(json_t *object, const char *keys)
{
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);
    for (char **name = names; *name; name++)
        json_at(object, *name);
}

static void help_and_version_go_to_stdout(void **)
{
    g_autoptr(Run) version = run_poolscope("--version");
    assert_status(version, 0);
    assert_contains(version->out, POOLSCOPE_VERSION);

    g_autoptr(Run) help = run_poolscope("--help");
    assert_status(help, 0);
    assert_string_equal(help->err, "");
    const char *commands[] = {"top", "check", "stacks", "size", "record", "watch", "ps", "rules"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        assert_contains(help->out, commands[i]);
        g_autoptr(Run) own = run_poolscope("%s --help", commands[i]);
        assert_status(own, 0);
        assert_contains(own->out, commands[i]);
    }
}

static void bad_usage_names_the_mistake(void **)
{
    const char *mistakes[][2] = {
        {"check --frobnicate", "--frobnicate"},
        {"check --format yaml", "yaml"},
        {"check --format folded", "folded"},
        {"stacks --format prometheus", "prometheus"},
        {"check --window soon", "soon"},
        {"check --window -1s", "-1s"},
        {"check --interval 5parsecs", "5parsecs"},
        {"check --fail-on always", "always"},
        {"check --ignore pool-starvd", "pool-starved"},
        {"check --pool 'billing-*'", "billing-*"},
        {"check --rules /nonexistent/rules.yaml", "/nonexistent/rules.yaml"},
        {"check -o /nonexistent/report.txt", "/nonexistent/report.txt"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autofree char *arguments = g_strdup_printf("%s %d", mistakes[i][0], healthy->pid);
        assert_cannot_tell(arguments, mistakes[i][1]);
    }
}

static void missing_sources_are_never_ok(void **)
{
    // Above the kernel's highest pid.
    assert_cannot_tell("check 4194305", "4194305");
    assert_cannot_tell("stacks 4194305", "4194305");
    assert_cannot_tell("check 99999999999999999999", "99999999999999999999");
    assert_cannot_tell("check /nonexistent/dump.txt", "/nonexistent/dump.txt");
    assert_cannot_tell("check -", "empty");

    g_autoptr(Run) run = run_poolscope("check --format json 4194305");
    assert_status(run, 3);
    assert_string_equal(json_text_at(run->json, "status"), "unknown");
    assert_contains(json_text_at(run->json, "error"), "4194305");
}

static void zombie_is_never_ok(void **)
{
    g_autoptr(Program) ended = program_spawn("true");
    wait_until(program_state(ended) == 'Z');
    g_autoptr(Run) run = run_poolscope("check %d", ended->pid);
    assert_status(run, 3);
}

static long samples_taken(int pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", pid);
    g_autofree char *status = nullptr;
    assert_true(g_file_get_contents(path, &status, nullptr, nullptr));
    // It sleeps between samples, so each of these is about one sample.
    const char *key = "\nvoluntary_ctxt_switches:";
    return g_ascii_strtoll(strstr(status, key) + strlen(key), nullptr, 10);
}

static void target_that_exits_meanwhile_is_never_ok(void **)
{
    struct program *sample = java_start(jdk_at_least(8), "StarvedPool healthy");
    g_autoptr(Run) run =
        run_start((struct run_options){}, "check --window 10m --interval 50ms %d", sample->pid);
    wait_until(samples_taken(run->pid) >= 5);
    program_stop(sample);
    assert_status(run_finish(run), 3);
    g_autofree char *all = g_strconcat(run->out, run->err, nullptr);
    assert_contains(all, "exited");
}

static struct run *check_across_exec(struct program *launcher, struct run_options options)
{
    program_await_ready(launcher);
    struct run *run = run_start(options, "check --window 10m --interval 50ms %d", launcher->pid);
    wait_until(samples_taken(run->pid) >= 5);
    program_send_line(launcher, "go");
    program_await_ready(launcher);
    long before = samples_taken(run->pid);
    wait_until(samples_taken(run->pid) > before + 20);
    kill(launcher->pid, SIGKILL);
    assert_status(run_finish(run), 2);
    return run;
}

static void launcher_is_followed_into_its_service(void **)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/cmdline", starved->pid);
    g_autofree char *command = nullptr;
    gsize length = 0;
    assert_true(g_file_get_contents(path, &command, &length, nullptr));
    g_autoptr(Program) launcher =
        program_spawn("bash -c 'mapfile -d \"\" words <%s; echo ready; read; exec \"${words[@]}\"'",
                      scratch_file("command", command, (gssize)length));
    g_autoptr(Run) run = check_across_exec(launcher, (struct run_options){});
    assert_contains(run->out, "pool-starved");
}

static void an_interpreter_is_followed_into_another_script(void **)
{
    static const char script[] =
        "import os, sys\nprint('ready', flush=True)\nsys.stdin.readline()\n"
        "os.execv(sys.executable, [sys.executable, '-B'] + sys.argv[1:])\n";
    const char *user =
        geteuid() ? "" : "setpriv --reuid 65534 --regid 65534 --clear-groups --pdeathsig KILL";
    g_autofree char *service = python_script("starved_pool");
    g_autofree char *samples = g_path_get_dirname(service);
    const char *first = scratch_file("launcher.py", script, -1);
    g_autofree char *folder = g_path_get_dirname(first);
    g_autoptr(Run) copy = run_command(
        "sh -c 'cp \"$0\"/*.py \"$1\" && chmod -R a+rX \"$1\"' '%s' '%s'", samples, folder);
    assert_status(copy, 0);
    g_autoptr(Program) launcher =
        program_spawn("%s " SYSTEM_PYTHON " %s %s/starved_pool.py sick", user, first, folder);
    // Root without its other rights stands for a monitor's own user, who may only trace.
    struct run_options tracer = {
        .command = geteuid() ? nullptr : "setpriv --bounding-set -all,+sys_ptrace '" POOLSCOPE "'"};
    g_autoptr(Run) run = check_across_exec(launcher, tracer);
    assert_contains(run->out, "starved_pool.py");
}

static void denied_access_names_the_privilege(void **)
{
    // Even its own user may not read a program that runs from a file that it may not read.
    g_autofree char *cat = g_find_program_in_path("cat");
    g_autoptr(Run) copy = run_command("install -m 111 %s %s", cat, scratch_path("cat"));
    assert_status(copy, 0);
    g_autoptr(Program) secretive = program_spawn("%s", scratch_path("cat"));
    program_send_line(secretive, "ready");
    program_await_ready(secretive);
    g_autoptr(Run) run =
        run_command("%s '%s' check %d", geteuid() == 0 ? "setpriv --bounding-set=-all" : "",
                    POOLSCOPE, secretive->pid);
    assert_status(run, 3);
    g_autofree char *all = g_strconcat(run->out, run->err, nullptr);
    assert_contains(all, "CAP_SYS_PTRACE");
}

static void text_leads_with_the_verdict(void **)
{
    g_autoptr(Run) critical = run_poolscope("check %d", starved->pid);
    assert_status(critical, 2);
    assert_first_line(critical->out, "CRITICAL", "order-worker");
    assert_contains(critical->out, "pool-starved, proven");
    assert_contains(critical->out, "Now:");
    assert_contains(critical->out, "Fix:");
    assert_contains(critical->out, "email-sender");
    assert_lacks(critical->out, "\033");
    assert_string_equal(critical->err, "");

    g_autoptr(Run) warning = run_poolscope("check %d", leaking->pid);
    assert_status(warning, 1);
    assert_first_line(warning->out, "WARNING", "request-worker");

    g_autoptr(Run) ok = run_poolscope("check %d", healthy->pid);
    assert_status(ok, 0);
    assert_first_line(ok->out, "OK", "pid");
}

static void bare_source_is_checked_without_a_terminal(void **)
{
    g_autoptr(Run) run = run_poolscope("%d", starved->pid);
    assert_status(run, 2);
    assert_first_line(run->out, "CRITICAL", "order-worker");
}

static void check_json_has_every_key(void **)
{
    g_autoptr(Run) run = run_poolscope("check --format json %d", starved->pid);
    assert_int_equal(json_integer_at(run->json, "schema"), 1);
    assert_string_equal(json_text_at(run->json, "source.kind"), "live");
    assert_string_equal(json_text_at(run->json, "source.runtime"), "hotspot");
    assert_true(
        g_str_has_prefix(jdk_at_least(8)->version, json_text_at(run->json, "source.version")));
    assert_int_equal(json_integer_at(run->json, "source.pid"), starved->pid);
    assert_int_equal(json_integer_at(run->json, "source.samples"), 5);
    assert_true(json_integer_at(run->json, "source.threads") > 12);
    json_t *pools = json_at(run->json, "pools");
    for (size_t i = 0; i < json_array_size(pools); i++)
        assert_keys(json_array_get(pools, i),
                    "id name kind grouped_by threads busy core max queued "
                    "queue_bounded queue_capacity completed_per_s");
    assert_keys(
        json_at(run->json, "findings.0"),
        "rule severity confidence pools.0 thread_count threads.3 summary evidence.0 advice");
    assert_true(json_is_array(json_at(run->json, "not_checked")));
}

static void one_sample_has_no_rates(void **)
{
    g_autoptr(Run) run = run_poolscope("check --format json --window 0 %d", healthy->pid);
    assert_status(run, 0);
    assert_int_equal(json_integer_at(run->json, "source.samples"), 1);
    assert_true(json_is_null(json_at(verdict_pool(run->json, "order-worker"), "completed_per_s")));
    assert_keys(run->json, "not_checked.0.rule not_checked.0.reason");
}

static void stacks_have_four_formats(void **)
{
    g_autoptr(Run) run = run_poolscope("stacks --format json %d", starved->pid);
    assert_status(run, 0);
    json_t *threads = json_at(run->json, "threads");
    assert_int_equal(json_integer_at(run->json, "source.threads"), json_array_size(threads));
    json_t *worker = json_find(threads, "name", "order-worker-1");
    assert_keys(worker, "tid pool state virtual");
    json_t *stack =
        json_array_get(json_at(run->json, "stacks"), (size_t)json_integer_at(worker, "stack"));
    assert_true(json_is_true(json_at(stack, "complete")));
    assert_contains(json_text_at(stack, "frames.0.function"), "Unsafe.park");
    json_t *frame = json_find(json_at(stack, "frames"), "function", "OrderService.summary");
    assert_string_equal(json_text_at(frame, "file"), "OrderService.java");
    assert_true(json_integer_at(frame, "line") > 0);

    const char *formats[][2] = {
        {"text", "OrderService.summary"},
        {"jstack", "\tat OrderService.summary(OrderService.java:"},
        {"folded", ";OrderService.summary;java.util.concurrent.FutureTask.get;"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(Run) text =
            run_poolscope("stacks --format %s --pool 'order-*' %d", formats[i][0], starved->pid);
        assert_status(text, 0);
        assert_contains(text->out, formats[i][1]);
        assert_lacks(text->out, "email-sender");
    }
}

static void options_narrow_the_verdict(void **)
{
    const struct {
        const char *options;
        const struct program *target;
        int status;
    } cases[] = {
        {"--pool 'order-*'", starved, 2},
        {"--pool email-sender", starved, 0},
        {"--ignore thread-local-leak", leaking, 0},
        {"--ignore 'thread-local-leak:request-*'", leaking, 0},
        {"--ignore 'thread-local-leak:email-*'", leaking, 1},
        {"--fail-on warning", leaking, 1},
        {"--fail-on critical", leaking, 0},
        {"--fail-on critical", starved, 2},
        {"--probe", starved, 2},
        {"--probe", leaking, 0},
        {"--probe", healthy, 0},
    };
    struct run *runs[G_N_ELEMENTS(cases)];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        runs[i] = run_start((struct run_options){}, "check %s %d", cases[i].options,
                            cases[i].target->pid);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_status(run_finish(runs[i]), cases[i].status);
        run_free(runs[i]);
    }
    g_autoptr(Run) probe = run_poolscope("check --probe 4194305");
    assert_status(probe, 0);
}

static void report_goes_to_a_file(void **)
{
    const char *path = scratch_path("report.txt");
    g_autoptr(Run) run = run_poolscope("check -o %s %d", path, starved->pid);
    assert_status(run, 2);
    g_autofree char *report = nullptr;
    assert_true(g_file_get_contents(path, &report, nullptr, nullptr));
    assert_first_line(report, "CRITICAL", "order-worker");

    g_autoptr(Run) full = run_poolscope("check -o /dev/full %d", healthy->pid);
    assert_status(full, 3);
}

static void assert_file_has(const char *path, const char *part)
{
    g_autofree char *text = nullptr;
    assert_true(g_file_get_contents(path, &text, nullptr, nullptr));
    assert_contains(text, part);
}

static void an_error_replaces_only_what_programs_read(void **)
{
    static const struct {
        const char *format;
        const char *error;
        bool kept;
    } cases[] = {
        {"text", "UNKNOWN", true},
        {"html", "UNKNOWN", true},
        {"json", "\"unknown\"", false},
        {"prometheus", "poolscope_up{program=\"unknown\",replica=\"0\"} 0", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *format = cases[i].format;
        g_autoptr(Run) first =
            run_poolscope("check -f %s -o %s 4194305", format, scratch_path(format));
        assert_status(first, 3);
        assert_file_has(scratch_path(format), cases[i].error);

        const char *path = scratch_file(format, "earlier", -1);
        g_autoptr(Run) second = run_poolscope("check -f %s -o %s 4194305", format, path);
        assert_status(second, 3);
        assert_file_has(path, cases[i].kept ? "earlier" : cases[i].error);
        assert_int_equal(strstr(second->err, "left as it was") != nullptr, cases[i].kept);
    }
}

static void one_lost_process_does_not_cost_the_report(void **)
{
    const char *path = scratch_file("both.txt", "earlier", -1);
    g_autoptr(Run) run = run_poolscope("check --window 0 -o %s %d 4194305", path, healthy->pid);
    assert_status(run, 3);
    assert_file_has(path, "OK: ");
    assert_file_has(path, "UNKNOWN: ");
}

static void a_source_is_never_overwritten(void **)
{
    g_autofree char *dump = nullptr;
    assert_true(g_file_get_contents(DUMP, &dump, nullptr, nullptr));
    const char *path = scratch_file("evidence.txt", dump, -1);
    g_autoptr(Run) named = run_poolscope("check -o %s %s", path, path);
    g_autoptr(Run) piped =
        run_with((struct run_options){.input_path = path}, "stacks -o %s -", path);
    assert_status(named, 3);
    assert_status(piped, 3);
    assert_file_has(path, dump);
}

static void a_log_follows_no_link_but_a_descriptor(void **)
{
    g_autoptr(Run) run = run_poolscope("watch --duration 0 -o /dev/stdout %d", starved->pid);
    assert_status(run, 0);
    assert_contains(run->out, "pool-starved");

    assert_int_equal(symlink(scratch_path("victim"), scratch_path("planted")), 0);
    g_autoptr(Run) linked =
        run_poolscope("watch --duration 0 -o %s %d", scratch_path("planted"), starved->pid);
    assert_status(linked, 3);
    assert_false(g_file_test(scratch_path("victim"), G_FILE_TEST_EXISTS));
}

static void replicas_keep_their_numbers_when_one_is_sick(void **)
{
    g_autoptr(Run) run =
        run_poolscope("check --window 0 -f prometheus %d %d", healthy->pid, starved->pid);
    assert_status(run, 2);
    assert_contains(run->out, "poolscope_status{program=\"StarvedPool\",replica=\"0\"} 0\n");
    assert_contains(run->out, "poolscope_status{program=\"StarvedPool\",replica=\"1\"} 2\n");
}

static void a_dump_keeps_its_own_clock(void **)
{
    g_autoptr(Run) run = run_command("env TZ=JST-9 '%s' check --format html %s", POOLSCOPE, DUMP);
    assert_status(run, 2);
    assert_contains(run->out, "2024-05-01 12:00:00. ");
}

static void stopped_process_is_reported_and_stays_stopped(void **)
{
    g_autoptr(Program) sample = java_start(jdk_at_least(8), "HiddenOverload healthy");
    kill(sample->pid, SIGSTOP);
    wait_until(program_state(sample) == 'T');
    g_autoptr(Run) run = run_poolscope("check --format json %d", sample->pid);
    assert_status(run, 1);
    assert_string_equal(json_text_at(run->json, "findings.0.rule"), "process-stopped");
    assert_int_equal(json_integer_at(verdict_pool(run->json, "receipt-sender"), "max"), 2);
    assert_int_equal(program_state(sample), 'T');
}

static void no_output_holds_the_secret(void **)
{
    const char *commands[] = {
        "check",
        "check --format json",
        "check --format prometheus",
        "check --format html",
        "check --scan-heap",
        "stacks",
        "stacks --format json",
        "stacks --format jstack",
        "stacks --format folded",
    };
    struct run *runs[G_N_ELEMENTS(commands)];
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        runs[i] = run_start((struct run_options){}, "%s %d", commands[i], leaking->pid);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(Run) run = run_finish(runs[i]);
        assert_status(run, g_str_has_prefix(commands[i], "check"));
        assert_contains(run->out, "request-worker");
        assert_lacks(run->out, SECRET);
        assert_lacks(run->err, SECRET);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_stdout),
        cmocka_unit_test(bad_usage_names_the_mistake),
        cmocka_unit_test(missing_sources_are_never_ok),
        cmocka_unit_test(zombie_is_never_ok),
        cmocka_unit_test(target_that_exits_meanwhile_is_never_ok),
        cmocka_unit_test(launcher_is_followed_into_its_service),
        cmocka_unit_test(an_interpreter_is_followed_into_another_script),
        cmocka_unit_test(denied_access_names_the_privilege),
        cmocka_unit_test(text_leads_with_the_verdict),
        cmocka_unit_test(bare_source_is_checked_without_a_terminal),
        cmocka_unit_test(check_json_has_every_key),
        cmocka_unit_test(one_sample_has_no_rates),
        cmocka_unit_test(stacks_have_four_formats),
        cmocka_unit_test(options_narrow_the_verdict),
        cmocka_unit_test(report_goes_to_a_file),
        cmocka_unit_test(an_error_replaces_only_what_programs_read),
        cmocka_unit_test(one_lost_process_does_not_cost_the_report),
        cmocka_unit_test(a_source_is_never_overwritten),
        cmocka_unit_test(a_log_follows_no_link_but_a_descriptor),
        cmocka_unit_test(replicas_keep_their_numbers_when_one_is_sick),
        cmocka_unit_test(a_dump_keeps_its_own_clock),
        cmocka_unit_test(stopped_process_is_reported_and_stays_stopped),
        cmocka_unit_test(no_output_holds_the_secret),
    };
    return cmocka_run_group_tests(tests, start_samples, programs_stop_all);
}
