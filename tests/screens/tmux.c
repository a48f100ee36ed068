#include "screens/tmux.h"

#include <stdio.h>
#include <string.h>

#define SCREEN_DEADLINE_NS (30 * NS_PER_S)

enum {
    POLL_US = 10000,
    SETTLE_US = 1500000,
};

static char *socket_option;

static const char *tmux(const char *format, ...) G_GNUC_PRINTF(1, 2);
static const char *tmux(const char *format, ...)
{
    static char *output;
    g_autofree char *words = nullptr;
    FORMAT_ARGUMENTS(words, format);
    g_autoptr(Run) run = run_command("tmux -u -N %s %s", socket_option, words);
    assert_status(run, 0);
    g_free(output);
    return output = g_steal_pointer(&run->out);
}

static bool server_answers(void)
{
    g_autoptr(Run) run = run_command("tmux -N %s list-sessions", socket_option);
    return run->status == 0;
}

void tmux_open(int width, int height)
{
    static unsigned servers;
    require_command("tmux");
    g_free(socket_option);
    socket_option = g_strdup_printf("-S '%s%u'", scratch_path("tmux"), ++servers);
    // In the foreground the server dies with the test, and hangs up on what runs in it.
    program_spawn("tmux -u -D -f /dev/null %s", socket_option);
    wait_until(server_answers());
    tmux("new-session -d -x %d -y %d -c '%s' env -i TERM=tmux-256color LANG=C.UTF-8 PS1=ready: "
         "'PATH=%s:%s' sh -i",
         width, height, scratch_directory("."), BUILD_DIR, g_getenv("PATH"));
    await_text("ready:");
}

void tmux_run(const char *format, ...)
{
    g_autofree char *line = nullptr;
    FORMAT_ARGUMENTS(line, format);
    g_autofree char *quoted = g_shell_quote(line);
    tmux("send-keys %s Enter", quoted);
}

void tmux_keys(const char *keys)
{
    tmux("send-keys -- %s", keys);
}

void tmux_mouse(int button, int x, int y)
{
    // tmux knows which of the two encodings the program has asked for. The release comes in the
    // same write, as it does from a touchpad or over a slow link.
    bool sgr = g_str_equal(tmux_show("#{mouse_sgr_flag}"), "1");
    g_autoptr(GString) bytes = g_string_new(nullptr);
    for (int released = 0; released <= (button == 0); released++) {
        if (sgr)
            g_string_append_printf(bytes, "\033[<%d;%d;%d%c", button, x + 1, y + 1,
                                   released ? 'm' : 'M');
        else
            g_string_append_printf(bytes, "\033[M%c%c%c", 32 + (released ? 3 : button), 33 + x,
                                   33 + y);
    }
    g_autofree char *quoted = g_shell_quote(bytes->str);
    tmux("send-keys -l %s", quoted);
}

void tmux_resize(int width, int height)
{
    tmux("resize-window -x %d -y %d", width, height);
}

const char *tmux_screen(void)
{
    return tmux("capture-pane -p");
}

const char *tmux_screen_with_colours(void)
{
    return tmux("capture-pane -p -e");
}

const char *tmux_show(const char *format)
{
    return g_strchomp((char *)tmux("display-message -p '%s'", format));
}

const char *tmux_await(const char *text, bool wanted, const char *file, int line)
{
    // A screen can be caught half painted, so it counts only when it is seen again.
    bool matched = false;
    for (int64_t began_ns = clock_now_ns();; g_usleep(POLL_US)) {
        const char *screen = tmux_screen();
        bool matches = (strstr(screen, text) != nullptr) == wanted;
        if (matches && matched)
            return screen;
        matched = matches;
        if (clock_now_ns() - began_ns > SCREEN_DEADLINE_NS)
            test_fail(file, line, "the screen %s \"%s\":\n%s", wanted ? "lacks" : "still has", text,
                      screen);
    }
}

void tmux_await_saved(const char *name, const char *file, int line)
{
    g_autofree char *path = g_strdup_printf("%s/tests/screens/saved/%s.txt", SOURCE_DIR, name);
    g_autofree char *saved = nullptr;
    if (g_getenv("SAVE_SCREENS")) {
        g_usleep(SETTLE_US);
        assert_true(g_file_set_contents(path, tmux_screen(), -1, nullptr));
    }
    assert_true(g_file_get_contents(path, &saved, nullptr, nullptr));
    for (int64_t began_ns = clock_now_ns(); !g_str_equal(tmux_screen(), saved); g_usleep(POLL_US)) {
        if (clock_now_ns() - began_ns < SCREEN_DEADLINE_NS)
            continue;
        g_autoptr(Run) difference =
            run_command("diff -u '%s' '%s'", path, scratch_file("screen.txt", tmux_screen(), -1));
        test_fail(file, line,
                  "the screen differs; if it should, run again with SAVE_SCREENS=1:\n%s",
                  difference->out);
    }
}
