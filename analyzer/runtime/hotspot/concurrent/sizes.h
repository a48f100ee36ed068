/* The sizes of values, by one bounded walk over all of them. What several owners reach is nobody's.
 */
#pragma once

#include "runtime/hotspot/concurrent/lore.h"

struct local_value {
    oop object;
    unsigned owner; /* tells the threads of a batch apart */
    uint64_t key;   /* see key_id(); 0 if it was collected */
    struct local_values local;
};

/** Sets the bytes of @values (struct local_value, by owner). Each owner gets @budget objects. */
struct sizes *sizes_new(const struct survey *survey, GArray *values, unsigned budget);
void sizes_free(struct sizes *sizes);
typedef struct sizes Sizes;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sizes, sizes_free)

bool sizes_is_shared(const struct sizes *sizes, oop object);

/** Whether a value ends at an object of @klass: a weak reference, a thread, a pool. */
bool class_is_boundary(const struct survey *survey, struct klass *klass);

/** How many elements a collection says it has; or UNKNOWN. */
int64_t collection_size(struct heap *heap, oop collection);
