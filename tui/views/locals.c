/* Thread-locals by type and size. */
#include <math.h>

#include "tui/match.h"
#include "tui/parts/gauges.h"
#include "tui/parts/table.h"
#include "tui/views/views.h"

/* A subject, with the severity of the finding that is about it. */
struct local {
    const struct subject *subject;
    enum severity severity;
};

static const struct subject *subject_of(const void *item)
{
    return ((const struct local *)item)->subject;
}

static const char *type(const void *item)
{
    return type_short_name(subject_text(subject_of(item), FACT_LOCAL_TYPE) ?: "?");
}

static const char *pool_name(const void *item)
{
    return subject_of(item)->pool->name;
}

static const char *key(const void *item)
{
    const struct subject *subject = subject_of(item);
    if (subject_number(subject, FACT_LOCAL_KEY_COLLECTED) > 0)
        return "(collected)";
    return subject_text(subject, FACT_LOCAL_FIELD) ? subject->name : "?";
}

static double bytes(const void *item)
{
    return subject_number(subject_of(item), FACT_LOCAL_BYTES);
}

static double holders(const void *item)
{
    return subject_number(subject_of(item), FACT_LOCAL_HOLDERS);
}

static double idle_holders(const void *item)
{
    return subject_number(subject_of(item), FACT_LOCAL_IDLE_HOLDERS);
}

static void draw_mark(struct cell *cell)
{
    gauge_severity(cell->line, ((const struct local *)cell->item)->severity);
}

static void draw_bytes(struct cell *cell)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    subject_append(text, subject_of(cell->item), FACT_LOCAL_BYTES);
    bool growing = subject_number(subject_of(cell->item), FACT_LOCAL_GROWING) > 0;
    line_printf(cell->line, growing ? STYLE_STRONG : STYLE_PLAIN, "%s%s", growing ? "+" : "",
                text->str);
}

static void draw_holders(struct cell *cell)
{
    gauge_number(cell->line, holders(cell->item));
}

static void draw_idle_holders(struct cell *cell)
{
    gauge_number(cell->line, idle_holders(cell->item));
}

static void identify(struct row *row)
{
    row->key = subject_of(row->item)->key;
    row->link = (struct link){&local_view, row->key, 0};
}

static const struct table table = {
    .columns =
        {
            {"", 2, .draw = draw_mark},
            {"TYPE", WIDTH_OF_TEXT, .text = type},
            {"SIZE", -9, .number = bytes, .draw = draw_bytes},
            {"THREADS", -8, 50, .number = holders, .draw = draw_holders},
            {"IDLE", -5, 99, .number = idle_holders, .draw = draw_idle_holders},
            {"POOL", WIDTH_OF_TEXT, .text = pool_name},
            {"KEY", WIDTH_LEFT_OVER, .text = key},
        },
    .identify = identify,
};

static int worst_first(const void *left, const void *right)
{
    const struct local *a = *(const void *const *)left;
    const struct local *b = *(const void *const *)right;
    double first = fmax(bytes(a), 0);
    double second = fmax(bytes(b), 0);
    return (int)b->severity - (int)a->severity ?: (first < second) - (first > second);
}

static void build(struct page *page)
{
    const struct diagnosis *diagnosis = page->sample->diagnosis;
    g_autoptr(GHashTable) severities = address_table_new(nullptr);
    FOR_EACH_VALUE (const struct episode, episode, page->sample->verdict->episodes)
        g_hash_table_insert(severities, (gpointer)episode->finding->subject,
                            as_key(episode->finding->severity));
    GPtrArray *locals = arena_list(page->arena);
    FOR_EACH (const struct subject, subject, diagnosis->subjects[SCOPE_LOCAL]) {
        if (!match_text(page->filter, subject_text(subject, FACT_LOCAL_TYPE)) &&
            !match_text(page->filter, subject_text(subject, FACT_LOCAL_FIELD)) &&
            !match_text(page->filter, subject->name) &&
            !match_text(page->filter, subject->pool->name))
            continue;
        struct local *local = arena_alloc(page->arena, sizeof *local);
        *local = (struct local){subject,
                                (enum severity)from_key(g_hash_table_lookup(severities, subject))};
        g_ptr_array_add(locals, local);
    }
    g_ptr_array_sort(locals, worst_first);
    if (locals->len > 0)
        table_add(page, &table, locals);
    else if (diagnosis->snapshot->locals_unread)
        page_note(page, "Thread-locals are unknown: %s.", diagnosis->snapshot->locals_unread);
    else
        page_note(page, page->filter ? "No thread-local matches the filter."
                                     : "No pool's thread has a thread-local.");
}

const struct view locals_view = {.title = "Locals", .build = build};
