#include "tui/screen/paint.h"

#include <curses.h>
#include <stdlib.h>
#include <wchar.h>

#include "base/text.h"

enum {
    DEFAULT = -1,
    FULL_PALETTE = 256,
};

/* The shades of the full palette are mid-tones, which read on dark and on light backgrounds. */
static const struct look {
    attr_t attributes;
    short basic;
    short shade;
} looks[STYLES] = {
    [STYLE_PLAIN] = {A_NORMAL, DEFAULT, DEFAULT},
    [STYLE_FAINT] = {A_DIM, DEFAULT, DEFAULT},
    [STYLE_STRONG] = {A_BOLD, DEFAULT, DEFAULT},
    [STYLE_KEY] = {A_BOLD, COLOR_CYAN, 32},
    [STYLE_HEADING] = {A_BOLD | A_UNDERLINE, DEFAULT, DEFAULT},
    [STYLE_BAR] = {A_REVERSE, DEFAULT, 245},
    [STYLE_MATCH] = {A_REVERSE | A_UNDERLINE, COLOR_MAGENTA, 170},
    [STYLE_SELECTED] = {A_REVERSE, DEFAULT, DEFAULT},
    [STYLE_SEVERITY + SEVERITY_NONE] = {A_NORMAL, COLOR_GREEN, 34},
    [STYLE_SEVERITY + SEVERITY_INFO] = {A_NORMAL, COLOR_CYAN, 32},
    [STYLE_SEVERITY + SEVERITY_WARNING] = {A_BOLD, COLOR_MAGENTA, 166},
    [STYLE_SEVERITY + SEVERITY_CRITICAL] = {A_BOLD, COLOR_RED, 196},
    [STYLE_BANNER + SEVERITY_NONE] = {A_REVERSE | A_BOLD, COLOR_GREEN, 34},
    [STYLE_BANNER + SEVERITY_INFO] = {A_REVERSE | A_BOLD, DEFAULT, DEFAULT},
    [STYLE_BANNER + SEVERITY_WARNING] = {A_REVERSE | A_BOLD, COLOR_MAGENTA, 172},
    [STYLE_BANNER + SEVERITY_CRITICAL] = {A_REVERSE | A_BOLD, COLOR_RED, 196},
    [STYLE_ACTIVITY + ACTIVITY_RUNNING] = {A_BOLD, COLOR_GREEN, 34},
    [STYLE_ACTIVITY + ACTIVITY_FUTURE] = {A_BOLD, COLOR_MAGENTA, 164},
    [STYLE_ACTIVITY + ACTIVITY_LOCK] = {A_BOLD, COLOR_RED, 196},
    [STYLE_ACTIVITY + ACTIVITY_CONNECTION] = {A_BOLD, COLOR_YELLOW, 166},
    [STYLE_ACTIVITY + ACTIVITY_IO] = {A_BOLD, COLOR_BLUE, 33},
    [STYLE_ACTIVITY + ACTIVITY_WAITING] = {A_NORMAL, COLOR_CYAN, 30},
    [STYLE_ACTIVITY + ACTIVITY_IDLE] = {A_DIM, DEFAULT, DEFAULT},
    [STYLE_ACTIVITY + ACTIVITY_SUPPORT] = {A_DIM, DEFAULT, DEFAULT},
};

/* What the views draw with, and its stand-in where there is only ASCII. */
static const wchar_t symbols[] = L"▁▂▃▄▅▆▇█…·│├└─▾▴";
static const char stand_ins[] = "_.:-=+*#~.||`-v^";

void paint_init(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    if ((no_colour && *no_colour) || !has_colors() || start_color() != OK ||
        use_default_colors() != OK)
        return;
    for (int style = 1; style < STYLES; style++) {
        const struct look *look = &looks[style];
        init_pair((short)style, (short)(COLORS >= FULL_PALETTE ? look->shade : look->basic),
                  DEFAULT);
    }
}

static void paint_character(wchar_t character, int width)
{
    if (character < 128) {
        addch((chtype)character);
    } else if (wcwidth(character) == width) {
        addnwstr(&character, 1);
    } else {
        const wchar_t *symbol = wcschr(symbols, character);
        for (int i = 0; i < width; i++)
            addch((chtype)(symbol ? stand_ins[symbol - symbols] : '?'));
    }
}

void paint_line(const struct line *line, int y, int x, int skip)
{
    int column = x - skip;
    for (const char *at = line->text->str; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        int width = (int)text_character_width(character);
        if (column + width > COLS)
            break;
        if (column >= x && move(y, column) == OK) {
            short style = (unsigned char)line->styles->str[at - line->text->str];
            attr_set(looks[style].attributes, COLORS > 0 ? style : 0, nullptr);
            paint_character((wchar_t)character, width);
        }
        column += width;
    }
}
