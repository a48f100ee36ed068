#include "tui/actions.h"

#include <curses.h>

#include "pipeline/candidates.h"
#include "tui/parts/table.h"

enum {
    WIDEST_ZOOM = 7,
};

static bool has_table(struct dashboard *dashboard)
{
    if (!dashboard->page.layout)
        dashboard_say(dashboard, false, "There is no table to sort here");
    return dashboard->page.layout;
}

void action_sort(struct dashboard *dashboard, int)
{
    if (has_table(dashboard))
        action_sort_by(dashboard,
                       table_next_sort(dashboard->page.layout, dashboard_place(dashboard)->sort));
}

/* Whoever sorts wants to see what comes first. */
static void show_first_of_table(struct dashboard *dashboard)
{
    struct place *place = dashboard_place(dashboard);
    for (int i = page_length(&dashboard->page); i-- > 0;)
        if (page_row(&dashboard->page, i)->context == dashboard->page.layout)
            place->selected = i;
    place->selected_key = 0;
    place->scroll = place->selected < dashboard->body_height ? 0 : place->selected;
    place->moved = true;
    dashboard->stale = true;
}

void action_sort_by(struct dashboard *dashboard, unsigned sort)
{
    struct place *place = dashboard_place(dashboard);
    place->reversed = place->sort == sort && !place->reversed;
    place->sort = sort;
    show_first_of_table(dashboard);
}

void action_reverse(struct dashboard *dashboard, int)
{
    if (has_table(dashboard))
        action_sort_by(dashboard, dashboard_place(dashboard)->sort);
}

void action_unfold(struct dashboard *dashboard, int)
{
    dashboard->preferences.library_frames = !dashboard->preferences.library_frames;
    dashboard->stale = true;
}

void action_zoom(struct dashboard *dashboard, int direction)
{
    dashboard->preferences.zoom =
        (unsigned)CLAMP((int)dashboard->preferences.zoom + direction, 0, WIDEST_ZOOM);
    dashboard->stale = true;
}

void action_list_processes(struct dashboard *dashboard, int)
{
    if (dashboard->sampler)
        return;
    g_ptr_array_unref(dashboard->processes);
    dashboard->processes = processes_list();
    dashboard->stale = true;
}

void action_pause(struct dashboard *dashboard, int)
{
    dashboard->paused = !dashboard->paused && dashboard->page.entry;
}

static void go_to(struct dashboard *dashboard, struct entry *entry, int direction)
{
    struct history *history = dashboard->feed->history;
    dashboard_place(dashboard)->moved = true;
    if (entry)
        history->shown = entry;
    else
        dashboard_say(dashboard, false, "This is the %s sample",
                      direction < 0 ? "oldest" : "newest");
    dashboard->paused = history->shown != history_newest(history) ||
                        (dashboard->paused && dashboard->feed->state == FEED_RUNNING);
}

void action_step(struct dashboard *dashboard, int direction)
{
    if (dashboard->page.entry)
        go_to(dashboard, history_step(dashboard->feed->history, dashboard->page.entry, direction),
              direction);
}

void action_step_to_change(struct dashboard *dashboard, int direction)
{
    const struct entry *from = dashboard->page.entry;
    if (!from)
        return;
    struct entry *last = nullptr;
    for (struct entry *next;
         (!last || last->findings == from->findings) &&
         (next = history_step(dashboard->feed->history, last ?: from, direction));)
        last = next;
    go_to(dashboard, last, direction);
}

void action_redraw(struct dashboard *, int)
{
    clearok(curscr, TRUE);
}

void action_quit(struct dashboard *dashboard, int)
{
    dashboard->quitting = true;
}
