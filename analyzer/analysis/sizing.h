/* How big a pool should be. docs/sizing.md gives the method. */
#pragma once

#include "model/sizing.h"

/**
 * Advice for @pool of @diagnosis, whose facts cover the time to be judged; or, if both are nullptr,
 * for @given alone, which must then have cores and compute. @arena owns the result.
 */
struct sizing *sizing_advise(struct arena *arena, const struct catalog *catalog,
                             const struct diagnosis *diagnosis, const struct pool *pool,
                             const struct figures *given);
