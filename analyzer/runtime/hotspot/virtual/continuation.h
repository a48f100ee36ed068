/* The frames that a virtual thread keeps in the heap, in a list of stack chunks. */
#pragma once

#include "runtime/hotspot/reading.h"

/** A VirtualThread's Continuation, whose tail is the innermost chunk; 0 for any other object. */
oop continuation_of(const struct reading *reading, oop thread);

/** Appends the frames of @chunk and its parents to reading->virtual_frames. */
enum stack_end continuation_walk(const struct reading *reading, oop chunk);

/** Starts reading->virtual_frames anew, with those that are on @carrier. It may be nullptr. */
void continuation_start(const struct reading *reading, const struct vm_thread *carrier);

/** From JDK 24, the objects that an unmounted thread has locked without contention. */
unsigned continuation_lock_count(struct heap *heap, oop chunk);
oop continuation_lock(struct heap *heap, oop chunk, unsigned index);

/** The frames of a virtual thread that has some in the heap, valid until the next call. */
const GArray *continuation_frames(const struct reading *reading, struct java_thread *thread);

/**
 * A hash of the innermost frames' contents. A thread that has run and waits again in the same place
 * differs in the node that it queued, so equal hashes mean that it stood still.
 */
uint64_t continuation_fingerprint(struct heap *heap, oop chunk);
