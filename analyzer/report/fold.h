/* Threads with one stack, taken together. */
#pragma once

#include "model/diagnosis.h"

struct fold {
    const struct stack *stack;
    GPtrArray *members;
};

/** Gives struct fold for @members: the busy before the idle, then the larger. @arena owns it. */
GArray *fold_stacks(struct arena *arena, const GPtrArray *members);
