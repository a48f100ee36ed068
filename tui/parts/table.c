#include "tui/parts/table.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum {
    TEXT_SHARE = 4, /* a text column gets up to one part in this many of the screen */
    NARROWEST_TEXT = 12,
};

static int text_column_width(const struct page *page, const struct column *column,
                             const GPtrArray *items)
{
    size_t most = (size_t)MAX(page->width / TEXT_SHARE, NARROWEST_TEXT);
    size_t width = strlen(column->title) + 1;
    for (unsigned i = 0; i < items->len && width < most; i++)
        width = MAX(width, text_width(column->text(items->pdata[i]) ?: ""));
    return (int)MIN(width, most);
}

static struct layout *lay_out(struct page *page, const struct table *table, const GPtrArray *items)
{
    struct layout *layout = arena_alloc(page->arena, sizeof *layout);
    layout->table = table;
    int used = 0;
    for (unsigned i = 0; i < TABLE_COLUMNS && table->columns[i].title; i++) {
        const struct column *column = &table->columns[i];
        if (page->width < column->from_width)
            continue;
        if (column->width == WIDTH_OF_TEXT)
            layout->widths[i] = text_column_width(page, column, items);
        else
            layout->widths[i] = ABS(column->width) ?: MAX(page->width - used, 1);
        used += layout->widths[i] + 1;
    }
    return layout;
}

static void draw_cell(struct line *line, const struct page *page, const struct row *row,
                      unsigned at)
{
    const struct layout *layout = row->context;
    const struct column *column = &layout->table->columns[at];
    g_autoptr(Line) part = line_new();
    if (row->kind == ROW_TITLES) {
        line_add(part, STYLE_PLAIN, column->title);
        if (layout == page->layout && page->place->sort == at + 1) {
            bool descends = (column->number != nullptr) != page->place->reversed;
            line_cut(part, layout->widths[at] - 1);
            line_add(part, STYLE_PLAIN, descends ? "▾" : "▴");
        }
    } else if (column->draw) {
        column->draw(&(struct cell){part, page, row->item, layout->widths[at]});
    } else {
        line_add(part, STYLE_PLAIN, column->text(row->item) ?: "");
    }
    if (column->width == WIDTH_OF_TEXT)
        line_cut_name(part, layout->widths[at]);
    int width = column->width < 0 ? -layout->widths[at] : layout->widths[at];
    line_add_cell(line, part, column->width == WIDTH_LEFT_OVER ? part->width : width);
}

static void draw_row(struct line *line, const struct page *page, const struct row *row)
{
    const struct layout *layout = row->context;
    for (unsigned i = 0; i < TABLE_COLUMNS; i++) {
        if (!layout->widths[i])
            continue;
        line_add(line, STYLE_PLAIN, line->width ? " " : "");
        draw_cell(line, page, row, i);
    }
    if (row->kind == ROW_TITLES) {
        line_pad(line, STYLE_PLAIN, page->width);
        line_restyle(line, nullptr, STYLE_HEADING);
    }
}

static int compare_items(const void *left, const void *right, void *context)
{
    const struct page *page = context;
    const struct column *column = &page->layout->table->columns[page->place->sort - 1];
    const void *a = *(const void *const *)left;
    const void *b = *(const void *const *)right;
    int sign = page->place->reversed ? -1 : 1;
    if (!column->number)
        return sign * strverscmp(column->text(a) ?: "", column->text(b) ?: "");
    double first = column->number(a);
    double second = column->number(b);
    if (isnan(first) || isnan(second))
        return !!isnan(first) - !!isnan(second);
    return sign * ((first < second) - (first > second));
}

static bool can_sort(const struct layout *layout, unsigned sort)
{
    const struct column *column = &layout->table->columns[sort - 1];
    return layout->widths[sort - 1] && (column->number || column->text);
}

void table_add(struct page *page, const struct table *table, GPtrArray *items)
{
    struct layout *layout = lay_out(page, table, items);
    bool backwards = false;
    if (!page->layout) {
        page->layout = layout;
        if (page->place->sort && can_sort(layout, page->place->sort))
            g_ptr_array_sort_with_data(items, compare_items, page);
        else
            backwards = page->place->reversed;
    }
    page_section(page, (uintptr_t)table->identify);
    page_add(page, (struct row){.kind = ROW_TITLES, .draw = draw_row, .context = layout});
    for (unsigned i = 0; i < items->len; i++) {
        struct row row = {.draw = draw_row, .context = layout};
        row.item = items->pdata[backwards ? items->len - 1 - i : i];
        table->identify(&row);
        page_add(page, row);
    }
}

unsigned table_next_sort(const struct layout *layout, unsigned sort)
{
    while (++sort <= TABLE_COLUMNS)
        if (can_sort(layout, sort))
            return sort;
    return 0;
}

unsigned table_sort_at(const struct layout *layout, int x)
{
    for (unsigned i = 0; i < TABLE_COLUMNS; i++) {
        x -= layout->widths[i] ? layout->widths[i] + 1 : 0;
        if (x < 0)
            return can_sort(layout, i + 1) ? i + 1 : 0;
    }
    return 0;
}
