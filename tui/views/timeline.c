/* Each pool's and each thread's state over time, ending at the sample on screen. */
#include "report/phrases.h"
#include "tui/match.h"
#include "tui/parts/gauges.h"
#include "tui/parts/threads.h"
#include "tui/views/views.h"

enum {
    LABEL_SPACING = 15,
    NAME_SHARE = 3,
    WIDEST_NAME = 36,
};

struct span {
    int name_width;
    int columns;
    int stride; /* samples in a column */
};

/* The samples of a column run back from its last, which is the shown one in the last column. */
static const struct entry *entry_at(const struct page *page, const struct span *span, int column,
                                    int back)
{
    int last = (int)history_position(page->history, page->entry->moment.sample);
    int position = last - (span->columns - 1 - column) * span->stride - back;
    return position >= 0 ? page->history->entries->pdata[position] : nullptr;
}

static void draw_name(struct line *line, const struct span *span, enum style style,
                      const char *indent, const char *name)
{
    line_printf(line, style, "%s%s", indent, name);
    line_cut_name(line, span->name_width - 1);
    line_pad(line, STYLE_PLAIN, span->name_width);
}

static void draw_axis(struct line *line, const struct page *page, const struct row *row)
{
    const struct span *span = row->context;
    g_autoptr(GString) label = g_string_new(nullptr);
    phrase_count(label, (unsigned)span->stride, "sample");
    draw_name(line, span, STYLE_PLAIN, "", g_string_append(label, " a column")->str);
    for (int column = 0; column < span->columns; column += LABEL_SPACING) {
        const struct entry *entry = entry_at(page, span, column, 0);
        if (!entry)
            continue;
        phrase_moment(g_string_assign(label, "│"), page->sample->diagnosis, entry->moment);
        line_pad(line, STYLE_PLAIN, span->name_width + column);
        if (line->width + (int)label->len <= page->width)
            line_add(line, STYLE_PLAIN, label->str);
    }
    line_pad(line, STYLE_PLAIN, page->width);
    line_restyle(line, nullptr, STYLE_HEADING);
}

static void draw_verdicts(struct line *line, const struct page *page, const struct row *row)
{
    static const char *const marks[] = {"-", "-", "!", "#"};
    const struct span *span = row->context;
    draw_name(line, span, STYLE_STRONG, "", "! warning, # critical");
    for (int column = 0; column < span->columns; column++) {
        enum severity worst = SEVERITY_NONE;
        const struct entry *entry = nullptr;
        for (int back = 0; back < span->stride && (entry = entry_at(page, span, column, back));
             back++)
            worst = MAX(worst, entry->severity);
        line_add(line, STYLE_SEVERITY + (worst > SEVERITY_INFO ? worst : SEVERITY_NONE),
                 marks[worst]);
    }
}

static enum activity activity_in(const struct entry *entry, const struct row *row)
{
    if (row->member)
        return trace_thread(&entry->trace, row->member->thread->id);
    const struct pool_trace *pool = trace_pool(&entry->trace, row->pool->subject->key);
    return pool ? pool->activity : ACTIVITIES;
}

/* A column shows the state that most of its samples had. */
static void draw_states(struct line *line, const struct page *page, const struct row *row)
{
    const struct span *span = row->context;
    if (row->member)
        draw_name(line, span, STYLE_PLAIN, row->member->pool ? "  " : "",
                  thread_label(row->member->thread));
    else
        draw_name(line, span, STYLE_STRONG, "", row->pool->name);
    for (int column = 0; column < span->columns; column++) {
        unsigned counts[ACTIVITIES + 1] = {};
        enum activity most = ACTIVITIES;
        const struct entry *entry = nullptr;
        for (int back = 0; back < span->stride && (entry = entry_at(page, span, column, back));
             back++) {
            enum activity activity = activity_in(entry, row);
            if (++counts[activity] > counts[most])
                most = activity;
        }
        if (most == ACTIVITIES)
            line_add(line, STYLE_PLAIN, " ");
        else
            gauge_letters(line, most, 1);
    }
}

static void add_threads(struct page *page, const struct span *span, const GPtrArray *members)
{
    FOR_EACH (const struct member, member, members) {
        struct row row = {.draw = draw_states, .item = member, .context = span};
        threads_identify(&row);
        page_add(page, row);
    }
}

static void build(struct page *page)
{
    struct span *span = arena_alloc(page->arena, sizeof *span);
    int samples = (int)history_position(page->history, page->entry->moment.sample) + 1;
    span->name_width = CLAMP(page->width / NAME_SHARE, 2, WIDEST_NAME);
    span->stride = 1 << page->preferences.zoom;
    span->columns = MIN(page->width - span->name_width, (samples - 1) / span->stride + 1);
    page->legend = true;
    page_add(page, (struct row){.kind = ROW_TITLES, .draw = draw_axis, .context = span});
    page_add(page, (struct row){
                       .draw = draw_verdicts, .context = span, .link = {.view = &findings_view}});

    unsigned left_out = 0;
    g_autoptr(GHashTable) by_pool = address_table_new((GDestroyNotify)g_ptr_array_unref);
    GPtrArray *listed = threads_listed(page, sample_members(page->sample), &left_out);
    FOR_EACH (struct member, member, listed)
        g_ptr_array_add(list_at(by_pool, member->pool), member);
    FOR_EACH (const struct pool, pool, page->sample->pools) {
        GPtrArray *members = list_at(by_pool, pool);
        if (members->len == 0 && !match_text(page->filter, pool->name))
            continue;
        page_add(page, (struct row){.key = pool->subject->key,
                                    .link = link_to_pool(pool),
                                    .draw = draw_states,
                                    .context = span,
                                    .pool = pool});
        add_threads(page, span, members);
    }
    add_threads(page, span, list_at(by_pool, nullptr));
    threads_note_left_out(page, left_out);
}

const struct view timeline_view = {.title = "Timeline", .build = build};
