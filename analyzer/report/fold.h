/* Like threads, taken together. */
#pragma once

#include "model/diagnosis.h"

struct fold {
    const struct stack *stack;
    GPtrArray *members;
};

/** Gives struct fold for @members: the busy before the idle, then the larger. @arena owns it. */
GArray *fold_stacks(struct arena *arena, const GPtrArray *members);

/**
 * Gives a GPtrArray for each set of @members that do one thing at one place of the application,
 * the largest first. @by_pool also keeps pools and peers apart. @arena owns it all.
 */
GPtrArray *fold_places(struct arena *arena, const GPtrArray *members, bool by_pool);
