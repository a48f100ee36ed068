#include "tui/screen/terminfo.h"

#include <curses.h>
#include <term.h>

#include "base/text.h"

enum {
    TERMINFO_MAGIC = 0432,
};

/* What every terminal emulator in use has in common with xterm. */
static const char *const flags[] = {"am", "xenl", "msgr", nullptr};

static const struct {
    const char *name;
    int value;
} numbers[] = {{"cols", 80}, {"lines", 24}, {"colors", 8}, {"pairs", 64}};

static const struct {
    const char *name;
    const char *value;
} strings[] = {
    {"cr", "\r"},
    {"clear", "\033[H\033[2J"},
    {"el", "\033[K"},
    {"ed", "\033[J"},
    {"cup", "\033[%i%p1%d;%p2%dH"},
    {"civis", "\033[?25l"},
    {"cnorm", "\033[?25h"},
    {"smcup", "\033[?1049h"},
    {"rmcup", "\033[?1049l"},
    {"smam", "\033[?7h"},
    {"rmam", "\033[?7l"},
    {"sgr0", "\033[m"},
    {"bold", "\033[1m"},
    {"dim", "\033[2m"},
    {"smul", "\033[4m"},
    {"rmul", "\033[24m"},
    {"rev", "\033[7m"},
    {"setaf", "\033[3%p1%dm"},
    {"setab", "\033[4%p1%dm"},
    {"op", "\033[39;49m"},
    {"kmous", "\033[M"},
};

static void put_short(GByteArray *bytes, size_t at, int value)
{
    bytes->data[at] = (guint8)(value & 0xff);
    bytes->data[at + 1] = (guint8)((value >> 8) & 0xff);
}

/* Adds @count slots of @width bytes, all absent, and returns where they start. */
static size_t add_section(GByteArray *bytes, size_t count, size_t width)
{
    size_t end = bytes->len;
    size_t start = (end + width - 1) / width * width;
    g_byte_array_set_size(bytes, (guint)(start + count * width));
    memset(bytes->data + end, 0, bytes->len - end);
    memset(bytes->data + start, width == 1 ? 0 : 0xff, count * width);
    return start;
}

/* The compiled format of term(5), which ncurses also takes from the environment. */
char *terminfo_built_in(void)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    add_section(bytes, 6, 2);
    g_byte_array_append(bytes, (const guint8 *)BUILT_IN_TERMINAL, sizeof BUILT_IN_TERMINAL);
    size_t flags_at = add_section(bytes, BOOLCOUNT, 1);
    size_t numbers_at = add_section(bytes, NUMCOUNT, 2);
    size_t offsets_at = add_section(bytes, STRCOUNT, 2);
    size_t table_at = bytes->len;
    for (const char *const *flag = flags; *flag; flag++)
        bytes->data[flags_at + (size_t)text_index(*flag, boolnames)] = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        put_short(bytes, numbers_at + 2 * (size_t)text_index(numbers[i].name, numnames),
                  numbers[i].value);
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
        put_short(bytes, offsets_at + 2 * (size_t)text_index(strings[i].name, strnames),
                  (int)(bytes->len - table_at));
        g_byte_array_append(bytes, (const guint8 *)strings[i].value,
                            (guint)strlen(strings[i].value) + 1);
    }
    const int header[] = {TERMINFO_MAGIC, sizeof BUILT_IN_TERMINAL,    BOOLCOUNT, NUMCOUNT,
                          STRCOUNT,       (int)(bytes->len - table_at)};
    for (size_t i = 0; i < G_N_ELEMENTS(header); i++)
        put_short(bytes, 2 * i, header[i]);
    g_autofree char *encoded = g_base64_encode(bytes->data, bytes->len);
    return g_strconcat("b64:", encoded, nullptr);
}
