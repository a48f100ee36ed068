/* Measures thread-local values. Of their contents only a salted hash leaves this file. */
#pragma once

#include "runtime/hotspot/concurrent/sizes.h"

/** As sizes_new(), and also sets each value's emptiness and fingerprint. */
void values_measure(const struct survey *survey, GArray *values, unsigned budget, uint64_t salt);
