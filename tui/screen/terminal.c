#include "tui/screen/terminal.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

#include "tui/screen/paint.h"
#include "tui/screen/terminfo.h"

enum {
    ESCAPE_DELAY_MS = 15,
    MOUSE_BATCH = 8,
    WAKE_SIGNAL = SIGURG, /* ignored by default, so a late one does no harm */
};

struct terminal {
    SCREEN *screen;
    FILE *input;
    int signals;
    bool hung_up;
};

static const int handled_signals[] = {SIGINT,  SIGTERM, SIGHUP,   SIGQUIT, SIGUSR1,    SIGUSR2,
                                      SIGALRM, SIGTSTP, SIGWINCH, SIGCONT, WAKE_SIGNAL};
static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGXCPU};

/* Terminals send either form of these, whatever their description says. */
static const struct {
    const char *sequence;
    int key;
} common_keys[] = {
    {"\033[A", KEY_UP},     {"\033OA", KEY_UP},    {"\033[B", KEY_DOWN},  {"\033OB", KEY_DOWN},
    {"\033[C", KEY_RIGHT},  {"\033OC", KEY_RIGHT}, {"\033[D", KEY_LEFT},  {"\033OD", KEY_LEFT},
    {"\033[H", KEY_HOME},   {"\033OH", KEY_HOME},  {"\033[1~", KEY_HOME}, {"\033[F", KEY_END},
    {"\033OF", KEY_END},    {"\033[4~", KEY_END},  {"\033[Z", KEY_BTAB},  {"\033[5~", KEY_PPAGE},
    {"\033[6~", KEY_NPAGE}, {"\033OP", KEY_F(1)},  {"\033[3~", KEY_DC},
};

/* A signal handler can be given no argument. */
static struct termios shell_modes;

static void restore_and_die(int number)
{
    static const char reset[] = "\033[?1006;1000l\033[m\033[?25h\033[?1l\033>\033[?1049l";
    tcsetattr(STDOUT_FILENO, TCSANOW, &shell_modes);
    [[maybe_unused]] ssize_t written = write(STDOUT_FILENO, reset, sizeof reset - 1);
    raise(number);
}

static int take_signals(void)
{
    struct sigaction action = {.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, nullptr);
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(handled_signals); i++)
        sigaddset(&set, handled_signals[i]);
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
    return signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
}

/* Any other encoding gets ASCII: a static binary cannot load its converter. */
static void choose_locale(void)
{
    const char *name = "";
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables) && !*name; i++)
        name = g_getenv(variables[i]) ?: "";
    if ((strcasestr(name, "utf-8") || strcasestr(name, "utf8")) && !setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "");
}

static SCREEN *open_screen(FILE *input)
{
    // Inherited from a shell, these would pin the size through every resize.
    g_unsetenv("LINES");
    g_unsetenv("COLUMNS");
    int reason = 0;
    if (setupterm(nullptr, STDOUT_FILENO, &reason) == OK) {
        del_curterm(cur_term);
        return newterm(nullptr, stdout, input);
    }
    g_autofree char *description = terminfo_built_in();
    g_setenv("TERMINFO", description, TRUE);
    return newterm(BUILT_IN_TERMINAL, stdout, input);
}

static void set_modes(void)
{
    cbreak();
    noecho();
    nonl();
    curs_set(0);
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MS);
    for (size_t i = 0; i < G_N_ELEMENTS(common_keys); i++)
        define_key(common_keys[i].sequence, common_keys[i].key);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED, nullptr);
}

/* Standard input may be the source. */
static FILE *open_keyboard(void)
{
    return isatty(STDIN_FILENO) ? fdopen(dup(STDIN_FILENO), "r") : fopen("/dev/tty", "re");
}

struct terminal *terminal_open(GError **error)
{
    if (tcgetattr(STDOUT_FILENO, &shell_modes) < 0) {
        fail(error, ERROR_USAGE,
             "the dashboard needs a terminal; `poolscope check` prints a report");
        return nullptr;
    }
    struct terminal *terminal = g_new0(struct terminal, 1);
    choose_locale();
    terminal->signals = take_signals();
    terminal->input = terminal->signals < 0 ? nullptr : open_keyboard();
    terminal->screen = terminal->input ? open_screen(terminal->input) : nullptr;
    if (!terminal->input) {
        fail(error, ERROR_USAGE, "cannot read keys from the terminal: %s", strerror(errno));
    } else if (!terminal->screen || !tigetstr("cup")) {
        fail(error, ERROR_USAGE,
             "this terminal cannot move its cursor; set TERM, or use `poolscope check`");
    } else {
        set_modes();
        paint_init();
        return terminal;
    }
    terminal_close(terminal);
    return nullptr;
}

void terminal_close(struct terminal *terminal)
{
    if (terminal->screen) {
        endwin();
        delscreen(terminal->screen);
    }
    if (terminal->input)
        fclose(terminal->input);
    if (terminal->signals >= 0)
        close(terminal->signals);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        signal(fatal_signals[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
    g_free(terminal);
}

void terminal_wait(struct terminal *terminal, int timeout_ms)
{
    struct pollfd sources[] = {{.fd = fileno(terminal->input), .events = POLLIN},
                               {.fd = terminal->signals, .events = POLLIN}};
    poll(sources, G_N_ELEMENTS(sources), timeout_ms);
    terminal->hung_up = sources[0].revents & (POLLHUP | POLLERR | POLLNVAL);
}

void terminal_wake(void)
{
    kill(getpid(), WAKE_SIGNAL);
}

static void fit_window(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, TRUE);
}

/* ncurses reports as one key all that came together, such as a press and its release. */
static struct event read_mouse(void)
{
    struct event event = {.kind = EVENT_KEY, .code = KEY_MOUSE};
    int turns = 0;
    MEVENT mouse;
    for (int i = 0; i < MOUSE_BATCH && getmouse(&mouse) == OK; i++) {
        turns += !!(mouse.bstate & BUTTON5_PRESSED) - !!(mouse.bstate & BUTTON4_PRESSED);
        if (mouse.bstate & BUTTON1_PRESSED)
            event = (struct event){EVENT_CLICK, KEY_MOUSE, mouse.x, mouse.y};
    }
    return turns ? (struct event){.kind = EVENT_WHEEL, .code = turns} : event;
}

struct event terminal_read(struct terminal *terminal)
{
    struct signalfd_siginfo caught;
    while (read(terminal->signals, &caught, sizeof caught) == sizeof caught) {
        if (caught.ssi_signo == SIGWINCH || caught.ssi_signo == SIGCONT)
            fit_window();
        else if (caught.ssi_signo != WAKE_SIGNAL)
            return (struct event){.kind = caught.ssi_signo == SIGTSTP ? EVENT_SUSPEND : EVENT_END};
    }
    if (terminal->hung_up)
        return (struct event){.kind = EVENT_END};
    wint_t code = 0;
    int kind = get_wch(&code);
    if (kind == ERR)
        return (struct event){.kind = EVENT_NONE};
    if (kind == KEY_CODE_YES && code == KEY_MOUSE)
        return read_mouse();
    return (struct event){.kind = kind == OK && code > 127 ? EVENT_CHARACTER : EVENT_KEY,
                          .code = (int)code};
}

void terminal_suspend(void)
{
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    endwin();
    // Unlike SIGSTOP, this does nothing where there is no shell to continue us.
    signal(SIGTSTP, SIG_DFL);
    raise(SIGTSTP);
    pthread_sigmask(SIG_UNBLOCK, &stop, nullptr);
    pthread_sigmask(SIG_BLOCK, &stop, nullptr);
    doupdate();
    fit_window();
}
