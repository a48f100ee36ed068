#include "report/prometheus.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "report/metric_labels.h"

/* How the values of pools that share a label become one. */
enum merge {
    MERGE_SUM,
    MERGE_WORST,
};

static const struct exported_fact {
    enum fact fact;
    const char *name;
    enum merge merge;
} exported_facts[] = {
    {FACT_PROCESS_THREADS, "process_threads", MERGE_SUM},
    {FACT_PROCESS_CORES, "process_allowed_cores", MERGE_SUM},
    {FACT_PROCESS_CPU_CORES, "process_cpu_cores", MERGE_SUM},
    {FACT_PROCESS_THROTTLED_RATIO, "process_throttled_ratio", MERGE_WORST},
    {FACT_PROCESS_GC_RATIO, "process_gc_ratio", MERGE_WORST},
    {FACT_POOL_THREADS, "pool_threads", MERGE_SUM},
    {FACT_POOL_BUSY, "pool_busy_threads", MERGE_SUM},
    {FACT_POOL_LIMIT, "pool_limit_threads", MERGE_SUM},
    {FACT_POOL_QUEUED, "pool_queued_tasks", MERGE_SUM},
    {FACT_POOL_QUEUE_CAPACITY, "pool_queue_capacity_tasks", MERGE_SUM},
    {FACT_POOL_COMPLETED, "pool_completed_tasks_total", MERGE_SUM},
    {FACT_POOL_ARRIVAL_PER_S, "pool_arrivals_per_second", MERGE_SUM},
    {FACT_POOL_COMPLETED_PER_S, "pool_completions_per_second", MERGE_SUM},
    {FACT_POOL_REJECTED_PER_S, "pool_rejections_per_second", MERGE_SUM},
    {FACT_POOL_BACKLOG_S, "pool_backlog_seconds", MERGE_WORST},
    {FACT_POOL_QUEUE_WAIT_MEDIAN_S, "pool_queue_wait_median_seconds", MERGE_WORST},
    {FACT_POOL_QUEUE_WAIT_P99_S, "pool_queue_wait_p99_seconds", MERGE_WORST},
    {FACT_POOL_TASK_S, "pool_task_seconds", MERGE_WORST},
    {FACT_POOL_CPU_CORES, "pool_cpu_cores", MERGE_SUM},
    {FACT_POOL_RUNNABLE_RATIO, "pool_runnable_ratio", MERGE_WORST},
    {FACT_POOL_LOCAL_BYTES, "pool_thread_local_bytes", MERGE_SUM},
};

struct series {
    const char *labels;
    double value;
};

/* The format wants each metric's series together, and each of them once. */
struct family {
    const char *name;
    const char *help;
    GPtrArray *series;
    GHashTable *by_labels;
};

struct page {
    struct arena *arena;
    GPtrArray *families;
};

static struct family *family_named(struct page *page, const char *name, const char *help)
{
    FOR_EACH (struct family, family, page->families)
        if (strcmp(family->name, name) == 0)
            return family;
    struct family *family = arena_alloc(page->arena, sizeof *family);
    *family = (struct family){name, help, arena_list(page->arena),
                              arena_keep(page->arena, g_hash_table_new(g_str_hash, g_str_equal),
                                         (GDestroyNotify)g_hash_table_unref)};
    g_ptr_array_add(page->families, family);
    return family;
}

/* A value that is unknown gets no series, since a zero would look healthy. */
static void add(struct page *page, struct family *family, const char *labels, double value,
                enum merge merge)
{
    if (isnan(value))
        return;
    struct series *series = g_hash_table_lookup(family->by_labels, labels);
    if (series) {
        series->value = merge == MERGE_SUM ? series->value + value : fmax(series->value, value);
        return;
    }
    series = arena_alloc(page->arena, sizeof *series);
    *series = (struct series){labels, value};
    g_hash_table_insert(family->by_labels, (char *)labels, series);
    g_ptr_array_add(family->series, series);
}

static void set(struct page *page, const char *name, const char *help, const char *labels,
                double value)
{
    add(page, family_named(page, name, help), labels, value, MERGE_SUM);
}

static const char *with_label(struct page *page, const char *labels, const char *name,
                              const char *value)
{
    GString *text = g_string_new(value);
    g_string_replace(text, "\\", "\\\\", 0);
    g_string_replace(text, "\"", "\\\"", 0);
    g_string_replace(text, "\n", "\\n", 0);
    return arena_printf(page->arena, "%s%s%s=\"%s\"", labels, *labels ? "," : "", name,
                        arena_take(page->arena, text));
}

static void add_facts(struct page *page, const struct subject *subject, const char *labels)
{
    for (size_t i = 0; i < G_N_ELEMENTS(exported_facts); i++) {
        const struct exported_fact *exported = &exported_facts[i];
        const struct fact_info *info = &fact_table[exported->fact];
        if (info->scope == subject->scope)
            add(page, family_named(page, exported->name, info->description), labels,
                subject_number(subject, exported->fact), exported->merge);
    }
}

static void add_finding(struct page *page, const struct finding *finding, GHashTable *pool_labels,
                        const char *labels)
{
    static const char help[] = "findings that hold now, by rule and by each pool that they concern";
    labels = with_label(page, labels, "severity", severity_names[finding->severity]);
    labels = with_label(page, labels, "rule", finding->rule->id);
    g_autoptr(GHashTable) counted = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const struct pool, pool, finding->pools) {
        char *label = g_hash_table_lookup(pool_labels, pool);
        if (g_hash_table_add(counted, label))
            set(page, "finding", help, with_label(page, labels, "pool", label), 1);
    }
    if (finding->pools->len == 0)
        set(page, "finding", help, with_label(page, labels, "pool", ""), 1);
}

/* A finding that is held over a lull belongs to an earlier sample, with pools of its own. */
static GHashTable *pool_labels_of(struct page *page, GHashTable *known,
                                  const struct diagnosis *diagnosis)
{
    if (!g_hash_table_contains(known, diagnosis))
        g_hash_table_insert(known, (gpointer)diagnosis, labels_of_pools(page->arena, diagnosis));
    return g_hash_table_lookup(known, diagnosis);
}

static void add_verdict(struct page *page, const struct verdict *verdict, const char *labels)
{
    const struct diagnosis *diagnosis = verdict->diagnosis;
    g_autoptr(GHashTable) known = address_table_new(nullptr);
    if (diagnosis->snapshot->wall_time_ns != UNKNOWN)
        set(page, "last_sample_timestamp_seconds", "when the process was last read", labels,
            seconds_of(diagnosis->snapshot->wall_time_ns));
    unsigned counts[SEVERITY_CRITICAL + 1] = {};
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes) {
        if (episode->ended)
            continue;
        counts[episode->finding->severity]++;
        add_finding(page, episode->finding, pool_labels_of(page, known, episode->diagnosis),
                    labels);
    }
    for (enum severity severity = SEVERITY_INFO; severity <= SEVERITY_CRITICAL; severity++)
        set(page, "findings", "findings that hold now, by severity",
            with_label(page, labels, "severity", severity_names[severity]), counts[severity]);
    add_facts(page, diagnosis_process(diagnosis), labels);
    GHashTable *pool_labels = pool_labels_of(page, known, diagnosis);
    FOR_EACH (const struct pool, pool, diagnosis->pools)
        add_facts(page, pool->subject,
                  with_label(page, labels, "pool", g_hash_table_lookup(pool_labels, pool)));
}

static void add_source(struct page *page, const struct metric_source *source)
{
    const struct verdict *verdict = source->verdict;
    const char *labels = with_label(page, "", "program", source->program);
    labels = with_label(page, labels, "replica", arena_printf(page->arena, "%u", source->replica));
    bool readable = verdict && verdict->diagnosis;
    set(page, "up", "1 if the process could be read", labels, readable);
    set(page, "status", "0 ok, 1 warning, 2 critical, 3 unknown", labels,
        verdict ? verdict->status : STATUS_UNKNOWN);
    set(page, "samples_total", "times that the process has been read", labels,
        (double)source->samples);
    if (readable)
        add_verdict(page, verdict, labels);
}

static void write_family(FILE *out, const struct family *family)
{
    if (family->series->len == 0)
        return;
    fprintf(out, "# HELP poolscope_%s %s\n# TYPE poolscope_%s %s\n", family->name, family->help,
            family->name, g_str_has_suffix(family->name, "_total") ? "counter" : "gauge");
    FOR_EACH (const struct series, series, family->series) {
        char number[G_ASCII_DTOSTR_BUF_SIZE] = "+Inf";
        bool brief = fabs(series->value) < 1e6;
        if (isfinite(series->value))
            g_ascii_formatd(number, sizeof number, brief ? "%.6g" : "%.0f", series->value + 0.0);
        fprintf(out, *series->labels ? "poolscope_%s{%s} %s\n" : "poolscope_%s%s %s\n",
                family->name, series->labels, number);
    }
}

void report_metrics(FILE *out, const GArray *sources)
{
    struct arena *arena = arena_new();
    struct page page = {arena, arena_list(arena)};
    set(&page, "last_run_timestamp_seconds", "when these metrics were written", "",
        (double)g_get_real_time() / G_USEC_PER_SEC);
    FOR_EACH_VALUE (const struct metric_source, source, sources)
        add_source(&page, source);
    FOR_EACH (const struct family, family, page.families)
        write_family(out, family);
    arena_free(arena);
}

void report_prometheus(FILE *out, const GPtrArray *verdicts)
{
    g_autoptr(GArray) sources = ARRAY_OF(struct metric_source);
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (const struct verdict, verdict, verdicts) {
        const char *program = verdict->diagnosis ? verdict->diagnosis->snapshot->program : nullptr;
        struct metric_source source = {verdict, label_of_program(program), 0,
                                       verdict->diagnosis ? verdict->diagnosis->samples : 0};
        FOR_EACH (const char, earlier, programs)
            source.replica += strcmp(earlier, source.program) == 0;
        g_ptr_array_add(programs, (char *)source.program);
        g_array_append_val(sources, source);
    }
    report_metrics(out, sources);
}
