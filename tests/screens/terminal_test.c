/* Terminals of all kinds, every way out, and sources that are slow, live, gone or wrong. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "screens/scene.h"
#include "screens/tmux.h"
#include "support/java.h"

#define FIRST_SCREEN "CRITICAL: pool order-worker is starved"

static void open_incident(const char *environment)
{
    scene_record(INCIDENT("incident.rec"));
    tmux_open(80, 24);
    tmux_run("%s poolscope top incident.rec; echo status $?", environment);
    await_text("recording 12/12");
    await_no_text("READING");
}

static void assert_terminal_restored(void)
{
    assert_string_equal(
        tmux_show("#{alternate_on}#{mouse_any_flag}#{keypad_cursor_flag}#{cursor_flag}"), "0001");
    tmux_run("clear; [ \"$(stty -g)\" = \"$modes\" ]; echo modes $?");
    await_text("modes 0");
}

/* Returns its pid. */
static int start_top(const char *source)
{
    tmux_run("clear; ulimit -c 0; modes=$(stty -g); sh -c 'echo $$ >pid; exec poolscope top %s'; "
             "echo status $?",
             source);
    await_text(FIRST_SCREEN);
    g_autofree char *pid = nullptr;
    assert_true(g_file_get_contents(scratch_path("pid"), &pid, nullptr, nullptr));
    return (int)strtol(pid, nullptr, 10);
}

static void every_way_out_restores_the_terminal(void **)
{
    static const int signals[] = {SIGTERM, SIGHUP, SIGQUIT, SIGABRT};
    static const char *const keys[] = {"q", "C-c", "f x C-c"};
    scene_record(INCIDENT("incident.rec"));
    tmux_open(80, 24);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        start_top("incident.rec");
        tmux_keys(keys[i]);
        await_no_text(FIRST_SCREEN);
        await_text("ready:");
        assert_terminal_restored();
    }
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        kill(start_top("incident.rec"), signals[i]);
        await_text(signals[i] == SIGABRT ? "status 134" : "status 0");
        assert_terminal_restored();
    }
}

static bool has_ended(int pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/exe", pid);
    return access(path, F_OK) != 0;
}

static void it_ends_with_its_terminal(void **)
{
    scene_record(INCIDENT("incident.rec"));
    tmux_open(80, 24);
    int pid = start_top("incident.rec");
    programs_stop_all(nullptr);
    wait_until(has_ended(pid));
}

static void ctrl_z_gives_the_shell_back(void **)
{
    scene_record(INCIDENT("incident.rec"));
    tmux_open(80, 24);
    start_top("incident.rec");
    tmux_keys("C-z");
    await_text("ready:");
    assert_terminal_restored();
    tmux_resize(170, 16);
    tmux_run("fg");
    await_screen("pools-wide");
    assert_string_equal(tmux_show("#{mouse_any_flag}#{cursor_flag}"), "10");
    tmux_keys("Down Enter");
    await_text("Configuration");
}

static void it_needs_no_terminfo(void **)
{
    open_incident("TERM=never-heard-of");
    await_screen("pools");
    tmux_keys("Down Up Right");
    await_screen("pool");
    tmux_mouse(0, 33, 1);
    await_screen("threads");
    tmux_keys("q");
    await_text("status 0");
    tmux_run("clear; env -u TERM poolscope top incident.rec");
    await_screen("pools");
}

static void colour_is_never_needed(void **)
{
    open_incident("");
    assert_contains(tmux_screen_with_colours(), "\033[38;5;");
    tmux_keys("q");
    await_text("status 0");
    tmux_run("NO_COLOR=1 poolscope top incident.rec");
    await_screen("pools");
    assert_false(
        g_regex_match_simple("\033\\[([0-9;]*;)?[34][0-8]", tmux_screen_with_colours(), 0, 0));
}

static void other_locales_get_ascii(void **)
{
    open_incident("LC_ALL=de_DE.ISO-8859-1");
    await_screen("pools-ascii");
    assert_true(g_str_is_ascii(tmux_screen()));
}

static void odd_names_stay_text_and_in_line(void **)
{
    struct scene scene = INCIDENT("odd.rec");
    scene.marking = "注文e\xcc\x81\033[2J\a\n\xff";
    scene_record(scene);
    tmux_open(100, 24);
    tmux_run("poolscope top odd.rec");
    await_screen("pools-odd-names");
    tmux_keys("f 注文 Enter");
    assert_contains(await_text("[filter: 注文]"), "invoice");
}

static void unusable_terminals_and_sources_are_named(void **)
{
    scene_record(INCIDENT("incident.rec"));
    g_autoptr(Run) piped = run_poolscope("top '%s'", scratch_path("incident.rec"));
    assert_status(piped, 3);
    assert_contains(piped->err, "needs a terminal");
    assert_string_equal(piped->out, "");
    tmux_open(100, 24);
    tmux_run("modes=$(stty -g); TERM=dumb poolscope top incident.rec; echo status $?");
    assert_contains(await_text("status 3"), "cannot move its cursor");
    assert_terminal_restored();
    tmux_run("poolscope top ./missing.rec; echo status $?");
    assert_contains(await_text("status 3"), "No such file");
    assert_terminal_restored();
}

static void a_stalled_source_blocks_no_key(void **)
{
    const char *fifo = scratch_path("stalled");
    assert_int_equal(mkfifo(fifo, 0600), 0);
    int writer = open(fifo, O_RDWR | O_CLOEXEC);
    tmux_open(80, 24);
    tmux_run("poolscope top - <stalled; echo status $?");
    await_text("poolscope: reading");
    tmux_keys("?");
    await_text("previous row");
    tmux_keys("q");
    await_text("status 0");
    close(writer);
}

static void a_dump_opens_in_the_same_views(void **)
{
    scratch_file("dump.txt",
                 "Full thread dump OpenJDK 64-Bit Server VM (17.0.15+6 mixed mode):\n\n"
                 "\"debit\" #21 prio=5 tid=0x1 nid=0x11 waiting for monitor entry\n"
                 "   java.lang.Thread.State: BLOCKED (on object monitor)\n"
                 "\tat bank.Teller.debit(Teller.java:12)\n"
                 "\t- waiting to lock <0x00000000a0> (a bank.Account)\n"
                 "\t- locked <0x00000000b0> (a bank.Ledger)\n\n"
                 "\"credit\" #22 prio=5 tid=0x2 nid=0x12 waiting for monitor entry\n"
                 "   java.lang.Thread.State: BLOCKED (on object monitor)\n"
                 "\tat bank.Teller.credit(Teller.java:20)\n"
                 "\t- waiting to lock <0x00000000b0> (a bank.Ledger)\n"
                 "\t- locked <0x00000000a0> (a bank.Account)\n\n"
                 "JNI global refs: 5, weak refs: 0\n",
                 -1);
    tmux_open(80, 24);
    tmux_run("cat dump.txt | poolscope -");
    await_text("CRITICAL");
    tmux_keys("3");
    await_screen("waits-deadlock");
    tmux_keys("j j Enter");
    assert_contains(await_text("Waiting for this thread"), "held by");
    tmux_keys("5");
    await_text("Thread-locals are unknown");
}

static void a_live_process_pauses_and_outlasts_its_exit(void **)
{
    g_autoptr(Program) sample = java_start(jdk_at_least(8), "StarvedPool sick");
    tmux_open(80, 24);
    tmux_run("poolscope --interval 100ms %d; echo status $?", sample->pid);
    assert_contains(await_text("▇▇▇▇▇▇"), FIRST_SCREEN);
    tmux_keys("C-z");
    await_text("ready:");
    assert_int_not_equal(program_state(sample), 't');
    tmux_run("fg");
    await_text(FIRST_SCREEN);
    tmux_keys("p");
    await_text("[PAUSED] CRITICAL");
    tmux_keys("p");
    await_no_text("PAUSED");
    kill(sample->pid, SIGKILL);
    assert_contains(await_text("[EXITED] CRITICAL"), "order-worker [FFFFFFFF]");
    tmux_keys("w C-u last.rec Enter");
    await_text("Saved ");
    g_autoptr(Run) saved = run_poolscope("check '%s'", scratch_path("last.rec"));
    assert_status(saved, 2);
    assert_contains(saved->out, "pool-starved");
}

#define OWN_PIDS "unshare --map-root-user --pid --fork --kill-child --mount-proc"

static void the_picker_opens_a_process(void **)
{
    g_autoptr(Run) trial = run_command(OWN_PIDS " true");
    if (trial->status != 0)
        skip_because("no pid namespace can be made here");
    g_autofree char *script = g_strdup_printf(
        "sleep 600 | '%s/programs/traceable' '%s/programs/lock_cycle' sick >started &\n"
        "until grep -qs ready started; do sleep 0.05; done\npoolscope top\n",
        BUILD_DIR, BUILD_DIR);
    scratch_file("pick.sh", script, -1);
    tmux_open(80, 24);
    tmux_run(OWN_PIDS " sh pick.sh");
    assert_contains(await_text("lock_cycle"), "choose a process");
    tmux_keys("f java Enter");
    await_text("No process matches");
    tmux_keys("f C-u native Enter Enter");
    await_text("deadlock");
    tmux_keys("q");
    await_text("ready:");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        live_test(every_way_out_restores_the_terminal),
        live_test(it_ends_with_its_terminal),
        live_test(ctrl_z_gives_the_shell_back),
        live_test(it_needs_no_terminfo),
        live_test(colour_is_never_needed),
        live_test(other_locales_get_ascii),
        live_test(odd_names_stay_text_and_in_line),
        live_test(unusable_terminals_and_sources_are_named),
        live_test(a_stalled_source_blocks_no_key),
        live_test(a_dump_opens_in_the_same_views),
        live_test(a_live_process_pauses_and_outlasts_its_exit),
        live_test(the_picker_opens_a_process),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
