#include "tui/frame.h"

#include <curses.h>

#include "tui/keys.h"
#include "tui/navigate.h"
#include "tui/parts/gauges.h"
#include "tui/prompt.h"
#include "tui/screen/paint.h"
#include "tui/status.h"

/* The heights from which each line of the frame is worth its room. */
enum {
    FOOTER_FROM = 3,
    STATUS_FROM = 5,
    TABS_FROM = 8,
    LEGEND_FROM = 16,
    ESSENTIAL_WIDTH = sizeof "? help  q quit",
};

static bool shows_legend(const struct dashboard *dashboard)
{
    return dashboard->page.legend && dashboard->height >= LEGEND_FROM;
}

static void measure_body(struct dashboard *dashboard)
{
    int height = dashboard->height;
    dashboard->body_top = 1 + (height >= TABS_FROM);
    dashboard->body_height = height - dashboard->body_top - (height >= FOOTER_FROM) -
                             (height >= STATUS_FROM) - shows_legend(dashboard);
}

void frame_fit(struct dashboard *dashboard)
{
    getmaxyx(stdscr, dashboard->height, dashboard->width);
    measure_body(dashboard);
    dashboard_update(dashboard);
    measure_body(dashboard);
    navigate_reveal(dashboard);
}

static void show(const struct dashboard *dashboard, struct line *line, int y)
{
    line_cut(line, dashboard->width);
    paint_line(line, y, 0, 0);
    line_clear(line);
}

static void add_button(struct dashboard *dashboard, const struct line *line, int y, int from_x,
                       int key)
{
    struct button button = {y, from_x, line->width, key};
    g_array_append_val(dashboard->buttons, button);
}

static void draw_tabs(struct dashboard *dashboard, struct line *line, int y)
{
    enum {
        ALL_TITLES_WIDTH = 74
    };
    for (unsigned tab = 0; dashboard->sampler && tab < TABS; tab++) {
        bool current = tab == dashboard->tab;
        int from_x = line->width;
        line_add(line, STYLE_STRONG, current ? "[" : " ");
        line_printf(line, STYLE_KEY, "%u", tab + 1);
        if (current || dashboard->width >= ALL_TITLES_WIDTH)
            line_printf(line, current ? STYLE_STRONG : STYLE_PLAIN, " %s", tab_views[tab]->title);
        line_add(line, STYLE_STRONG, current ? "]" : " ");
        add_button(dashboard, line, y, from_x, (int)('1' + tab));
    }
    show(dashboard, line, y);
}

static void draw_body(struct dashboard *dashboard, struct line *line)
{
    const struct place *place = dashboard_place(dashboard);
    g_autoptr(Line) mark = line_new();
    line_add(mark, STYLE_SELECTED, ">");
    for (int y = 0; y < dashboard->body_height; y++) {
        int index = navigate_row_at(dashboard, y);
        page_draw_row(&dashboard->page, index, line);
        line_cut(line, place->skip + dashboard->page.width);
        if (index == place->selected) {
            line_pad(line, STYLE_PLAIN, place->skip + dashboard->page.width);
            line_restyle(line, nullptr, STYLE_SELECTED);
            paint_line(mark, dashboard->body_top + y, 0, 0);
        }
        if (dashboard->search)
            line_restyle(line, dashboard->search, STYLE_MATCH);
        paint_line(line, dashboard->body_top + y, GUTTER, place->skip);
    }
    line_clear(line);
}

/* Help and quit always get their place, since they lead to all the rest. */
static void draw_keys(struct dashboard *dashboard, struct line *line, int y)
{
    for (const struct binding *binding = bindings; binding->help; binding++) {
        if (!binding->footer || (binding->offered && !binding->offered(dashboard)))
            continue;
        g_autofree char *key = binding_keys(binding, 1);
        int from_x = line->width;
        int end = from_x + (int)(strlen(key) + strlen(binding->footer)) + 3;
        if (end + ESSENTIAL_WIDTH - 1 > dashboard->width && !strchr("?q", binding->keys[0]))
            continue;
        line_add(line, STYLE_KEY, key);
        line_printf(line, STYLE_PLAIN, " %s", binding->footer);
        add_button(dashboard, line, y, from_x, binding->keys[0]);
        line_pad(line, STYLE_PLAIN, MIN(end, dashboard->width));
    }
    show(dashboard, line, y);
}

static void draw_prompt(struct dashboard *dashboard, struct line *line, int y)
{
    line_add(line, STYLE_KEY, prompt_label(dashboard->prompt));
    line_add(line, STYLE_PLAIN, dashboard->typed->str);
    int skip = MAX(line->width + 1 - dashboard->width, 0);
    int cursor = line->width - skip;
    line_add(line, STYLE_FAINT, "   Enter accepts, Esc cancels");
    paint_line(line, y, 0, skip);
    move(y, cursor);
}

void frame_draw(struct dashboard *dashboard)
{
    g_autoptr(Line) line = line_new();
    int height = dashboard->height;
    erase();
    g_array_set_size(dashboard->buttons, 0);
    status_banner(dashboard, line);
    show(dashboard, line, 0);
    if (height >= TABS_FROM)
        draw_tabs(dashboard, line, 1);
    draw_body(dashboard, line);
    if (shows_legend(dashboard)) {
        line_pad(line, STYLE_PLAIN, GUTTER);
        gauge_legend(line);
        show(dashboard, line, height - 3);
    }
    if (height >= STATUS_FROM) {
        status_line(dashboard, line);
        show(dashboard, line, height - 2);
    }
    if (height >= FOOTER_FROM && dashboard->prompt)
        draw_prompt(dashboard, line, height - 1);
    else if (height >= FOOTER_FROM)
        draw_keys(dashboard, line, height - 1);
    curs_set(dashboard->prompt != PROMPT_NONE);
}
