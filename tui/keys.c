#include "tui/keys.h"

#include <curses.h>
#include <sys/ttydefaults.h>

#include "tui/actions.h"
#include "tui/navigate.h"
#include "tui/prompt.h"
#include "tui/views/views.h"

static bool can_open(const struct dashboard *dashboard)
{
    const struct row *row = page_row(&dashboard->page, dashboard_place(dashboard)->selected);
    return row && row->link.view;
}

static bool can_go_back(const struct dashboard *dashboard)
{
    return dashboard->places->len > 1 || dashboard_place(dashboard)->filter;
}

static bool can_sort(const struct dashboard *dashboard)
{
    return dashboard->page.layout && dashboard->places->len == 1;
}

static bool shows(const struct dashboard *dashboard, const struct view *view)
{
    return dashboard_place(dashboard)->link.view == view;
}

static bool is_picking(const struct dashboard *dashboard)
{
    return shows(dashboard, &picker_view);
}

static bool folds_frames(const struct dashboard *dashboard)
{
    return shows(dashboard, &pool_view) || shows(dashboard, &finding_view) ||
           shows(dashboard, &group_view);
}

static bool shows_timeline(const struct dashboard *dashboard)
{
    return shows(dashboard, &timeline_view);
}

static bool has_sample(const struct dashboard *dashboard)
{
    return dashboard->page.entry;
}

static bool can_pause(const struct dashboard *dashboard)
{
    return has_sample(dashboard) && !dashboard->paused && dashboard->feed->state == FEED_RUNNING;
}

static bool is_paused(const struct dashboard *dashboard)
{
    return dashboard->paused;
}

static bool has_history(const struct dashboard *dashboard)
{
    return has_sample(dashboard) && dashboard->feed->history->entries->len > 1 &&
           !can_pause(dashboard);
}

// clang-format off
const struct binding bindings[] = {
    {{KEY_DOWN, 'j', CTRL('n')}, navigate_rows, 1, "next row", .group = "Move"},
    {{KEY_UP, 'k', CTRL('p')}, navigate_rows, -1, .help = "previous row"},
    {{KEY_NPAGE, CTRL('f')}, navigate_half_pages, 2, .help = "next page"},
    {{KEY_PPAGE, CTRL('b')}, navigate_half_pages, -2, .help = "previous page"},
    {{CTRL('d')}, navigate_half_pages, 1, .help = "half a page down"},
    {{CTRL('u')}, navigate_half_pages, -1, .help = "half a page up"},
    {{KEY_HOME, 'g'}, navigate_to_end, -1, .help = "first row"},
    {{KEY_END, 'G'}, navigate_to_end, 1, .help = "last row"},
    {{'J'}, navigate_sections, 1, .help = "next section"},
    {{'K'}, navigate_sections, -1, .help = "previous section"},
    {{'>'}, navigate_sideways, 1, .help = "scroll right"},
    {{'<'}, navigate_sideways, -1, .help = "scroll left"},

    {{'\r', KEY_RIGHT, 'l', KEY_ENTER}, navigate_open, 0, "open the selected row", "open", can_open, "Views"},
    {{ESCAPE, KEY_LEFT, 'h', KEY_BACKSPACE}, navigate_back, 0, "drop the filter, or else go back", "back", can_go_back, nullptr},
    {{'\t'}, navigate_tabs, 1, .help = "next view; 1 to 7 go straight to one"},
    {{KEY_BTAB}, navigate_tabs, -1, .help = "previous view"},
    {{'z'}, action_unfold, 0, "unfold or fold library frames", "unfold", folds_frames, nullptr},
    {{'-'}, action_zoom, 1, "more time in the timeline", "wider", shows_timeline, nullptr},
    {{'+', '='}, action_zoom, -1, .help = "less time in the timeline"},
    {{'r'}, action_list_processes, 0, "list the processes again, in the picker", "refresh", is_picking, nullptr},

    {{'/', KEY_F(3)}, prompt_open, PROMPT_SEARCH, "search by name or frame", "search", nullptr, "Find"},
    {{'n'}, navigate_matches, 1, .help = "next match"},
    {{'N'}, navigate_matches, -1, .help = "previous match"},
    {{'f', '\\', KEY_F(4)}, prompt_open, PROMPT_FILTER, "filter by name or frame", "filter", nullptr, nullptr},
    {{'s', KEY_F(6)}, action_sort, 0, "sort by the next column", "sort", can_sort, nullptr},
    {{'S'}, action_reverse, 0, .help = "reverse the order"},

    {{'p', ' '}, action_pause, 0, "pause the screen; sampling goes on", "pause", can_pause, "Time"},
    {{'p', ' '}, action_pause, 0, "go on from the newest sample", "resume", is_paused, nullptr},
    {{'[', ','}, action_step, -1, "one sample back", "earlier", has_history, nullptr},
    {{']', '.'}, action_step, 1, "one sample forward", "later", is_paused, nullptr},
    {{'{'}, action_step_to_change, -1, .help = "back to where the findings change"},
    {{'}'}, action_step_to_change, 1, .help = "forward to where the findings change"},
    {{'w'}, prompt_open, PROMPT_SAVE, "save the history as a recording", "save", has_sample, nullptr},

    {{'?', KEY_F(1)}, navigate_help, 0, "this help", "help", nullptr, "Other"},
    {{CTRL('l')}, action_redraw, 0, .help = "redraw the screen"},
    {{'q', KEY_F(10)}, action_quit, 0, "quit", "quit", nullptr, nullptr},
    {{}, nullptr, 0, .help = nullptr},
};
// clang-format on

const struct binding *binding_of(int key)
{
    for (const struct binding *binding = bindings; key && binding->help; binding++)
        for (unsigned i = 0; i < BINDING_KEYS; i++)
            if (binding->keys[i] == key)
                return binding;
    return nullptr;
}

static void append_key_name(GString *out, int key)
{
    static const struct {
        int key;
        const char *name;
    } names[] = {
        {KEY_DOWN, "Down"},  {KEY_UP, "Up"},      {KEY_LEFT, "Left"},      {KEY_RIGHT, "Right"},
        {KEY_NPAGE, "PgDn"}, {KEY_PPAGE, "PgUp"}, {KEY_HOME, "Home"},      {KEY_END, "End"},
        {'\r', "Enter"},     {ESCAPE, "Esc"},     {'\t', "Tab"},           {KEY_BTAB, "Shift-Tab"},
        {' ', "Space"},      {KEY_ENTER, ""},     {KEY_BACKSPACE, "Bksp"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (names[i].key == key) {
            g_string_append(out, names[i].name);
            return;
        }
    }
    if (key > KEY_F0)
        g_string_append_printf(out, "F%d", key - KEY_F0);
    else if (key < ' ')
        g_string_append_printf(out, "Ctrl-%c", key + '@');
    else
        g_string_append_c(out, (char)key);
}

char *binding_keys(const struct binding *binding, unsigned most)
{
    GString *text = g_string_new(nullptr);
    for (unsigned i = 0; i < most && binding->keys[i]; i++)
        append_key_name(g_string_append(text, i ? " " : ""), binding->keys[i]);
    return g_strchomp(g_string_free(text, FALSE));
}
