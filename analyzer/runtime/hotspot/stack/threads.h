/* Puts the platform threads into the snapshot: names, states and stacks. */
#pragma once

#include "runtime/hotspot/reading.h"

/** Returns whether the heap could be read. If not, names and states are the best there are. */
bool threads_read(struct reading *reading);

/** The Java frames of @count activations. Those of a virtual thread leave out hidden ones. */
const struct stack *threads_stack(struct reading *reading, const struct activation *frames,
                                  unsigned count, enum stack_end end, bool is_virtual);
