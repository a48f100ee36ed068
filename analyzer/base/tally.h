/* Counts of interned strings or other pointers. */
#pragma once

#include <glib.h>

struct tally_entry {
    const void *item;
    unsigned count;
};

struct tally {
    GHashTable *positions;
    GArray *entries;
};

struct tally *tally_new(void);
void tally_free(struct tally *tally);
typedef struct tally Tally;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tally, tally_free)

void tally_add(struct tally *tally, const void *item, unsigned count);

/** The entries, most frequent first and otherwise as first added. Ends the counting. */
GArray *tally_ranked(struct tally *tally);

/** The first of tally_ranked(), or a nullptr item with count 0. */
struct tally_entry tally_top(struct tally *tally);
