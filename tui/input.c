#include "tui/input.h"

#include <curses.h>
#include <sys/ttydefaults.h>

#include "tui/actions.h"
#include "tui/keys.h"
#include "tui/navigate.h"
#include "tui/parts/table.h"
#include "tui/prompt.h"

enum {
    WHEEL_ROWS = 3,
};

static void press(struct dashboard *dashboard, int key)
{
    if (key == '\b' || key == CERASE)
        key = KEY_BACKSPACE;
    const struct binding *binding = binding_of(key == '\n' ? '\r' : key);
    if (binding)
        binding->act(dashboard, binding->argument);
    else if (key >= '1' && key < '1' + TABS)
        navigate_to_tab(dashboard, (unsigned)(key - '1'));
}

static void click_row(struct dashboard *dashboard, int index, int x)
{
    const struct row *row = page_row(&dashboard->page, index);
    struct place *place = dashboard_place(dashboard);
    if (!row)
        return;
    if (row->kind == ROW_TITLES && row->context == dashboard->page.layout) {
        unsigned sort = table_sort_at(row->context, x - GUTTER + place->skip);
        if (sort)
            action_sort_by(dashboard, sort);
    } else if (row->kind == ROW_ITEM && index == place->selected) {
        navigate_open(dashboard, 0);
    } else if (row->kind == ROW_ITEM) {
        navigate_select(dashboard, index, 1);
        place->pointed = true;
    }
}

static void click(struct dashboard *dashboard, int x, int y)
{
    FOR_EACH_VALUE (const struct button, button, dashboard->buttons) {
        if (y == button->y && x >= button->from_x && x < button->to_x) {
            press(dashboard, button->key);
            return;
        }
    }
    y -= dashboard->body_top;
    if (y >= 0 && y < dashboard->body_height)
        click_row(dashboard, navigate_row_at(dashboard, y), x);
}

void input_handle(struct dashboard *dashboard, struct event event)
{
    if (event.kind == EVENT_KEY && (event.code == KEY_MOUSE || event.code == KEY_RESIZE))
        return;
    g_clear_pointer(&dashboard->message, g_free);
    dashboard_place(dashboard)->pointed = false;
    if (event.kind == EVENT_WHEEL)
        navigate_scroll(dashboard, event.code * WHEEL_ROWS);
    else if (dashboard->prompt)
        prompt_handle(dashboard, event);
    else if (event.kind == EVENT_CLICK)
        click(dashboard, event.x, event.y);
    else if (event.kind == EVENT_KEY)
        press(dashboard, event.code);
}
