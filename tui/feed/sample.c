#include "tui/feed/sample.h"

#include "report/chain.h"
#include "report/fold.h"
#include "report/phrases.h"
#include "tui/feed/order.h"

enum {
    MANY_THREADS = 20000,
    PLACES_SHOWN = 3,
    // What the allocator and the lists that point at a thing add to its size.
    OVERHEAD_BYTES = 96,
    FIXED_BYTES = 48 << 10,
};

static size_t estimate_bytes(const struct diagnosis *diagnosis)
{
    size_t bytes = FIXED_BYTES;
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads) {
        bytes += sizeof *thread + sizeof(struct member) + OVERHEAD_BYTES;
        if (thread->locals)
            bytes += 2 * thread->locals->len * sizeof(struct local_values) + OVERHEAD_BYTES;
    }
    bytes += diagnosis->snapshot->waits->len * (sizeof(struct wait) + 2 * OVERHEAD_BYTES);
    for (enum scope scope = 0; scope < SCOPES; scope++) {
        size_t facts = fact_first(scope + 1) - fact_first(scope);
        bytes += diagnosis->subjects[scope]->len *
                 (sizeof(struct subject) + facts * sizeof(struct value) + 2 * OVERHEAD_BYTES);
    }
    return bytes;
}

static void derive_ahead(struct sample *sample)
{
    sample_members(sample);
    FOR_EACH (const struct pool, pool, sample->diagnosis->pools)
        sample_folds(sample, pool->members);
    FOR_EACH_VALUE (const struct episode, episode, sample->verdict->episodes) {
        if (episode->ended)
            continue;
        sample_chain(sample, episode);
        sample_places(sample, episode->finding);
        sample_folds(sample, episode->finding->members);
    }
}

/* Each episode holds a whole diagnosis, and short-lived pools leave hundreds of these behind. */
static struct verdict *without_ended_remarks(struct verdict *whole)
{
    struct verdict *verdict = verdict_new(whole->diagnosis);
    FOR_EACH_VALUE (const struct episode, episode, whole->episodes)
        if (!episode->ended || episode->finding->severity > SEVERITY_INFO)
            verdict_add(verdict, *episode);
    verdict_conclude(verdict, whole->error);
    verdict_free(whole);
    return verdict;
}

struct sample *sample_new(struct verdict *verdict, const GPtrArray *entries)
{
    verdict = without_ended_remarks(verdict);
    struct sample *sample = g_new(struct sample, 1);
    *sample =
        (struct sample){verdict, verdict->diagnosis, .bytes = estimate_bytes(verdict->diagnosis),
                        .arena = arena_new(), .derived = address_table_new(nullptr)};
    sample->pools = order_pools(sample->arena, sample->diagnosis, entries);
    if (sample->diagnosis->snapshot->threads->len >= MANY_THREADS)
        derive_ahead(sample);
    return sample;
}

void sample_free(struct sample *sample)
{
    if (!sample)
        return;
    g_hash_table_unref(sample->derived);
    arena_free(sample->arena);
    verdict_free(sample->verdict);
    g_free(sample);
}

static void *recall(const struct sample *sample, const void *source)
{
    return g_hash_table_lookup(sample->derived, source);
}

static void *remember(struct sample *sample, const void *source, void *result)
{
    g_hash_table_insert(sample->derived, (gpointer)source, result);
    return result;
}

GArray *sample_folds(struct sample *sample, const GPtrArray *members)
{
    return recall(sample, members)
               ?: remember(sample, members, fold_stacks(sample->arena, members));
}

GArray *sample_chain(struct sample *sample, const struct episode *episode)
{
    return recall(sample, episode)
               ?: remember(sample, episode,
                           chain_of(sample->arena, episode->diagnosis, episode->finding));
}

GPtrArray *sample_places(struct sample *sample, const struct finding *finding)
{
    return recall(sample, finding)
               ?: remember(sample, finding,
                           phrase_places(sample->arena, finding->members, PLACES_SHOWN));
}

GPtrArray *sample_members(struct sample *sample)
{
    const struct diagnosis *diagnosis = sample->diagnosis;
    GPtrArray *members = recall(sample, diagnosis);
    if (members)
        return members;
    members = arena_list(sample->arena);
    FOR_EACH (const struct pool, pool, sample->pools)
        g_ptr_array_extend(members, pool->members, nullptr, nullptr);
    for (unsigned i = 0; i < diagnosis->snapshot->threads->len; i++)
        if (!diagnosis->members[i].pool && member_is_shown(diagnosis, &diagnosis->members[i]))
            g_ptr_array_add(members, &diagnosis->members[i]);
    return remember(sample, diagnosis, members);
}

const struct pool *sample_pool(const struct sample *sample, uint64_t key)
{
    FOR_EACH (const struct pool, pool, sample->diagnosis->pools)
        if (pool->subject->key == key)
            return pool;
    return nullptr;
}

const struct member *sample_thread(const struct sample *sample, uint64_t id)
{
    FOR_EACH (const struct thread, thread, sample->diagnosis->snapshot->threads)
        if (thread->id == id)
            return member_of(sample->diagnosis, thread);
    return nullptr;
}

const struct episode *sample_episode(const struct sample *sample, uint64_t key)
{
    FOR_EACH_VALUE (const struct episode, episode, sample->verdict->episodes)
        if (episode_key(episode) == key)
            return episode;
    return nullptr;
}

uint64_t episode_key(const struct episode *episode)
{
    return hash_mix(episode->finding->key, episode->first.sample);
}
