/* The objects that a stopped thread's frames refer to. Compiled code keeps only what it needs. */
#pragma once

#include "runtime/hotspot/reading.h"

enum {
    FRAME_LOCALS = 48, /* further ones are not read */
};

/** Steps through a thread's Java frames, innermost first. */
struct frames {
    const struct reading *reading;
    const struct activation *activation;
    const struct activation *end;
    const struct scope *scope; /* the current frame */
};

/** Starts before the first frame. Those of a virtual thread are valid until the next call. */
struct frames frames_of(const struct reading *reading, const struct java_thread *thread);
bool frames_next(struct frames *frames);

/** Steps on to @frame. False if there is none such, or @frame is nullptr. */
bool frames_seek(struct frames *frames, const struct frame *frame);

/** Fills @locals from the current frame, and returns how many. Any may be 0, or no object. */
unsigned frames_locals(const struct frames *frames, oop locals[FRAME_LOCALS]);

/** One local of the thread's innermost @frame, where 0 is the receiver; or 0. */
oop frame_local(const struct reading *reading, const struct java_thread *thread,
                const struct frame *frame, unsigned number);

/** Where that frame lies; or 0. */
remote_addr frame_address(const struct reading *reading, const struct java_thread *thread,
                          const struct frame *frame);
