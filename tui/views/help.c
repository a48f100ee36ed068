/* The keys, and what the marks mean. */
#include "tui/keys.h"
#include "tui/parts/gauges.h"
#include "tui/views/views.h"

enum {
    KEYS_WIDTH = 20,
};

static const char *const activity_help[ACTIVITIES] = {
    "computes, or is ready to",
    "waits for a future",
    "waits for a lock",
    "waits for a pooled connection",
    "waits for I/O",
    "waits or sleeps in some other way inside a task",
    "has no task",
    "is an acceptor or selector, and takes no tasks",
};

static const char *const marks[][2] = {
    {"!!  !  i", "critical, warning, information"},
    {"?", "unknown: this source does not show it"},
    {"3/8  3/8+  3/8?", "3 busy of at most 8; of 8 with no maximum; of 8 with an unknown one"},
    {"*", "a frame of the application's own"},
    {"+1.5 MB", "a thread-local that grows"},
    {"STILL", "how long a busy thread has been seen in one place"},
};

static void add_entry(struct page *page, const char *keys, const char *help)
{
    page_text(page, NO_LINK, STYLE_KEY, arena_printf(page->arena, "%-*s", KEYS_WIDTH, keys),
              STYLE_PLAIN, help);
}

static void build(struct page *page)
{
    for (const struct binding *binding = bindings; binding->help; binding++) {
        if (binding->group)
            page_heading(page, binding->group);
        g_autofree char *keys = binding_keys(binding, BINDING_KEYS);
        add_entry(page, keys, binding->help);
    }
    page_heading(page, "Mouse");
    add_entry(page, "click",
              "select a row, and open it with a second click; also tabs, titles and the footer");
    add_entry(page, "wheel", "scroll; hold Shift to select text");
    page_heading(page, "States");
    for (enum activity activity = 0; activity < ACTIVITIES; activity++) {
        struct line *line = page_line(page, NO_LINK);
        gauge_activity(line, activity);
        line_pad(line, STYLE_PLAIN, KEYS_WIDTH);
        line_add(line, STYLE_PLAIN, activity_help[activity]);
    }
    page_heading(page, "Marks");
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        add_entry(page, marks[i][0], marks[i][1]);
}

const struct view help_view = {.title = "Help", .build = build, .without_sample = true};
