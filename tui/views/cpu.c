/* Which pools and threads burn the CPU, and in which frames. */
#include <math.h>

#include "base/tally.h"
#include "tui/match.h"
#include "tui/parts/facts.h"
#include "tui/parts/gauges.h"
#include "tui/parts/table.h"
#include "tui/parts/threads.h"
#include "tui/views/views.h"

enum {
    POOLS_SHOWN = 5,
    FRAMES_SHOWN = 8,
    SAMPLES_FOR_FRAMES = 10,
    MILLICORES = 1000,
};

static constexpr double LEAST_CORES = 0.005;

static const struct labelled_fact process_facts[] = {
    {"cores used", FACT_PROCESS_CPU_CORES},
    {"cores allowed", FACT_PROCESS_CORES},
    {"throttled", FACT_PROCESS_THROTTLED_RATIO},
    {"in GC pauses", FACT_PROCESS_GC_RATIO},
    {},
};

static double thread_cpu(const void *member)
{
    return ((const struct member *)member)->cpu_cores;
}

static double pool_cpu(const void *pool)
{
    return subject_number(((const struct pool *)pool)->subject, FACT_POOL_CPU_CORES);
}

static int most_first(const void *left, const void *right, void *measure)
{
    const struct column *column = measure;
    double a = column->number(*(const void *const *)left);
    double b = column->number(*(const void *const *)right);
    return (a < b) - (a > b);
}

static void draw_cpu(struct cell *cell)
{
    gauge_percent(cell->line, thread_cpu(cell->item));
}

static void draw_place(struct cell *cell)
{
    threads_draw_place(cell->line, cell->item);
}

static const struct table table = {
    .columns =
        {
            {"CPU", -5, .number = thread_cpu, .draw = draw_cpu},
            {"THREAD", WIDTH_OF_TEXT, .text = threads_name},
            {"NOW IN", WIDTH_LEFT_OVER, .draw = draw_place},
        },
    .identify = threads_identify,
};

static void add_pools(struct page *page)
{
    GPtrArray *pools = arena_list(page->arena);
    FOR_EACH (struct pool, pool, page->sample->diagnosis->pools)
        if (pool_cpu(pool) >= LEAST_CORES && match_pool(page->filter, pool))
            g_ptr_array_add(pools, pool);
    g_ptr_array_sort_with_data(pools, most_first, &(struct column){.number = pool_cpu});
    if (pools->len > 0)
        page_heading(page, "Pools, in % of a core");
    for (unsigned i = 0; i < MIN(pools->len, POOLS_SHOWN); i++) {
        const struct pool *pool = pools->pdata[i];
        double runnable = subject_number(pool->subject, FACT_POOL_RUNNABLE_THREADS);
        page_section(page, pool->subject->key);
        struct line *line = page_line(page, link_to_pool(pool));
        line_printf(line, STYLE_PLAIN, "%4.0f%% ", 100 * pool_cpu(pool));
        line_add(line, STYLE_STRONG, pool->name);
        if (runnable >= 0.05)
            line_printf(line, STYLE_FAINT, "  on average %.1f threads wait for a CPU", runnable);
    }
}

static bool burns(struct page *page, const struct member *member)
{
    return thread_cpu(member) >= LEAST_CORES && member_is_shown(page->sample->diagnosis, member) &&
           match_member(page->filter, member);
}

/* A thread's CPU time goes to the frame in which a sample caught it running. */
static void weigh_frames(struct page *page, const struct diagnosis *diagnosis,
                         struct tally *weights, GHashTable *examples)
{
    FOR_EACH (const struct subject, subject, diagnosis->subjects[SCOPE_THREAD]) {
        const struct member *member = subject->members->pdata[0];
        const struct frame *frame = member_frame(member);
        if (!frame || (member->mounted ?: member)->activity != ACTIVITY_RUNNING ||
            member->thread->carrier || !burns(page, member))
            continue;
        tally_add(weights, frame->function, (unsigned)lround(thread_cpu(member) * MILLICORES));
        if (!g_hash_table_contains(examples, frame->function))
            g_hash_table_insert(examples, (gpointer)frame->function, (gpointer)member);
    }
}

static void add_frames(struct page *page)
{
    g_autoptr(Tally) weights = tally_new();
    g_autoptr(GHashTable) examples = address_table_new(nullptr);
    unsigned samples = 0;
    for (const struct entry *entry = page->entry; entry && samples < SAMPLES_FOR_FRAMES;
         entry = history_step(page->history, entry, -1), samples++)
        weigh_frames(page, entry->sample->diagnosis, weights, examples);
    GArray *ranked = tally_ranked(weights);
    double total = 0;
    FOR_EACH_VALUE (const struct tally_entry, weight, ranked)
        total += weight->count;
    if (ranked->len > 0)
        page_heading(page, "Frames, in % of the running that recent samples caught");
    for (unsigned i = 0; i < MIN(ranked->len, FRAMES_SHOWN); i++) {
        const struct tally_entry *weight = &g_array_index(ranked, struct tally_entry, i);
        const struct member *member = g_hash_table_lookup(examples, weight->item);
        page_section(page, from_key(weight->item));
        struct line *line = page_line(page, link_to_thread(member->thread));
        line_printf(line, STYLE_PLAIN, "%4.0f%% ", 100 * weight->count / total);
        threads_draw_place(line, member);
        line_printf(line, STYLE_FAINT, "  %s",
                    member->pool ? member->pool->name : threads_name(member));
    }
}

static void build(struct page *page)
{
    const struct diagnosis *diagnosis = page->sample->diagnosis;
    facts_add(page, diagnosis_process(diagnosis), process_facts);
    add_pools(page);
    add_frames(page);
    GPtrArray *threads = arena_list(page->arena);
    for (unsigned i = 0; i < diagnosis->snapshot->threads->len; i++)
        if (burns(page, &diagnosis->members[i]))
            g_ptr_array_add(threads, &diagnosis->members[i]);
    g_ptr_array_sort_with_data(threads, most_first, &(struct column){.number = thread_cpu});
    page_gap(page);
    if (threads->len > 0)
        table_add(page, &table, threads);
    else if (subject_value(diagnosis_process(diagnosis), FACT_PROCESS_CPU_CORES).known)
        page_note(page, "No thread%s uses the CPU to speak of.",
                  page->filter ? " that matches the filter" : "");
}

const struct view cpu_view = {.title = "CPU", .build = build};
