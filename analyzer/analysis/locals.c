/* Each pool's thread-locals, by key and type, and how they change from task to task. */
#include <string.h>

#include "analysis/state.h"
#include "base/clock.h"

static constexpr int64_t LATELY_NS = 2 * NS_PER_S;

/* One key's values across a pool. */
struct sum {
    struct subject *subject;
    struct local_values largest;
    GHashTable *fingerprints;
    uint32_t last_fingerprint;
    int64_t values;
    int64_t bytes;
    int64_t idle_bytes;
    int64_t idle_holders;
    int64_t growth_bytes;
    unsigned changes;
    bool shrank;
};

static void sum_free(void *pointer)
{
    struct sum *sum = pointer;
    g_hash_table_unref(sum->fingerprints);
    g_free(sum);
}

static uint64_t key_of(const struct local_values *local)
{
    return hash_mix(hash_mix(local->key_collected, from_key(local->field)), from_key(local->type));
}

static bool is_off_task(const struct member *member)
{
    return member->thread->locals_off_task && !member->thread->is_virtual;
}

static bool ran_tasks(const struct member *member, int64_t completed_before)
{
    int64_t completed = member->thread->completed;
    return completed == UNKNOWN ? member->motionless == TRI_NO : completed > completed_before;
}

static void add_fingerprint(struct sum *sum, uint32_t fingerprint)
{
    if (!fingerprint || fingerprint != sum->last_fingerprint)
        g_hash_table_add(sum->fingerprints, as_key(fingerprint));
    sum->last_fingerprint = fingerprint;
}

static void follow(struct analysis *analysis, struct sum *sum, const struct member *member,
                   const struct local_values *local)
{
    bool fresh = false;
    struct value_track *track =
        memo_use(analysis->values, hash_mix(key_of(local), member->thread->id), &fresh);
    if (!fresh && !local->size_cut) {
        sum->shrank |= local->bytes < track->bytes;
        sum->growth_bytes += ran_tasks(member, track->completed) ? local->bytes - track->bytes : 0;
    }
    track->bytes = local->bytes;
    track->completed = member->thread->completed;
    // Busy workers are seldom all idle in one sample, so each counts with what it last kept.
    if (!is_off_task(member) && track->seen_idle)
        add_fingerprint(sum, track->idle_fingerprint);
    if (!is_off_task(member) || local->empty)
        return;
    sum->changes += track->seen_idle && local->fingerprint != track->idle_fingerprint &&
                    ran_tasks(member, track->idle_completed);
    track->seen_idle = true;
    track->idle_fingerprint = local->fingerprint;
    track->idle_completed = member->thread->completed;
}

static void add_value(struct sum *sum, struct member *member, const struct local_values *local)
{
    GPtrArray *holders = sum->subject->members;
    bool first = holders->len == 0 || holders->pdata[holders->len - 1] != member;
    if (first)
        g_ptr_array_add(holders, member);
    if (!sum->largest.type || local->bytes > sum->largest.bytes)
        sum->largest = *local;
    sum->values += local->count;
    sum->bytes += MAX(local->bytes, 0);
    if (is_off_task(member) && !local->empty) {
        sum->idle_holders += first;
        sum->idle_bytes += MAX(local->bytes, 0);
        add_fingerprint(sum, local->fingerprint);
    }
}

static void set_trend(struct analysis *analysis, const struct sum *sum)
{
    struct subject *subject = sum->subject;
    struct local_track *track = memo_use(analysis->locals, subject->key, nullptr);
    track->changes += sum->changes;
    if (sum->shrank) {
        track->growths = 0;
        track->growth_bytes = 0;
    } else if (sum->growth_bytes > 0) {
        track->growths++;
        track->growth_bytes += sum->growth_bytes;
        track->grew_at_ns = analysis->now_ns;
    }
    if (!analysis->no_time) {
        set_count(subject, FACT_LOCAL_CHANGES, track->changes, nullptr);
        set_flag(subject, FACT_LOCAL_GROWING,
                 track->growths >= 2 && analysis->now_ns - track->grew_at_ns <= LATELY_NS);
        set_count(subject, FACT_LOCAL_GROWTH_BYTES, track->growth_bytes, nullptr);
    }
    set_reason(subject, FACT_LOCAL_CHANGES, FACT_LOCAL_GROWTH_BYTES, analysis->no_time);
}

static const struct local_kind *kind_of(struct analysis *analysis, const struct local_values *local)
{
    const struct catalog *catalog = analysis->catalog;
    struct local_kind *kind = memo_use(analysis->local_kinds, key_of(local), nullptr);
    if (!kind->known)
        *kind = (struct local_kind){
            .known = true,
            .entry = catalog_thread_local(catalog, local->field),
            .application_value =
                catalog_lists(catalog->text_types, local->type) ||
                (strchr(local->type, '[') == nullptr && !catalog_is_library(catalog, local->type)),
            .library_key = local->field && catalog_is_library(catalog, local->field),
        };
    return kind;
}

static void set_facts(struct analysis *analysis, const struct sum *sum)
{
    struct subject *subject = sum->subject;
    const struct local_values *local = &sum->largest;
    const struct local_kind *kind = kind_of(analysis, local);
    const struct thread_local_entry *entry = kind->entry;
    const char *name =
        local->field ? function_short_name(local->field) : type_short_name(local->type);
    subject->name = entry && entry->name ? entry->name : name;
    set_text(subject, FACT_LOCAL_NAME, subject->name, nullptr);
    set_text(subject, FACT_LOCAL_FIELD, local->field, "the key's field was not found");
    set_text(subject, FACT_LOCAL_TYPE, local->type, nullptr);
    set_text(subject, FACT_LOCAL_HOLDS, holds_names[entry ? entry->holds : HOLDS_UNKNOWN], nullptr);
    set_flag(subject, FACT_LOCAL_APPLICATION_VALUE, kind->application_value);
    set_flag(subject, FACT_LOCAL_LIBRARY_KEY, kind->library_key);
    set_flag(subject, FACT_LOCAL_KEY_COLLECTED, local->key_collected);
    set_flag(subject, FACT_LOCAL_INHERITABLE, local->inheritable);
    set_count(subject, FACT_LOCAL_HOLDERS, subject->members->len, nullptr);
    set_count(subject, FACT_LOCAL_IDLE_HOLDERS, sum->idle_holders, nullptr);
    set_count(subject, FACT_LOCAL_VALUES, sum->values, nullptr);
    set_number(subject, FACT_LOCAL_VALUES_PER_HOLDER, (double)sum->values / subject->members->len,
               nullptr);
    set_count(subject, FACT_LOCAL_BYTES, local->bytes < 0 ? UNKNOWN : sum->bytes,
              "the values' sizes cannot be read");
    set_count(subject, FACT_LOCAL_IDLE_BYTES, local->bytes < 0 ? UNKNOWN : sum->idle_bytes,
              "the values' sizes cannot be read");
    set_count(subject, FACT_LOCAL_DISTINCT, g_hash_table_size(sum->fingerprints), nullptr);
}

static struct sum *sum_for(struct diagnosis *diagnosis, struct pool *pool, GHashTable *by_key,
                           GPtrArray *sums, const struct local_values *local, guint position)
{
    // The workers of a pool mostly have the same ones, in the same order.
    struct sum *likely = position < sums->len ? sums->pdata[position] : nullptr;
    uint64_t key = hash_mix(local->key_collected ? 0 : key_of(local), pool->subject->key);
    struct sum *sum =
        likely && likely->subject->key == key ? likely : g_hash_table_lookup(by_key, as_key(key));
    if (!sum) {
        sum = g_new0(struct sum, 1);
        sum->subject = subject_new(diagnosis, SCOPE_LOCAL, key, nullptr);
        sum->subject->pool = pool;
        sum->fingerprints = address_table_new(nullptr);
        g_hash_table_insert(by_key, as_key(key), sum);
        g_ptr_array_add(sums, sum);
    }
    return sum;
}

static void derive_pool(struct analysis *analysis, struct diagnosis *diagnosis, struct pool *pool)
{
    g_autoptr(GHashTable) by_key = address_table_new(nullptr);
    g_autoptr(GPtrArray) sums = g_ptr_array_new_with_free_func(sum_free);
    int64_t bytes = UNKNOWN;
    FOR_EACH (struct member, member, pool->members) {
        if (!member->thread->locals)
            continue;
        bytes = MAX(bytes, 0);
        guint position = 0;
        FOR_EACH_VALUE (const struct local_values, local, member->thread->locals) {
            struct sum *sum = sum_for(diagnosis, pool, by_key, sums, local, position++);
            add_value(sum, member, local);
            if (!member->thread->is_virtual)
                follow(analysis, sum, member, local);
            bytes += MAX(local->bytes, 0);
        }
    }
    FOR_EACH (const struct sum, sum, sums) {
        set_facts(analysis, sum);
        set_trend(analysis, sum);
    }
    set_count(pool->subject, FACT_POOL_LOCAL_BYTES, bytes,
              diagnosis->snapshot->locals_unread ?: "its thread-locals were not read");
}

void locals_derive(struct analysis *analysis, struct diagnosis *diagnosis)
{
    FOR_EACH (struct pool, pool, diagnosis->pools)
        derive_pool(analysis, diagnosis, pool);
}
