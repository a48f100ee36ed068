/* The parts of the heap that hold objects, which are often far less than all of it. */
#pragma once

#include "runtime/hotspot/heap/heap.h"

struct space {
    remote_addr start;
    remote_addr end;
};

/** The struct space in use now; nullptr if the collector is unknown. The caller frees it. */
GArray *spaces_in_use(struct heap *heap);
