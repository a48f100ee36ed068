#include "tui/screen/line.h"

#include <string.h>

#include "base/text.h"

struct line *line_new(void)
{
    struct line *line = g_new0(struct line, 1);
    line->text = g_string_new(nullptr);
    line->styles = g_string_new(nullptr);
    return line;
}

void line_free(struct line *line)
{
    if (!line)
        return;
    g_string_free(line->text, TRUE);
    g_string_free(line->styles, TRUE);
    g_free(line);
}

static void truncate_at(struct line *line, size_t bytes, int width)
{
    g_string_truncate(line->text, bytes);
    g_string_truncate(line->styles, bytes);
    line->width = width;
}

void line_clear(struct line *line)
{
    truncate_at(line, 0, 0);
}

void line_add(struct line *line, enum style style, const char *text)
{
    // Paths, errors and the user's rules have not been through the model's sanitising.
    g_autofree char *safe = text_sanitise(text, strlen(text));
    size_t start = line->text->len;
    g_string_append(line->text, safe);
    g_string_set_size(line->styles, line->text->len);
    memset(line->styles->str + start, (int)style, line->text->len - start);
    line->width += (int)text_width(safe);
}

void line_printf(struct line *line, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    line_add(line, style, text);
}

void line_pad(struct line *line, enum style style, int column)
{
    for (; line->width < column; line->width++) {
        g_string_append_c(line->text, ' ');
        g_string_append_c(line->styles, (char)style);
    }
}

void line_cut(struct line *line, int width)
{
    if (line->width <= MAX(width, 0))
        return;
    const char *end = line->text->str;
    int used = 0;
    for (; used + (int)text_character_width(g_utf8_get_char(end)) < width;
         end = g_utf8_next_char(end))
        used += (int)text_character_width(g_utf8_get_char(end));
    size_t bytes = (size_t)(end - line->text->str);
    enum style style = (enum style)line->styles->str[bytes];
    truncate_at(line, bytes, used);
    if (width > 0)
        line_add(line, style, "…");
}

void line_cut_name(struct line *line, int width)
{
    if (line->width <= width)
        return;
    const char *end = line->text->str + line->text->len;
    const char *tail = end;
    int tail_width = 0;
    while (tail_width < (width - 1) / 3) {
        tail = g_utf8_prev_char(tail);
        tail_width += (int)text_character_width(g_utf8_get_char(tail));
    }
    g_autofree char *text = g_strdup(tail);
    enum style style = (enum style)line->styles->str[line->text->len - 1];
    line_cut(line, width - tail_width);
    line_add(line, style, text);
}

void line_add_cell(struct line *line, struct line *part, int width)
{
    int end = line->width + ABS(width);
    line_cut(part, ABS(width));
    if (width < 0)
        line_pad(line, STYLE_PLAIN, end - part->width);
    g_string_append_len(line->text, part->text->str, (gssize)part->text->len);
    g_string_append_len(line->styles, part->styles->str, (gssize)part->styles->len);
    line->width += part->width;
    line_pad(line, STYLE_PLAIN, end);
}

void line_restyle(struct line *line, const char *query, enum style style)
{
    if (!query) {
        memset(line->styles->str, (int)style, line->styles->len);
        return;
    }
    size_t length = strlen(query);
    for (const char *at = line->text->str; length && (at = strcasestr(at, query)); at += length)
        memset(line->styles->str + (at - line->text->str), (int)style, length);
}
