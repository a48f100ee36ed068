/* Native workers that wait for a lock because they have no work. */
#pragma once

#include "model/diagnosis.h"

/** Marks them idle. Each member must have its activity. */
void idle_locks_find(struct diagnosis *diagnosis);
