/* From a copy of a stack to its frames. */
#pragma once

#include "runtime/hotspot/stack/code.h"
#include "target/capture.h"

/** A physical frame: one interpreted method, or a compiled one with all that it inlined. */
struct activation {
    const struct site *site;
    remote_addr base; /* the frame pointer if interpreted, otherwise the stack pointer */
    remote_addr link; /* where its callee saved the frame pointer register; or 0 */
    bool compressed;  /* even its full-width slots hold compressed references */
};

struct anchor {
    remote_addr sp;
    remote_addr pc; /* 0 if it is the word below sp */
    remote_addr fp;
};

struct walk {
    struct code *code;
    remote_addr start; /* of the copy, in the target */
    size_t length;
    const uint8_t *bytes;
    GArray *frames;  /* struct activation; appended to */
    bool compressed; /* see struct activation */

    /* Results. With a virtual thread mounted, its frames come first. */
    remote_addr reach; /* where the part of the stack ends that a complete walk needed */
    bool mounted;
    bool partly_frozen;     /* the virtual thread has further frames in the heap */
    unsigned carrier_frame; /* the position in frames where the carrier's start */
    unsigned native_caller; /* that of the innermost frame whose call came back to Java; or 0 */
};

enum {
    WALK_MARGIN = 16, /* bytes below the stack pointer that a copy must include */
};

/** Walks a thread that has left Java code. */
enum stack_end walk_from_anchor(struct walk *walk, struct anchor anchor);

/** Walks a thread that was caught at any instruction. The innermost frames are approximate. */
enum stack_end walk_from_capture(struct walk *walk, const struct capture *capture);

/** Walks the frames that a virtual thread keeps in the heap, from @sp to the end of the copy. */
enum stack_end walk_chunk(struct walk *walk, remote_addr sp, remote_addr pc);

/** Where an interpreted frame keeps local 0; the others lie below it. 0 if the frame has gone. */
remote_addr interpreted_locals(const struct vm *vm, struct memory *memory,
                               const struct activation *frame);

bool interpreted_holds_monitor(const struct vm *vm, struct memory *memory,
                               const struct activation *frame);

/** Whether a compiled frame is still where the walk found it. */
bool compiled_is_current(struct code *code, struct memory *memory, const struct activation *frame);

/** Where a compiled frame's value in the VM's register @number was saved; or 0. */
remote_addr compiled_register(const struct activation *frame, uint32_t number);
