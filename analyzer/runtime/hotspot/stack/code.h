/* What a return address or a bytecode pointer means. Each is looked up once in a sample. */
#pragma once

#include "runtime/hotspot/vm/methods.h"

enum site_kind {
    SITE_UNKNOWN,
    SITE_INTERPRETED,
    SITE_COMPILED,
    SITE_DEOPTIMISED, /* the real return address is in the frame, at data_offset */
    SITE_STUB,
    SITE_UPCALL,         /* the anchor of the Java code below is in the frame, at data_offset */
    SITE_RETURN_BARRIER, /* the rest of a virtual thread's frames are in the heap */
};

/** One Java frame. A compiled site has one for each method that was inlined. */
struct scope {
    const struct frame *frame;
    const struct method *method;
    remote_addr locals; /* their description, in compiled code; or 0 */
    bool holds_monitor; /* known for compiled code only */
};

struct site {
    enum site_kind kind;
    bool in_prologue;
    bool enters_continuation;
    uint32_t frame_bytes;
    int64_t data_offset;
    remote_addr constants; /* the objects that compiled code refers to */
    unsigned count;
    struct scope scopes[]; /* innermost first */
};

struct code;
struct code *code_new(const struct vm *vm, struct classes *classes);
void code_free(struct code *code);

const struct vm *code_vm(const struct code *code);
bool code_is_interpreter(const struct code *code, remote_addr pc);
/** Whether @pc is where Java code returns to the VM. */
bool code_is_entry(const struct code *code, remote_addr pc);

/** Never nullptr. Unless @exact, @pc may be any instruction, and the next known position is taken.
 */
const struct site *code_site(struct code *code, remote_addr pc, bool exact);

/** nullptr if no method is at @address. A @bytecode outside the method stands for its start. */
const struct site *code_interpreted_site(struct code *code, remote_addr address,
                                         remote_addr bytecode);
