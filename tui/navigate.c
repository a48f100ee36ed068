#include "tui/navigate.h"

#include "base/limits.h"
#include "tui/match.h"
#include "tui/views/views.h"

enum {
    MARGIN_ROWS = 2,
    SIDEWAYS_COLUMNS = 20,
};

static int selectable_from(const struct page *page, int index, int direction)
{
    for (const struct row *row; (row = page_row(page, index)); index += direction)
        if (row->kind == ROW_ITEM)
            return index;
    return -1;
}

static void select_near(struct dashboard *dashboard, int index, int direction)
{
    const struct page *page = &dashboard->page;
    struct place *place = dashboard_place(dashboard);
    index = CLAMP(index, 0, MAX(page_length(page) - 1, 0));
    int found = selectable_from(page, index, direction);
    place->selected = found < 0 ? selectable_from(page, index, -direction) : found;
    if (place->selected >= 0)
        place->selected_key = page_row(page, place->selected)->key;
}

void navigate_select(struct dashboard *dashboard, int index, int direction)
{
    select_near(dashboard, index, direction);
    dashboard_place(dashboard)->moved = true;
}

static int find_row(const struct page *page, uint64_t key)
{
    for (int i = 0; i < page_length(page); i++)
        if (page_row(page, i)->key == key)
            return i;
    return -1;
}

void navigate_restore(struct dashboard *dashboard)
{
    struct place *place = dashboard_place(dashboard);
    int before = place->selected;
    uint64_t key = place->selected_key;
    int found = find_row(&dashboard->page, key);
    // Until the user chooses a row, the screen stays at the top and Enter opens the worst pool.
    if (!place->moved) {
        select_near(dashboard, dashboard->page.home, 1);
        place->scroll = 0;
        return;
    }
    select_near(dashboard, found < 0 ? before : found, 1);
    if (found < 0 && dashboard->paused)
        place->selected_key = key; // The next step through history may bring it back.
    if (place->scroll > 0)
        place->scroll += place->selected - before;
}

void navigate_reveal(struct dashboard *dashboard)
{
    struct place *place = dashboard_place(dashboard);
    int height = dashboard->body_height;
    int margin = place->pointed ? 0 : MIN(MARGIN_ROWS, (height - 1) / 2);
    place->scroll = MAX(place->scroll, place->selected + margin - height + 1);
    place->scroll = MIN(place->scroll, place->selected - margin);
    place->scroll = CLAMP(place->scroll, 0, MAX(page_length(&dashboard->page) - height, 0));
}

int navigate_row_at(const struct dashboard *dashboard, int y)
{
    const struct place *place = dashboard_place(dashboard);
    const struct row *top = page_row(&dashboard->page, place->scroll);
    if (y > 0 || !top || !top->context || place->selected == place->scroll)
        return place->scroll + y;
    int index = place->scroll;
    while (index > 0 && page_row(&dashboard->page, index)->kind != ROW_TITLES)
        index--;
    return index;
}

void navigate_rows(struct dashboard *dashboard, int rows)
{
    navigate_select(dashboard, dashboard_place(dashboard)->selected + rows, rows < 0 ? -1 : 1);
}

void navigate_scroll(struct dashboard *dashboard, int rows)
{
    dashboard_place(dashboard)->scroll += rows;
    navigate_rows(dashboard, rows);
}

void navigate_half_pages(struct dashboard *dashboard, int halves)
{
    navigate_scroll(dashboard, halves * MAX((dashboard->body_height - 1) / 2, 1));
}

void navigate_to_end(struct dashboard *dashboard, int direction)
{
    navigate_select(dashboard, direction < 0 ? 0 : page_length(&dashboard->page), -direction);
}

void navigate_sections(struct dashboard *dashboard, int direction)
{
    const struct page *page = &dashboard->page;
    struct place *place = dashboard_place(dashboard);
    for (int at = place->selected + direction; page_row(page, at); at += direction) {
        if (page_row(page, at)->kind == ROW_BLANK &&
            selectable_from(page, at, 1) != place->selected) {
            navigate_select(dashboard, at, 1);
            place->scroll = at;
            return;
        }
    }
    navigate_to_end(dashboard, direction);
}

void navigate_sideways(struct dashboard *dashboard, int direction)
{
    struct place *place = dashboard_place(dashboard);
    g_autoptr(Line) line = line_new();
    int widest = 0;
    for (int y = 0; y < dashboard->body_height; y++) {
        page_draw_row(&dashboard->page, place->scroll + y, line);
        widest = MAX(widest, line->width);
    }
    place->skip = CLAMP(place->skip + direction * SIDEWAYS_COLUMNS, 0,
                        MAX(widest - dashboard->page.width, 0));
}

static bool row_matches(const struct page *page, int index, struct matcher *matcher,
                        struct line *line)
{
    const struct row *row = page_row(page, index);
    if (row->kind != ROW_ITEM)
        return false;
    if (row->member)
        return match_member(matcher, row->member);
    if (row->pool)
        return match_pool(matcher, row->pool);
    page_draw_row(page, index, line);
    return match_text(matcher, line->text->str);
}

void navigate_matches(struct dashboard *dashboard, int direction)
{
    if (!dashboard->search) {
        dashboard_say(dashboard, false, "Press / to search");
        return;
    }
    int length = page_length(&dashboard->page);
    int from = direction ? dashboard_place(dashboard)->selected : dashboard->search_origin - 1;
    struct arena *arena = arena_new();
    struct matcher *matcher = matcher_new(arena, dashboard->search);
    g_autoptr(Line) line = line_new();
    int found = -1;
    for (int step = 1; step <= length && found < 0; step++) {
        int index = (from + (direction ?: 1) * step + 2 * length) % length;
        found = row_matches(&dashboard->page, index, matcher, line) ? index : -1;
    }
    arena_free(arena);
    if (found >= 0)
        navigate_select(dashboard, found, 1);
    else
        dashboard_say(dashboard, true, "No match for %s", dashboard->search);
}

static void push(struct dashboard *dashboard, struct link link)
{
    struct place place = {.link = link};
    dashboard_place(dashboard)->moved = true;
    if (dashboard->places->len == MAX_VIEW_DEPTH)
        g_array_remove_index(dashboard->places, 1);
    g_array_append_val(dashboard->places, place);
    dashboard->stale = true;
}

void navigate_open(struct dashboard *dashboard, int)
{
    const struct row *row = page_row(&dashboard->page, dashboard_place(dashboard)->selected);
    if (!row || !row->link.view)
        return;
    if (row->jump)
        navigate_select(dashboard, row->jump - 1, 1);
    else if (row->link.view == &picker_view)
        dashboard->chosen = g_strdup_printf("%d", (int)row->link.key);
    else
        push(dashboard, row->link);
}

void navigate_back(struct dashboard *dashboard, int)
{
    struct place *place = dashboard_place(dashboard);
    dashboard->stale = true;
    if (place->filter)
        g_clear_pointer(&place->filter, g_free);
    else if (dashboard->places->len > 1)
        g_array_set_size(dashboard->places, dashboard->places->len - 1);
    else if (dashboard->search)
        g_clear_pointer(&dashboard->search, g_free);
    else
        navigate_to_tab(dashboard, 0);
}

void navigate_help(struct dashboard *dashboard, int)
{
    if (dashboard_place(dashboard)->link.view == &help_view)
        navigate_back(dashboard, 0);
    else
        push(dashboard, (struct link){.view = &help_view});
}

void navigate_tabs(struct dashboard *dashboard, int direction)
{
    navigate_to_tab(dashboard, (unsigned)((int)dashboard->tab + direction + TABS) % TABS);
}

void navigate_to_tab(struct dashboard *dashboard, unsigned tab)
{
    if (!dashboard->sampler)
        return;
    g_array_set_size(dashboard->places, 1);
    struct place *root = dashboard_place(dashboard);
    dashboard->tabs[dashboard->tab] = *root;
    *root = dashboard->tabs[tab];
    dashboard->tabs[tab] = (struct place){.link = root->link};
    dashboard->tab = tab;
    dashboard->stale = true;
}
