/* How long tasks waited in a pool's queue. */
#pragma once

#include "analysis/state.h"

/** @first to @last are two points or more of one series. */
void queue_wait_derive(struct subject *subject, const struct pool_point *first,
                       const struct pool_point *last);
