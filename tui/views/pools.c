/* The first screen: what is wrong, then the pools, worst first. */
#include <math.h>

#include "report/phrases.h"
#include "tui/match.h"
#include "tui/parts/findings.h"
#include "tui/parts/gauges.h"
#include "tui/parts/table.h"
#include "tui/views/views.h"

enum {
    HEADLINES = 2,
    WIDE = 119,
    TALL = 16,
};

static double fact_of(const void *pool, enum fact fact)
{
    return subject_number(((const struct pool *)pool)->subject, fact);
}

static const char *name(const void *pool)
{
    return ((const struct pool *)pool)->name;
}

static const char *kind(const void *pool)
{
    return subject_text(((const struct pool *)pool)->subject, FACT_POOL_KIND);
}

static const char *mostly_in(const void *pool)
{
    return subject_text(((const struct pool *)pool)->subject, FACT_POOL_MOSTLY_IN);
}

static double busy(const void *pool)
{
    return fact_of(pool, FACT_POOL_BUSY);
}

static double queued(const void *pool)
{
    return fact_of(pool, FACT_POOL_QUEUED);
}

static double rate(const void *pool)
{
    return fact_of(pool, FACT_POOL_COMPLETED_PER_S);
}

static double cpu(const void *pool)
{
    return fact_of(pool, FACT_POOL_CPU_CORES);
}

static void draw_mark(struct cell *cell)
{
    enum severity severity = ((const struct pool *)cell->item)->severity;
    if (severity > SEVERITY_INFO)
        gauge_severity(cell->line, severity);
}

static void draw_name(struct cell *cell)
{
    const struct pool *pool = cell->item;
    enum style healthy = busy(pool) > 0 ? STYLE_STRONG : STYLE_PLAIN;
    line_add(cell->line, pool->severity > SEVERITY_INFO ? STYLE_SEVERITY + pool->severity : healthy,
             pool->name);
}

static void draw_workers(struct cell *cell)
{
    gauge_workers(cell->line, cell->item, cell->width);
}

static void draw_busy(struct cell *cell)
{
    double max = fact_of(cell->item, FACT_POOL_MAX);
    gauge_number(cell->line, busy(cell->item));
    line_add(cell->line, STYLE_FAINT, "/");
    gauge_number(cell->line, isfinite(max) ? max : fact_of(cell->item, FACT_POOL_WORKERS));
    if (!isfinite(max))
        line_add(cell->line, STYLE_FAINT, isnan(max) ? "?" : "+");
}

static void draw_queued(struct cell *cell)
{
    gauge_number(cell->line, queued(cell->item));
}

static void draw_trend(struct cell *cell)
{
    // Flat lines would hide the few that are not.
    if (gauge_trend(cell->line, cell->page, cell->item, TREND_QUEUED, cell->width) == 0)
        line_clear(cell->line);
}

static void draw_room(struct cell *cell)
{
    if (fact_of(cell->item, FACT_POOL_QUEUE_BOUNDED) == 0)
        line_add(cell->line, STYLE_FAINT, "none");
    else
        gauge_number(cell->line, fact_of(cell->item, FACT_POOL_QUEUE_CAPACITY));
}

static void draw_rate(struct cell *cell)
{
    gauge_number(cell->line, rate(cell->item));
}

static void draw_cpu(struct cell *cell)
{
    gauge_percent(cell->line, cpu(cell->item));
}

static void draw_mostly_in(struct cell *cell)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    phrase_pool_cell(text, cell->item, COLUMN_MOSTLY_IN);
    line_add(cell->line, busy(cell->item) > 0 ? STYLE_PLAIN : STYLE_FAINT, text->str);
}

static void identify(struct row *row)
{
    row->pool = row->item;
    row->link = link_to_pool(row->pool);
    row->key = row->link.key;
}

#define LEADING_COLUMNS                                                                            \
    {"", 2, .draw = draw_mark},                                                                    \
    {                                                                                              \
        "POOL", WIDTH_OF_TEXT, 0, name, .draw = draw_name                                          \
    }

static const struct table narrow_table = {
    .columns =
        {
            LEADING_COLUMNS,
            {"WORKERS", 10, 50, .draw = draw_workers},
            {"BUSY/MAX", -9, .number = busy, .draw = draw_busy},
            {"QUEUE", -6, .number = queued, .draw = draw_queued},
            {"TREND", 6, 70, .draw = draw_trend},
            {"DONE/S", -7, 60, .number = rate, .draw = draw_rate},
            {"MOSTLY IN", WIDTH_LEFT_OVER, 70, mostly_in, .draw = draw_mostly_in},
        },
    .identify = identify,
};

static const struct table wide_table = {
    .columns =
        {
            LEADING_COLUMNS,
            {"WORKERS", 18, .draw = draw_workers},
            {"BUSY/MAX", -9, .number = busy, .draw = draw_busy},
            {"QUEUE", -6, .number = queued, .draw = draw_queued},
            {"TREND", 12, .draw = draw_trend},
            {"DONE/S", -7, .number = rate, .draw = draw_rate},
            {"CPU", -5, .number = cpu, .draw = draw_cpu},
            {"Q LIMIT", -7, 135, .draw = draw_room},
            {"KIND", WIDTH_OF_TEXT, 160, .text = kind},
            {"MOSTLY IN", WIDTH_LEFT_OVER, 0, mostly_in, .draw = draw_mostly_in},
        },
    .identify = identify,
};

static void add_findings(struct page *page)
{
    const struct verdict *verdict = page->sample->verdict;
    unsigned warnings = 0;
    if (verdict->error)
        page_text(page, NO_LINK, STYLE_SEVERITY + SEVERITY_WARNING, "?  ", STYLE_PLAIN,
                  verdict->error);
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes) {
        // What is over gets the room only while nothing goes on.
        if (episode->finding->severity < SEVERITY_WARNING ||
            (episode->ended && page->entry->severity > SEVERITY_INFO))
            continue;
        if (warnings++ > HEADLINES)
            continue;
        findings_add(page, episode,
                     warnings == 1 && !episode->ended && page->height >= TALL ? DETAIL_BRIEF
                                                                              : DETAIL_HEADLINE);
    }
    page_section(page, 0);
    if (warnings > HEADLINES + 1)
        line_printf(page_line(page, (struct link){.view = &findings_view}), STYLE_FAINT,
                    "   and %u more under Findings", warnings - HEADLINES - 1);
}

static void build(struct page *page)
{
    GPtrArray *pools = arena_list(page->arena);
    FOR_EACH (struct pool, pool, page->sample->pools)
        if (match_pool(page->filter, pool))
            g_ptr_array_add(pools, pool);
    add_findings(page);
    page_gap(page);
    page->home = page_length(page) + 1;
    page->legend = true;
    table_add(page, page->width >= WIDE ? &wide_table : &narrow_table, pools);
    if (pools->len == 0)
        page_note(page, page->filter ? "No pool matches the filter." : "No pools; see Threads.");
}

const struct view pools_view = {.title = "Pools", .build = build};
