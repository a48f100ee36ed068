/* Finds who could end a wait. A future does not know its task, so the search starts from tasks. */
#pragma once

#include "runtime/hotspot/concurrent/awaited.h"

void producers_find(struct waiting *waiting);
