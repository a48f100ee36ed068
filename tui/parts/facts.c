#include "tui/parts/facts.h"

#include "base/tally.h"
#include "base/text.h"

enum {
    LABEL_WIDTH = 17,
    PAIR_WIDTH = 39,
};

void facts_add_text(struct page *page, struct link link, const char *label, const char *text)
{
    if (text)
        page_text(page, link, STYLE_FAINT, arena_printf(page->arena, "%-*s", LABEL_WIDTH, label),
                  link.view ? STYLE_KEY : STYLE_PLAIN, text);
}

static void note_unknown(struct page *page, const struct subject *subject,
                         const struct labelled_fact *facts, const char *reason)
{
    GPtrArray *labels = arena_list(page->arena);
    for (; facts->label; facts++) {
        struct value value = subject_value(subject, facts->fact);
        if (!value.known && value.text == reason)
            g_ptr_array_add(labels, (gpointer)facts->label);
    }
    g_autoptr(GString) list = g_string_new(nullptr);
    text_append_list(list, labels, 3);
    page_note(page, "Unknown: %s%s%s", list->str, reason ? "; " : "", reason ?: "");
}

void facts_add(struct page *page, const struct subject *subject, const struct labelled_fact *facts)
{
    g_autoptr(Tally) reasons = tally_new();
    g_autoptr(GString) text = g_string_new(nullptr);
    struct line *line = nullptr;
    for (const struct labelled_fact *fact = facts; fact->label; fact++) {
        struct value value = subject_value(subject, fact->fact);
        if (!value.known) {
            tally_add(reasons, value.text, 1);
            continue;
        }
        subject_append(g_string_truncate(text, 0), subject, fact->fact);
        int start = line ? (line->width / PAIR_WIDTH + 1) * PAIR_WIDTH : 0;
        if (!line ||
            start + MAX(LABEL_WIDTH + (int)text_width(text->str), PAIR_WIDTH) > page->width) {
            line = page_line(page, NO_LINK);
            start = 0;
        }
        line_pad(line, STYLE_PLAIN, start);
        line_printf(line, STYLE_FAINT, "%-*s", LABEL_WIDTH, fact->label);
        line_add(line, STYLE_PLAIN, text->str);
    }
    FOR_EACH_VALUE (const struct tally_entry, reason, reasons->entries)
        note_unknown(page, subject, facts, reason->item);
}
