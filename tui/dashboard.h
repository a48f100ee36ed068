/* The dashboard's state. All of it belongs to the thread that draws. */
#pragma once

#include "tui/feed/sampler.h"
#include "tui/page.h"

enum {
    ESCAPE = 27,
    TABS = 7,
    GUTTER = 1, /* columns, for the mark of the selected row */
};

enum prompt_kind {
    PROMPT_NONE,
    PROMPT_SEARCH,
    PROMPT_FILTER,
    PROMPT_SAVE,
};

/** A stretch of a line of the frame that acts as a key when clicked. */
struct button {
    int y;
    int from_x;
    int to_x;
    int key;
};

struct dashboard {
    const struct session_setup *setup;
    int64_t interval_ns;
    struct sampler *sampler; /* nullptr while a process is being picked */
    struct feed *feed;       /* the sampler's, while it is locked; otherwise nullptr */
    struct saver *saver;     /* or nullptr */
    GPtrArray *processes;    /* nullptr if there is no picker */
    char *chosen;            /* a pid to open next; or nullptr */

    GArray *places;          /* struct place: a tab's view, then those opened from it */
    struct place tabs[TABS]; /* those that are not in use */
    unsigned tab;
    struct preferences preferences;
    bool paused;
    struct page page;
    bool stale; /* the page has to be built again */

    int width;
    int height;
    int body_top;
    int body_height;
    GArray *buttons;

    enum prompt_kind prompt;
    GString *typed;
    int search_origin; /* the row at which the search began */
    char *search;      /* or nullptr */
    char *message;     /* shown until the next key; or nullptr */
    bool message_is_error;
    bool quitting;
};

extern const struct view *const tab_views[TABS];

struct dashboard *dashboard_new(const struct session_setup *setup, int64_t interval_ns);
void dashboard_free(struct dashboard *dashboard);

/** Starts afresh on @sources, or for nullptr on the picker. The sampler must not be locked. */
void dashboard_open(struct dashboard *dashboard, char *const *sources);

struct place *dashboard_place(const struct dashboard *dashboard);

/** Brings the page up to date with the feed and the place. The selection stays on its item. */
void dashboard_update(struct dashboard *dashboard);

void dashboard_say(struct dashboard *dashboard, bool is_error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
