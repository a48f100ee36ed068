#include "tui/dashboard.h"

#include "pipeline/candidates.h"
#include "tui/navigate.h"
#include "tui/screen/terminal.h"
#include "tui/views/views.h"

const struct view *const tab_views[TABS] = {&pools_view,   &findings_view, &chain_view,
                                            &threads_view, &locals_view,   &timeline_view,
                                            &cpu_view};

static void place_clear(void *place)
{
    g_clear_pointer(&((struct place *)place)->title, g_free);
    g_clear_pointer(&((struct place *)place)->filter, g_free);
}

struct dashboard *dashboard_new(const struct session_setup *setup, int64_t interval_ns)
{
    struct dashboard *dashboard = g_new0(struct dashboard, 1);
    dashboard->setup = setup;
    dashboard->interval_ns = interval_ns;
    dashboard->places = ARRAY_OF(struct place);
    g_array_set_clear_func(dashboard->places, place_clear);
    dashboard->buttons = ARRAY_OF(struct button);
    dashboard->typed = g_string_new(nullptr);
    for (unsigned i = 0; i < TABS; i++)
        dashboard->tabs[i].link.view = tab_views[i];
    return dashboard;
}

void dashboard_free(struct dashboard *dashboard)
{
    page_clear(&dashboard->page);
    sampler_end(dashboard->sampler);
    for (unsigned i = 0; i < TABS; i++)
        place_clear(&dashboard->tabs[i]);
    g_clear_pointer(&dashboard->processes, g_ptr_array_unref);
    g_array_unref(dashboard->places);
    g_array_unref(dashboard->buttons);
    g_string_free(dashboard->typed, TRUE);
    g_free(dashboard->chosen);
    g_free(dashboard->search);
    g_free(dashboard->message);
    g_free(dashboard);
}

void dashboard_open(struct dashboard *dashboard, char *const *sources)
{
    page_clear(&dashboard->page);
    g_clear_pointer(&dashboard->sampler, sampler_end);
    g_clear_pointer(&dashboard->search, g_free);
    if (sources) {
        dashboard->sampler =
            sampler_start(sources, dashboard->setup, dashboard->interval_ns, terminal_wake);
    } else {
        g_clear_pointer(&dashboard->processes, g_ptr_array_unref);
        dashboard->processes = processes_list();
    }
    struct place first = {.link.view = sources ? tab_views[0] : &picker_view};
    g_array_append_val(g_array_set_size(dashboard->places, 0), first);
    dashboard->tab = 0;
    dashboard->stale = true;
}

struct place *dashboard_place(const struct dashboard *dashboard)
{
    return &g_array_index(dashboard->places, struct place, dashboard->places->len - 1);
}

void dashboard_update(struct dashboard *dashboard)
{
    struct history *history = dashboard->feed ? dashboard->feed->history : nullptr;
    struct page *page = &dashboard->page;
    struct place *place = dashboard_place(dashboard);
    if (history && !dashboard->paused)
        history->shown = history_newest(history);
    const struct entry *entry = history ? history->shown : nullptr;
    int width = MAX(dashboard->width - GUTTER, 1);
    if (!dashboard->stale && page->entry == entry && page->width == width &&
        page->height == dashboard->height)
        return;
    page_clear(page);
    *page = (struct page){.place = place,
                          .history = history,
                          .entry = entry,
                          .sample = entry ? entry->sample : nullptr,
                          .processes = dashboard->processes,
                          .preferences = dashboard->preferences,
                          .width = width,
                          .height = dashboard->height};
    page_build(page);
    if (page->title) {
        g_free(place->title);
        place->title = g_strdup(page->title);
    }
    dashboard->stale = false;
    navigate_restore(dashboard);
}

void dashboard_say(struct dashboard *dashboard, bool is_error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(dashboard->message);
    dashboard->message = g_strdup_vprintf(format, arguments);
    dashboard->message_is_error = is_error;
    va_end(arguments);
}
