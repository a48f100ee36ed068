/* Finds virtual threads, which the JDK keeps in hash sets: one for each executor or scope. */
#pragma once

#include "runtime/hotspot/reading.h"

struct listed {
    oop object;
    uint32_t group; /* see containers_group() */
    uint32_t hash;
};

/** The threads whose hash codes end in the @bits bits of @low. No collection changes that. */
struct slice {
    uint32_t low;
    unsigned bits;
};

struct containers;
struct containers *containers_new(struct reading *reading);
void containers_free(struct containers *containers);

/** Replaces @threads (struct listed), in the order of their addresses. Call it within a unit. */
void containers_list(struct containers *containers, struct slice slice, GArray *threads);

/** Appends the threads of the structured scopes that @owner has open, which nothing else lists. */
void containers_list_scopes(struct containers *containers, oop owner, GArray *threads);

/** An interned name for the executor or scope of a listed thread; NULL if it has neither. */
const char *containers_group(const struct containers *containers, uint32_t group);

/** How many threads the JVM only counts, under -Djdk.trackAllThreads=false. */
int64_t containers_untracked(const struct containers *containers);
