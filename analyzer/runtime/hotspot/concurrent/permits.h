/* A semaphore does not know who has its permits, but stacks suggest it. */
#pragma once

#include "runtime/hotspot/concurrent/awaited.h"

/** Guesses that a thread holds a permit if it is past the line where a worker waits for one. */
void permits_find_holders(const struct waiting *waiting);
