#include "pipeline/ledger.h"

#include "base/clock.h"

/* A finding that is back within this time, or in the next sample but one, is the same episode. */
static constexpr int64_t RELAPSE_NS = 10 * NS_PER_S;

struct entry {
    struct episode episode;
    bool settled;
};

struct ledger {
    GHashTable *open;   /* struct entry, by finding key */
    GPtrArray *closed;  /* struct entry, oldest first */
    GHashTable *trends; /* or nullptr */
    unsigned samples;
    unsigned stride; /* samples for each trend point */
};

static void entry_free(void *pointer)
{
    struct entry *entry = pointer;
    diagnosis_unref(entry->episode.diagnosis);
    g_free(entry);
}

static GHashTable *trends_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
}

struct ledger *ledger_new(bool keep_trends)
{
    struct ledger *ledger = g_new(struct ledger, 1);
    *ledger =
        (struct ledger){address_table_new(entry_free), g_ptr_array_new_with_free_func(entry_free),
                        keep_trends ? trends_new() : nullptr, 0, 1};
    return ledger;
}

void ledger_free(struct ledger *ledger)
{
    if (!ledger)
        return;
    g_hash_table_unref(ledger->open);
    g_ptr_array_unref(ledger->closed);
    g_clear_pointer(&ledger->trends, g_hash_table_unref);
    g_free(ledger);
}

static void renew(struct ledger *ledger, struct diagnosis *diagnosis, const struct finding *finding)
{
    struct entry *entry = g_hash_table_lookup(ledger->open, as_key(finding->key));
    if (!entry) {
        entry = g_new0(struct entry, 1);
        entry->episode.first = diagnosis_moment(diagnosis);
        g_hash_table_insert(ledger->open, as_key(finding->key), entry);
    }
    // A relapse that is not yet sure leaves the ended episode as it was.
    if (entry->settled && entry->episode.ended && finding->provisional)
        return;
    if (entry->settled && entry->episode.finding->severity == SEVERITY_INFO &&
        finding->severity > SEVERITY_INFO) {
        entry->settled = false;
        entry->episode.first = diagnosis_moment(diagnosis);
    }
    diagnosis_unref(entry->episode.diagnosis);
    entry->episode = (struct episode){finding, diagnosis_ref(diagnosis), entry->episode.first,
                                      diagnosis_moment(diagnosis), false};
    entry->settled |= !finding->provisional;
}

/* Each closed episode keeps a whole diagnosis, so the least severe and oldest make room. */
static void close_entry(struct ledger *ledger, struct entry *entry)
{
    g_ptr_array_add(ledger->closed, entry);
    if (ledger->closed->len <= MAX_ENDED_FINDINGS)
        return;
    const struct entry *least = ledger->closed->pdata[0];
    FOR_EACH (const struct entry, each, ledger->closed)
        if (each->episode.finding->severity < least->episode.finding->severity)
            least = each;
    g_ptr_array_remove(ledger->closed, (gpointer)least);
}

static void end_others(struct ledger *ledger, struct moment now)
{
    GHashTableIter iterator;
    gpointer value = nullptr;
    g_hash_table_iter_init(&iterator, ledger->open);
    while (g_hash_table_iter_next(&iterator, nullptr, &value)) {
        struct entry *entry = value;
        struct episode *episode = &entry->episode;
        episode->ended = episode->last.sample != now.sample;
        if (now.sample - episode->last.sample < 2 ||
            (entry->settled && now.elapsed_ns - episode->last.elapsed_ns < RELAPSE_NS))
            continue;
        g_hash_table_iter_steal(&iterator);
        if (entry->settled && episode->finding->severity > SEVERITY_INFO)
            close_entry(ledger, entry);
        else
            entry_free(entry);
    }
}

static gboolean thin_out(gpointer, gpointer value, gpointer)
{
    GArray *points = value;
    for (guint i = 0; 2 * i + 1 < points->len; i++)
        g_array_index(points, struct trend_point, i) =
            g_array_index(points, struct trend_point, 2 * i + 1);
    g_array_set_size(points, points->len / 2);
    return points->len == 0;
}

static void add_trend_points(struct ledger *ledger, const struct diagnosis *diagnosis)
{
    if (++ledger->samples > ledger->stride * MAX_TREND_POINTS) {
        ledger->stride *= 2;
        g_hash_table_foreach_remove(ledger->trends, thin_out, nullptr);
    }
    if (ledger->samples % ledger->stride != 0)
        return;
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        GArray *points = g_hash_table_lookup(ledger->trends, pool->id);
        if (!points) {
            points = ARRAY_OF(struct trend_point);
            g_hash_table_insert(ledger->trends, g_strdup(pool->id), points);
        }
        struct trend_point point = {
            (float)seconds_of(diagnosis->elapsed_ns),
            (float)subject_number(pool->subject, FACT_POOL_WORKERS),
            (float)subject_number(pool->subject, FACT_POOL_BUSY),
            (float)subject_number(pool->subject, FACT_POOL_QUEUED),
            (float)subject_number(pool->subject, FACT_POOL_COMPLETED_PER_S),
        };
        g_array_append_val(points, point);
    }
}

void ledger_enter(struct ledger *ledger, struct diagnosis *diagnosis)
{
    FOR_EACH (const struct finding, finding, diagnosis->findings)
        renew(ledger, diagnosis, finding);
    end_others(ledger, diagnosis_moment(diagnosis));
    if (ledger->trends)
        add_trend_points(ledger, diagnosis);
}

static int earliest_first(const void *left, const void *right)
{
    const struct episode *one = &(*(struct entry *const *)left)->episode;
    const struct episode *other = &(*(struct entry *const *)right)->episode;
    if (one->first.sample != other->first.sample)
        return one->first.sample < other->first.sample ? -1 : 1;
    return g_strcmp0(one->finding->summary, other->finding->summary);
}

static void report_ended(const struct ledger *ledger, struct verdict *verdict)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    GHashTableIter iterator;
    gpointer value = nullptr;
    g_ptr_array_extend(entries, ledger->closed, nullptr, nullptr);
    g_hash_table_iter_init(&iterator, ledger->open);
    while (g_hash_table_iter_next(&iterator, nullptr, &value))
        g_ptr_array_add(entries, value);
    g_ptr_array_sort(entries, earliest_first);
    FOR_EACH (const struct entry, entry, entries) {
        // Dumps show only patterns, and a later dump in which one has gone speaks against it.
        bool refuted = verdict->diagnosis->source == SOURCE_DUMP &&
                       entry->episode.finding->confidence != CONFIDENCE_PROVEN;
        if (entry->settled && entry->episode.ended && !refuted)
            verdict_add(verdict, entry->episode);
    }
}

void ledger_report(const struct ledger *ledger, struct verdict *verdict, bool last)
{
    const struct diagnosis *diagnosis = verdict->diagnosis;
    FOR_EACH (const struct finding, finding, diagnosis->findings) {
        const struct entry *entry = g_hash_table_lookup(ledger->open, as_key(finding->key));
        if (!entry->episode.ended && (entry->settled || (last && !finding->doubtful)))
            verdict_add(verdict, entry->episode);
    }
    report_ended(ledger, verdict);
    if (!ledger->trends)
        return;
    verdict->trends = trends_new();
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        GArray *points = g_hash_table_lookup(ledger->trends, pool->id);
        if (points)
            g_hash_table_insert(verdict->trends, g_strdup(pool->id), g_array_copy(points));
    }
}
