#include "tui/prompt.h"

#include <curses.h>
#include <sys/ttydefaults.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "tui/feed/saver.h"
#include "tui/navigate.h"

const char *prompt_label(enum prompt_kind kind)
{
    static const char *const labels[] = {nullptr, "Search: ", "Filter: ", "Save as: "};
    return labels[kind];
}

static void suggest_file_name(GString *out, const struct snapshot *snapshot)
{
    int64_t time_ns =
        snapshot->wall_time_ns == UNKNOWN ? g_get_real_time() * NS_PER_US : snapshot->wall_time_ns;
    g_string_printf(out, "poolscope-%d-", snapshot->pid);
    text_append_time(out, time_ns, TIME_IN_FILE_NAME);
    g_string_append(out, ".rec");
}

void prompt_open(struct dashboard *dashboard, int kind)
{
    const struct place *place = dashboard_place(dashboard);
    if (kind == PROMPT_SAVE && (!dashboard->page.entry || dashboard->saver)) {
        dashboard_say(dashboard, false,
                      dashboard->saver ? "Still saving" : "There is nothing to save yet");
        return;
    }
    dashboard->prompt = (enum prompt_kind)kind;
    dashboard->search_origin = MAX(place->selected, 0);
    g_string_assign(dashboard->typed, kind == PROMPT_FILTER ? place->filter ?: "" : "");
    if (kind == PROMPT_SAVE)
        suggest_file_name(dashboard->typed,
                          history_newest(dashboard->feed->history)->sample->diagnosis->snapshot);
}

/* A search and a filter take effect as they are typed. */
static void apply(struct dashboard *dashboard)
{
    if (dashboard->prompt == PROMPT_SAVE)
        return;
    char **query = dashboard->prompt == PROMPT_SEARCH ? &dashboard->search
                                                      : &dashboard_place(dashboard)->filter;
    g_free(*query);
    *query = dashboard->typed->len ? g_strdup(dashboard->typed->str) : nullptr;
    if (dashboard->prompt == PROMPT_FILTER)
        dashboard->stale = true;
    else if (*query)
        navigate_matches(dashboard, 0);
    else
        navigate_select(dashboard, dashboard->search_origin, 1);
}

/* A name that will not do stays in the prompt, to be mended. */
static void save(struct dashboard *dashboard)
{
    g_autoptr(GError) error = nullptr;
    const char *typed = dashboard->typed->str;
    const char *home = g_str_has_prefix(typed, "~/") ? g_getenv("HOME") : nullptr;
    g_autofree char *path = g_strconcat(home ?: "", typed + (home != nullptr), nullptr);
    dashboard->saver = saver_start(dashboard->feed->history, path, terminal_wake, &error);
    if (dashboard->saver) {
        dashboard->prompt = PROMPT_NONE;
        dashboard_say(dashboard, false, "Saving %s", path);
    } else {
        dashboard_say(dashboard, true, "%s", error->message);
    }
}

static void erase_word(GString *typed)
{
    size_t length = typed->len;
    while (length > 0 && typed->str[length - 1] == ' ')
        length--;
    while (length > 0 && typed->str[length - 1] != ' ')
        length--;
    g_string_truncate(typed, length);
}

static bool edit(GString *typed, struct event event)
{
    int key = event.kind == EVENT_KEY ? event.code : 0;
    if (key == KEY_BACKSPACE || key == '\b' || key == CERASE) {
        const char *last = g_utf8_find_prev_char(typed->str, typed->str + typed->len);
        g_string_truncate(typed, last ? (size_t)(last - typed->str) : 0);
    } else if (key == CTRL('u') || key == ESCAPE) {
        g_string_truncate(typed, 0);
    } else if (key == CTRL('w')) {
        erase_word(typed);
    } else if (typed->len < MAX_QUERY_BYTES &&
               (event.kind == EVENT_CHARACTER || (key >= ' ' && key <= '~'))) {
        g_string_append_unichar(typed, (gunichar)event.code);
    } else {
        return false;
    }
    return true;
}

void prompt_handle(struct dashboard *dashboard, struct event event)
{
    int key = event.kind == EVENT_KEY ? event.code : 0;
    bool entered = key == '\r' || key == '\n' || key == KEY_ENTER;
    int direction = (key == KEY_DOWN) - (key == KEY_UP);
    if (edit(dashboard->typed, event))
        apply(dashboard);
    if (entered && dashboard->prompt == PROMPT_SAVE && dashboard->typed->len > 0) {
        save(dashboard);
    } else if (entered || key == ESCAPE) {
        if (dashboard->prompt == PROMPT_SEARCH && dashboard->search) {
            dashboard->search_origin = MAX(dashboard_place(dashboard)->selected, 0);
            navigate_matches(dashboard, 0);
        }
        dashboard->prompt = PROMPT_NONE;
    } else if (direction && dashboard->prompt == PROMPT_SEARCH) {
        navigate_matches(dashboard, direction);
    } else if (direction) {
        navigate_rows(dashboard, direction);
    }
}
