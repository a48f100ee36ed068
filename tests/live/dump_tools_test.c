/* Dumps that the real tools make of real programs, and poolscope's own. */
#include <signal.h>
#include <string.h>

#include "live/verdicts.h"
#include "support/java.h"

/** Saves what a command prints, and returns the path. */
G_GNUC_PRINTF(2, 3) static const char *saved(const char *name, const char *format, ...)
{
    g_autofree char *command = nullptr;
    FORMAT_ARGUMENTS(command, format);
    g_autoptr(Run) run = run_command("%s", command);
    assert_status(run, 0);
    return scratch_file(name, run->out, (gssize)run->out_length);
}

static void assert_finding(const char *path, const char *rule, const char *confidence, int threads)
{
    g_autoptr(Run) run = run_poolscope("check --format json '%s'", path);
    assert_status(run, strcmp(rule, "deadlock") == 0 ? 2 : 1);
    assert_string_equal(json_text_at(run->json, "source.kind"), "dump");
    assert_string_equal(json_text_at(run->json, "findings.0.rule"), rule);
    assert_string_equal(json_text_at(run->json, "findings.0.confidence"), confidence);
    assert_int_equal(json_integer_at(run->json, "findings.0.thread_count"), threads);
    assert_lacks(run->out, SECRET);
}

static void assert_round_trip(const char *path)
{
    g_autoptr(Run) first = run_poolscope("stacks --format jstack '%s'", path);
    assert_status(first, 0);
    g_autoptr(Run) second =
        run_poolscope("stacks --format jstack '%s'", scratch_file("own", first->out, -1));
    assert_status(second, 0);
    // Neither the pid nor a lock's number need survive.
    g_autoptr(GRegex) numbers = g_regex_new("^\\d+:\\n|<0x\\w+>", G_REGEX_MULTILINE, 0, nullptr);
    g_autofree char *wanted = g_regex_replace_literal(numbers, first->out, -1, 0, "", 0, nullptr);
    g_autofree char *seen = g_regex_replace_literal(numbers, second->out, -1, 0, "", 0, nullptr);
    assert_string_equal(seen, wanted);
}

static void command(struct program *incident, const char *line)
{
    program_send_line(incident, line);
    program_await_line(incident, "done");
}

static void each_tool_shows_a_deadlock(void **state)
{
    const struct jdk *jdk = *state;
    g_autoptr(Program) jvm = java_start(jdk, "Incident");
    command(jvm, "begin");
    // Without -l, only the JVM's own section names the owners.
    assert_finding(saved("jstack", "%s/bin/jstack %d", jdk->home, jvm->pid), "deadlock", "proven",
                   2);
    const char *full = saved("jcmd", "%s/bin/jcmd %d Thread.print -l", jdk->home, jvm->pid);
    assert_finding(full, "deadlock", "proven", 2);
    assert_finding(saved("lines", "sed '/^Found one Java-level/,$d' '%s'", full), "deadlock",
                   "proven", 2);
    assert_finding(saved("gzip", "gzip -c '%s'", full), "deadlock", "proven", 2);
    command(jvm, scratch_path("mxbean"));
    assert_finding(scratch_path("mxbean"), "deadlock", "proven", 2);

    const char *own = saved("live", POOLSCOPE " stacks --format jstack %d", jvm->pid);
    assert_finding(own, "deadlock", "likely", 2);
    assert_round_trip(own);
    assert_round_trip(full);
}

static void a_log_holds_what_sigquit_printed(void **state)
{
    g_autoptr(Program) jvm = java_start(*state, "StarvedPool sick");
    g_autoptr(GString) log = g_string_new("starting\n");
    for (int i = 0; i < 2; i++) {
        kill(jvm->pid, SIGQUIT);
        for (const char *line = ""; !g_str_has_prefix(line, "JNI global");) {
            line = program_await_line(jvm, "");
            g_string_append_printf(log, "%s\n", line);
        }
        g_string_append(log,
                        "java.io.IOException: broken pipe\n\tat shop.Shop.reply(Shop.java:1)\n");
    }
    const char *path = scratch_file("log", log->str, -1);
    assert_finding(path, "pool-starved", "likely", 4);
    g_autoptr(Run) run =
        run_with((struct run_options){.input_path = path}, "check --format json -");
    assert_int_equal(json_integer_at(run->json, "source.samples"), 2);
    assert_contains(run->out, "on the live process would settle it");
}

static void a_healthy_twin_is_not_starved_nor_merged(void **state)
{
    const struct jdk *jdk = *state;
    const char *paths[2];
    for (int i = 0; i < 2; i++) {
        g_autoptr(Program) jvm = java_start(jdk, "StarvedPool healthy");
        paths[i] = saved(i ? "second" : "first", "%s/bin/jstack -l %d", jdk->home, jvm->pid);
    }
    g_autoptr(Run) one = run_poolscope("check '%s'", paths[0]);
    // On a busy machine, one dump can catch every worker in a task.
    assert_in_range(one->status, 0, 1);
    assert_lacks(one->out, "pool-starved,");
    g_autoptr(Run) both = run_poolscope("check '%s' '%s'", paths[0], paths[1]);
    assert_status(both, 3);
    assert_contains(both->out, "different processes");
}

static void dump_to_file_is_read_in_both_forms(void **state)
{
    const struct jdk *jdk = *state;
    g_autoptr(Program) jvm = java_start(jdk, "StarvedPool sick");
    for (int json = 0; json < 2; json++) {
        const char *path = scratch_path(json ? "threads.json" : "threads.txt");
        saved("said", "%s/bin/jcmd %d Thread.dump_to_file -overwrite -format=%s '%s'", jdk->home,
              jvm->pid, json ? "json" : "plain", path);
        assert_finding(path, "pool-starved", "likely", 4);
    }
}

static void debuggers_show_a_native_pool(void **)
{
    static const char *const tools[] = {"gdb -batch -nx -ex 'thread apply all bt' -p",
                                        "gdb -batch -nx -ex 'thread apply all bt full' -p",
                                        "eu-stack -p", "eu-stack -m -s -i -p"};
    require_command("gdb");
    require_command("eu-stack");
    g_autoptr(Program) program = native_start("lock_convoy sick");
    g_autoptr(Run) live = run_poolscope("stacks --format json %d", program->pid);
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        const char *path = saved("backtrace", "%s %d", tools[i], program->pid);
        g_autoptr(Run) run = run_poolscope("stacks --format json '%s'", path);
        assert_status(run, 0);
        assert_string_equal(json_text_at(run->json, "source.runtime"), "native");
        assert_int_equal(json_integer_at(run->json, "source.threads"),
                         json_integer_at(live->json, "source.threads"));
        assert_contains(run->out, "\"main\"");
        assert_round_trip(path);
    }
    assert_round_trip(saved("live", POOLSCOPE " stacks --format jstack %d", program->pid));
}

static void faulthandler_shows_a_starved_pool(void **)
{
    static const char script[] =
        "import concurrent.futures, faulthandler, os, sys, threading, traceback\n"
        "pool, both = concurrent.futures.ThreadPoolExecutor(2), threading.Barrier(2)\n"
        "def order():\n"
        "    both.wait()\n"
        "    pool.submit(int).result()\n"
        "def parked(frame):\n"
        "    return [f.name for f in traceback.extract_stack(frame)][-2:] == ['result', 'wait']\n"
        "pool.submit(order), pool.submit(order)\n"
        "while sum(map(parked, sys._current_frames().values())) < 2:\n"
        "    pass\n"
        "faulthandler.dump_traceback(sys.stdout)\n"
        "os._exit(0)\n";
    require_command("python3");
    const char *path = saved("traceback", "python3 '%s'", scratch_file("starve.py", script, -1));
    assert_finding(path, "pool-starved", "likely", 2);
    assert_round_trip(path);
}

int main(void)
{
    const struct CMUnitTest others[] = {
        live_test(debuggers_show_a_native_pool),
        live_test(faulthandler_shows_a_starved_pool),
    };
    const struct CMUnitTest any_jdk[] = {
        live_test(each_tool_shows_a_deadlock),
        live_test(a_log_holds_what_sigquit_printed),
        live_test(a_healthy_twin_is_not_starved_nor_merged),
    };
    const struct CMUnitTest newer[] = {live_test(dump_to_file_is_read_in_both_forms)};
    return cmocka_run_group_tests(others, nullptr, nullptr) + run_on_each_jdk(any_jdk, 8) +
           run_on_each_jdk(newer, 21);
}
