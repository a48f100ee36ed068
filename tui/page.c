#include "tui/page.h"

#include <string.h>

#include "base/text.h"
#include "tui/match.h"

enum {
    NARROWEST_TEXT = 8,
};

void page_build(struct page *page)
{
    const struct view *view = page->place->link.view;
    page->arena = arena_new();
    page->rows = arena_array(page->arena, sizeof(struct row));
    page->filter = page->place->filter ? matcher_new(page->arena, page->place->filter) : nullptr;
    if (page->sample || view->without_sample)
        view->build(page);
}

void page_clear(struct page *page)
{
    arena_free(page->arena);
    *page = (struct page){};
}

void page_keep(struct page *page, const struct entry *entry)
{
    arena_keep(page->arena, diagnosis_ref(entry->sample->verdict->diagnosis),
               (GDestroyNotify)diagnosis_unref);
}

struct row *page_row(const struct page *page, int index)
{
    return index >= 0 && index < page_length(page) ? &g_array_index(page->rows, struct row, index)
                                                   : nullptr;
}

int page_length(const struct page *page)
{
    return page->rows ? (int)page->rows->len : 0;
}

void page_draw_row(const struct page *page, int index, struct line *line)
{
    const struct row *row = page_row(page, index);
    line_clear(line);
    if (row && row->draw)
        row->draw(line, page, row);
}

struct row *page_add(struct page *page, struct row row)
{
    row.key = hash_mix(page->section, row.key ?: ~(uint64_t)page->ordinal++);
    g_array_append_val(page->rows, row);
    return page_row(page, page_length(page) - 1);
}

static void draw_written(struct line *line, const struct page *, const struct row *row)
{
    struct line *written = (struct line *)row->item;
    line_add_cell(line, written, written->width);
}

struct line *page_line(struct page *page, struct link link)
{
    struct line *line = arena_keep(page->arena, line_new(), (GDestroyNotify)line_free);
    page_add(page, (struct row){.link = link, .draw = draw_written, .item = line});
    return line;
}

void page_gap(struct page *page)
{
    const struct row *last = page_row(page, page_length(page) - 1);
    if (last && last->kind != ROW_BLANK)
        page_add(page, (struct row){.kind = ROW_BLANK, .key = 1});
}

void page_section(struct page *page, uint64_t key)
{
    page->section = hash_mix(1, key);
    page->ordinal = 0;
}

void page_heading(struct page *page, const char *heading)
{
    page_gap(page);
    page_section(page, g_str_hash(heading));
    line_add(page_line(page, NO_LINK), STYLE_HEADING, heading);
    page_row(page, page_length(page) - 1)->kind = ROW_HEADING;
}

/* Where to end a line of @width columns: at its last space, if it has one. */
static const char *line_end(const char *text, int width)
{
    const char *space = nullptr;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (*at == ' ' && at > text)
            space = at;
        width -= (int)text_character_width(g_utf8_get_char(at));
        if (width < 0)
            return space ?: at;
    }
    return text + strlen(text);
}

void page_flow(struct page *page, struct line *line, int indent, enum style style, const char *text)
{
    struct link link = page_row(page, page_length(page) - 1)->link;
    g_autofree char *safe = text_sanitise(text, strlen(text));
    for (const char *at = safe;;) {
        const char *end = line_end(at, MAX(page->width - line->width, NARROWEST_TEXT));
        line_printf(line, style, "%.*s", (int)(end - at), at);
        at = end + strspn(end, " ");
        if (!*at)
            return;
        line = page_line(page, link);
        line_pad(line, STYLE_PLAIN, indent);
    }
}

void page_text(struct page *page, struct link link, enum style lead_style, const char *lead,
               enum style style, const char *text)
{
    struct line *line = page_line(page, link);
    line_add(line, lead_style, lead);
    page_flow(page, line, line->width, style, text);
}

void page_note(struct page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    page_text(page, NO_LINK, STYLE_PLAIN, "", STYLE_FAINT, text);
}
