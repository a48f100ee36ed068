/* A whole sample, with what the views work out from it. */
#pragma once

#include "model/verdict.h"

struct sample {
    struct verdict *verdict;
    const struct diagnosis *diagnosis;
    GPtrArray *pools; /* in the order to list them in */
    size_t bytes;     /* an estimate */
    struct arena *arena;
    GHashTable *derived;
};

/** Takes @verdict, which follows @entries. It does at once what would later hold up a key. */
struct sample *sample_new(struct verdict *verdict, const GPtrArray *entries);
void sample_free(struct sample *sample);

/** fold_stacks() of one of the sample's own lists of members. */
GArray *sample_folds(struct sample *sample, const GPtrArray *members);
/** chain_of() the episode's finding. */
GArray *sample_chain(struct sample *sample, const struct episode *episode);
/** phrase_places() of the finding's threads. */
GPtrArray *sample_places(struct sample *sample, const struct finding *finding);
/** Every thread (struct member): pool by pool, then those in none. */
GPtrArray *sample_members(struct sample *sample);

/* These give nullptr for what the sample does not have. */
const struct pool *sample_pool(const struct sample *sample, uint64_t key);
const struct member *sample_thread(const struct sample *sample, uint64_t id);
const struct episode *sample_episode(const struct sample *sample, uint64_t key);

/** Tells apart the episodes of one finding. */
uint64_t episode_key(const struct episode *episode);
