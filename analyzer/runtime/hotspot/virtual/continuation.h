/* The frames that a virtual thread keeps in the heap, in a list of stack chunks. */
#pragma once

#include "runtime/hotspot/reading.h"

/** A VirtualThread's Continuation, whose tail is the innermost chunk; 0 for any other object. */
oop continuation_of(const struct reading *reading, oop thread);

/** Appends the frames (struct activation) of @chunk and its parents. @copy is scratch space. */
enum stack_end continuation_walk(struct reading *reading, oop chunk, GArray *frames,
                                 GByteArray *copy);

/**
 * A hash of the innermost frames' contents. A thread that has run and waits again in the same place
 * differs in the node that it queued, so equal hashes mean that it stood still.
 */
uint64_t continuation_fingerprint(struct heap *heap, oop chunk);
