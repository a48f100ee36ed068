/* The order in which the views list pools. */
#pragma once

#include "model/diagnosis.h"

/**
 * The pools of @diagnosis, worst first, in a list that @arena owns. @entries has the struct entry
 * of each sample before it.
 */
GPtrArray *order_pools(struct arena *arena, const struct diagnosis *diagnosis,
                       const GPtrArray *entries);
