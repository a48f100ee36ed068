/* Executors that the application can still reach: from a static field, a thread or a frame. */
#pragma once

#include "runtime/hotspot/concurrent/survey.h"

struct reached {
    oop object;
    const char *name; /* the last field of the application's on the way; or nullptr */
};

/**
 * Appends those (struct reached) that are not yet pools of @survey, until it has @wanted. Returns
 * false if it gave up after @budget objects. Call it within a unit.
 */
bool reach_executors(struct survey *survey, const GPtrArray *classes, unsigned wanted,
                     uint64_t budget, GArray *found);
