/* Follows the catalogue's field paths through the heap. A path may be nullptr. */
#pragma once

#include "model/path.h"
#include "runtime/hotspot/heap/heap.h"

/** The figure at @path from @object, or @otherwise. A comparison gives 0 or 1. */
int64_t path_number(struct heap *heap, oop object, const struct path *path, int64_t otherwise);

/** The object at @path; 0 for null, and where the path leads nowhere. */
oop path_object(struct heap *heap, oop object, const struct path *path);

/** Whether every field on the way exists. */
bool path_exists(struct heap *heap, oop object, const struct path *path);
