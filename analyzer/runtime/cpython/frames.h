/* The frames of one thread, and the code that they run. */
#pragma once

#include "model/names.h"
#include "runtime/cpython/objects.h"

struct python_frame {
    remote_addr address;
    remote_addr code;
    uint64_t position;         /* as the frame records it */
    remote_addr stack_address; /* in the C frame that interprets it; 0 if unknown */
    /* Set by frames_name(): */
    int offset; /* of the instruction, in bytes */
    const struct frame *named;
};

enum walk_end {
    WALK_WHOLE,
    WALK_DOUBTFUL, /* its outermost frame is not one at which threads usually start */
    WALK_CUT,
    WALK_BROKEN,
};

/** Appends the frames (struct python_frame) of a thread state, innermost first. */
enum walk_end frames_walk(struct objects *objects, remote_addr state, GArray *frames);

/** Loads, a level at a time, the pages that walks of @states (remote_addr) will need. */
void frames_prefetch(struct objects *objects, const GArray *states);

/** Code objects that have been read. An address may be reused, so it is checked at each use. */
struct codes *codes_new(struct names *names);
void codes_free(struct codes *codes);
void codes_forget(struct codes *codes);

/** Appends the address of the code of each of @frames to @addresses. */
void frames_list_codes(const GArray *frames, GArray *addresses);

/**
 * Makes ready to name the frames that run the code at @addresses: drops the known code objects
 * whose addresses now hold others, and loads the pages of the unknown ones.
 */
void codes_prepare(struct codes *codes, struct objects *objects, const GArray *addresses);

/**
 * Names prepared @frames, outermost first, and returns how many innermost ones are left that make
 * no sense. One that has not begun to run stays without a name: Python does not show it either.
 */
unsigned frames_name(struct codes *codes, struct objects *objects, GArray *frames);

/** The variable called @name; else the global of that name; else 0. */
remote_addr frame_variable(struct objects *objects, const struct python_frame *frame,
                           const char *name);

/** The position of the variable @name among those of @code, its parameters first; or -1. */
int code_variable_index(struct objects *objects, remote_addr code, const char *name);

/** The variables of a frame, followed by its value stack. */
struct frame_slots {
    remote_addr first;
    unsigned count;     /* dead ones included */
    unsigned kept_from; /* the part of the value stack that `with` and `try` blocks keep */
    unsigned kept_until;
};

struct frame_slots frame_slots(struct objects *objects, const struct python_frame *frame);
remote_addr frame_slot(struct objects *objects, const struct frame_slots *slots, unsigned index);

/** A Python function as frames show it, without a line; or nullptr. */
const struct frame *function_frame(struct objects *objects, struct names *names,
                                   remote_addr function);
