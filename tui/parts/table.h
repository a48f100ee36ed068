/* Tables whose columns fit the screen and sort. */
#pragma once

#include "tui/page.h"

enum {
    TABLE_COLUMNS = 12,
    WIDTH_OF_TEXT = 1000, /* as wide as its longest text, up to a share of the screen */
    WIDTH_LEFT_OVER = 0,  /* for the last column */
};

struct cell {
    struct line *line;
    const struct page *page;
    const void *item;
    int width;
};

/** A column sorts by its number, largest first, or else by its text. By default it draws that. */
struct column {
    const char *title;
    int width;      /* negative to align right */
    int from_width; /* of the screen; a narrower one does without it */
    const char *(*text)(const void *item);
    double (*number)(const void *item);
    void (*draw)(struct cell *cell);
};

struct table {
    struct column columns[TABLE_COLUMNS];
    /** Sets the row's key, link and what a search looks at. */
    void (*identify)(struct row *row);
};

struct layout {
    const struct table *table;
    int widths[TABLE_COLUMNS]; /* 0 for a column that is left out */
};

/** Adds the titles and a row for each of @items. The page's first table is sorted, in place. */
void table_add(struct page *page, const struct table *table, GPtrArray *items);

/** The next column after @sort that can be sorted by, as place.sort counts; 0 after the last. */
unsigned table_next_sort(const struct layout *layout, unsigned sort);
/** The one at column @x of the screen; or 0. */
unsigned table_sort_at(const struct layout *layout, int x);
