/* The man page and the completions that the build writes. */
#include "support/run.h"

#include "cli/options.h"

#define MANUAL BUILD_DIR "/manual"

static void the_man_page_has_every_option(void **)
{
    require_command("groff");
    g_autoptr(Run) run =
        run_command("groff -man -ww -rLL=200n -Tascii -P-cbou " MANUAL "/poolscope.1");
    assert_status(run, 0);
    assert_string_equal(run->err, "");
    for (const struct option_info *option = option_table; option->name; option++) {
        assert_contains(run->out, option->name);
        assert_contains(run->out, option->help + 1);
    }
}

static void bash_completes_commands_options_and_values(void **)
{
    static const char *const cases[][2] = {
        {"wat", "watch\n"},
        {"watch --capt", "--capture --capture-limit\n"},
        {"check --capt", "\n"},
        {"stacks --format j", "json jstack\n"},
        {"check --fail-on = c", "critical\n"},
        {"check --sysroot /pro", "/proc\n"},
    };
    const char *script =
        scratch_file("complete.sh",
                     "source " MANUAL "/poolscope\n"
                     "cd \"$(dirname \"$0\")\"\n"
                     "COMP_WORDS=(poolscope \"$@\") COMP_CWORD=$#\n"
                     "_poolscope false \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
                     "echo \"${COMPREPLY[*]}\"\n",
                     -1);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run = run_command("bash %s %s", script, cases[i][0]);
        assert_string_equal(run->out, cases[i][1]);
    }
}

static void zsh_completes_them_at_a_prompt(void **)
{
    require_command("zsh");
    const char *script =
        scratch_file("complete.zsh",
                     "zmodload zsh/zpty && zpty shell zsh -fi\n"
                     "zpty -w shell 'fpath=(" MANUAL " $fpath); autoload compinit; compinit -uD'\n"
                     "zpty -w shell 'poolscope() { print -r -- \"ran:$*:\"; exit }'\n"
                     "zpty -w shell $'poolscope stack\\t--for\\tjst\\t--sysr\\t'\n"
                     "zpty -r shell\n",
                     -1);
    g_autoptr(Run) run = run_command("env TERM=xterm zsh -f %s", script);
    assert_contains(run->out, "ran:stacks --format=jstack --sysroot:");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_man_page_has_every_option),
        cmocka_unit_test(bash_completes_commands_options_and_values),
        cmocka_unit_test(zsh_completes_them_at_a_prompt),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
