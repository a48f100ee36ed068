/* One pool: its workers, configuration, rates, queued tasks, stacks and threads. */
#include <math.h>

#include "base/tally.h"
#include "tui/parts/facts.h"
#include "tui/parts/findings.h"
#include "tui/parts/gauges.h"
#include "tui/parts/stacks.h"
#include "tui/parts/threads.h"
#include "tui/views/views.h"

enum {
    GAUGE_WIDTH = 24,
};

static const struct labelled_fact configuration[] = {
    {"kind", FACT_POOL_KIND},
    {"core", FACT_POOL_CORE},
    {"max", FACT_POOL_MAX},
    {"keep-alive", FACT_POOL_KEEP_ALIVE_S},
    {"queue", FACT_POOL_QUEUE_TYPE},
    {"queue bounded", FACT_POOL_QUEUE_BOUNDED},
    {"when full", FACT_POOL_POLICY},
    {"shut down", FACT_POOL_SHUT_DOWN},
    {},
};

static const struct labelled_fact rates[] = {
    {"arrivals/s", FACT_POOL_ARRIVAL_PER_S},
    {"completed/s", FACT_POOL_COMPLETED_PER_S},
    {"rejected/s", FACT_POOL_REJECTED_PER_S},
    {"cores used", FACT_POOL_CPU_CORES},
    {"task time", FACT_POOL_TASK_S},
    {"computing", FACT_POOL_COMPUTE_S},
    {"waiting", FACT_POOL_WAIT_S},
    {"without a CPU", FACT_POOL_RUNNABLE_S},
    {"queue wait", FACT_POOL_QUEUE_WAIT_MEDIAN_S},
    {"queue wait p99", FACT_POOL_QUEUE_WAIT_P99_S},
    {"wait method", FACT_POOL_QUEUE_WAIT_METHOD},
    {"completed", FACT_POOL_COMPLETED},
    {},
};

static void add_findings(struct page *page, const struct pool *pool, bool serious)
{
    FOR_EACH_VALUE (const struct episode, episode, page->sample->verdict->episodes)
        if ((episode->finding->severity > SEVERITY_INFO) == serious &&
            g_ptr_array_find(episode->finding->pools, pool, nullptr))
            findings_add(page, episode, DETAIL_HEADLINE);
}

static void add_workers(struct page *page, const struct pool *pool)
{
    page_section(page, 0);
    struct line *line = page_line(page, NO_LINK);
    line_add(line, STYLE_FAINT, "workers ");
    gauge_workers(line, pool, GAUGE_WIDTH);
    for (enum activity activity = 0; activity < ACTIVITIES; activity++) {
        if (!pool->activities[activity])
            continue;
        line_printf(line, STYLE_ACTIVITY + activity, "  %u", pool->activities[activity]);
        line_printf(line, STYLE_PLAIN, " %s", activity_names[activity]);
    }
}

static void add_trend(struct page *page, const struct pool *pool, const char *label,
                      enum trend trend, enum fact fact)
{
    if (!subject_value(pool->subject, fact).known)
        return;
    struct line *line = page_line(page, NO_LINK);
    line_printf(line, STYLE_FAINT, "%-9s", label);
    double highest = gauge_trend(line, page, pool, trend, GAUGE_WIDTH - 2);
    line_add(line, STYLE_PLAIN, "   ");
    gauge_number(line, subject_number(pool->subject, fact));
    double capacity = subject_number(pool->subject, FACT_POOL_QUEUE_CAPACITY);
    if (trend == TREND_QUEUED && isfinite(capacity))
        line_printf(line, STYLE_PLAIN, capacity > 0 ? " of %.0f" : ", a hand-off", capacity);
    line_add(line, STYLE_FAINT, "  peak ");
    gauge_number(line, highest);
}

static void add_queued_tasks(struct page *page, const struct executor *executor)
{
    if (!executor || (executor->queued <= 0 && executor->deferred <= 0))
        return;
    page_heading(page, "Queued tasks");
    int64_t named = 0;
    FOR_EACH_VALUE (const struct tally_entry, type, executor->queued_types) {
        const char *full = type->item;
        const char *name = type_short_name(full);
        struct line *line = page_line(page, NO_LINK);
        line_printf(line, STYLE_STRONG, "%7u %s", type->count, name);
        line_printf(line, STYLE_FAINT, "  %.*s", (int)MAX(name - full - 1, 0), full);
        named += type->count;
    }
    if (executor->queued > named)
        page_note(page, "%7" G_GINT64_FORMAT " more, whose types were not read",
                  executor->queued - named);
    if (executor->deferred > 0)
        page_note(page, "%7" G_GINT64_FORMAT " scheduled and not yet due", executor->deferred);
}

static void build(struct page *page)
{
    const struct pool *pool = sample_pool(page->sample, page->place->link.key);
    if (!pool) {
        page_note(page, "This pool is not in this sample.");
        return;
    }
    page->title = pool->name;
    add_findings(page, pool, true);
    add_workers(page, pool);
    add_trend(page, pool, "busy", TREND_BUSY, FACT_POOL_BUSY);
    add_trend(page, pool, "queued", TREND_QUEUED, FACT_POOL_QUEUED);
    add_trend(page, pool, "done/s", TREND_RATE, FACT_POOL_COMPLETED_PER_S);
    page_heading(page, "Configuration");
    facts_add(page, pool->subject, configuration);
    add_queued_tasks(page, pool->executor);
    page_heading(page, "Stacks");
    stacks_add_folds(page, pool->members);
    page_heading(page, "Rates");
    facts_add(page, pool->subject, rates);
    page_gap(page);
    add_findings(page, pool, false);
    threads_add(page, pool->members);
}

const struct view pool_view = {.title = "Pool", .build = build};
