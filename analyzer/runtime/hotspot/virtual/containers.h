/* Finds virtual threads, which the JDK keeps in hash sets: one for each executor or scope. */
#pragma once

#include "runtime/hotspot/reading.h"

struct listed {
    oop object;
    uint32_t home; /* the number of its container */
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

/** The threads (struct listed) of one container. The caller frees the array. */
GArray *containers_members(struct heap *heap, oop container);

/** Looks up an unmounted thread's object after a collection, as thread_object() does. */
oop containers_find_again(struct containers *containers, struct java_thread *thread);

/**
 * Allows @most further look-ups, so that a unit stays short enough to fit between collections.
 * Here and below, @containers may be nullptr.
 */
void containers_limit_searches(struct containers *containers, unsigned most);
/** Whether a look-up has been refused since. */
bool containers_refused(const struct containers *containers);

/** An interned name for the executor or scope of a listed thread; nullptr if it has neither. */
const char *containers_group(const struct containers *containers, uint32_t home);

/** How many threads the JVM only counts, under -Djdk.trackAllThreads=false. */
int64_t containers_untracked(const struct containers *containers);
