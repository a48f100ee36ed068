/* What a view builds from a sample: rows that draw themselves only when they are on screen. */
#pragma once

#include "tui/feed/history.h"
#include "tui/screen/line.h"

struct page;

struct view {
    const char *title;
    void (*build)(struct page *page);
    bool without_sample; /* it needs none */
};

/** Names something in a way that holds from sample to sample. */
struct link {
    const struct view *view; /* nullptr for no link */
    uint64_t key;
    uint64_t within;
};

/** A view, and where the user is in it. */
struct place {
    struct link link;
    char *title;  /* of what it showed last; or nullptr */
    char *filter; /* or nullptr */
    uint64_t selected_key;
    int selected;
    int scroll;
    int skip;      /* columns scrolled sideways */
    unsigned sort; /* the column to sort by, from 1; 0 for the view's own order */
    bool reversed;
    bool pointed; /* by the mouse, under which the row has to stay */
    bool moved;   /* the user has chosen a row */
};

enum row_kind {
    ROW_ITEM,
    ROW_BLANK,
    ROW_HEADING,
    ROW_TITLES, /* of a table's columns */
};

struct row {
    enum row_kind kind;
    uint64_t key;
    struct link link;
    int jump; /* the row that following this one leads to, from 1; or 0 */
    void (*draw)(struct line *line, const struct page *page, const struct row *row);
    const void *item;
    const void *context;
    unsigned number;
    /* A search looks at these, if given, and not at the row's text. */
    const struct member *member;
    const struct pool *pool;
};

struct preferences {
    bool library_frames;
    unsigned zoom; /* the timeline has 1 << zoom samples in a column */
};

struct page {
    /* What the view builds from. */
    const struct place *place;
    const struct history *history;
    const struct entry *entry;
    struct sample *sample;
    const GPtrArray *processes; /* for the picker */
    struct preferences preferences;
    int width;
    int height; /* of the window */

    struct arena *arena;
    struct matcher *filter; /* nullptr without one */
    GArray *rows;
    uint64_t section;
    unsigned ordinal; /* of the next row in the section */

    /* What the view may set. */
    const char *title;
    int home;                    /* the row to select at first */
    const struct layout *layout; /* of the table that sorts */
    bool legend;                 /* it shows activities by letter */
};

/** Builds the rows of the place's view. The first group of members must have been set. */
void page_build(struct page *page);
void page_clear(struct page *page);

/** Lets rows refer to the sample of another @entry, which the history may meanwhile let go. */
void page_keep(struct page *page, const struct entry *entry);

struct row *page_row(const struct page *page, int index);
int page_length(const struct page *page);
void page_draw_row(const struct page *page, int index, struct line *line);

/** Adds @row, and returns it until the next is added. Without a key it is known by its position. */
struct row *page_add(struct page *page, struct row row);
/** Adds a row, and returns its line to write on. */
struct line *page_line(struct page *page, struct link link);
/** Adds a blank row, unless the page is empty or ends with one. */
void page_gap(struct page *page);
/** Starts a section, whose rows keep their keys when other sections change. */
void page_section(struct page *page, uint64_t key);
/** Starts a section under a heading. */
void page_heading(struct page *page, const char *heading);
/** Writes @text on @line, the last one added, and wraps it to further rows with @indent. */
void page_flow(struct page *page, struct line *line, int indent, enum style style,
               const char *text);
/** Adds @text after @lead, wrapped to the page and indented as far as the lead is wide. */
void page_text(struct page *page, struct link link, enum style lead_style, const char *lead,
               enum style style, const char *text);
/** Adds a remark, such as why there is nothing to show. */
void page_note(struct page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

#define NO_LINK ((struct link){})
