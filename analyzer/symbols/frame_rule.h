/* How to get from a frame's registers to its caller's. */
#pragma once

#include <elfutils/libdw.h>

#include "target/capture.h"

struct registers {
    uint64_t value[REGISTERS];
    uint32_t known;
};

enum location_kind {
    LOCATION_LOST,
    LOCATION_UNCHANGED,
    LOCATION_IN_FRAME, /* at offset from the frame's address */
    LOCATION_EXPRESSION,
};

struct location {
    enum location_kind kind;
    unsigned operation_count;
    int64_t offset;
    Dwarf_Op *operations;
};

/** The frame's address is the caller's sp: register base plus offset, or an expression. */
struct frame_rule {
    unsigned base;
    struct location address;
    struct location saved[REGISTERS];
    bool outermost;
    bool signal; /* the caller was interrupted, and made no call */
};

/** nullptr if @cfi does not cover @address, which is the file's. */
struct frame_rule *frame_rule_from_cfi(Dwarf_CFI *cfi, Dwarf_Addr address);

/** A frame at @base + @offset that keeps the caller's fp at @fp_offset; 0 if it leaves fp alone. */
struct frame_rule frame_rule_plain(unsigned base, int64_t offset, int64_t fp_offset);

/** For the code that a signal handler returns to, whose frame is the kernel's. The caller frees it.
 */
struct frame_rule *frame_rule_of_signal(void);

void frame_rule_free(struct frame_rule *rule);

struct word_reader {
    bool (*read)(void *context, remote_addr address, uint64_t *word);
    void *context;
};

enum step {
    STEP_DONE,
    STEP_NEEDS_REGISTER,
    STEP_UNREADABLE,
};

enum step frame_rule_apply(const struct frame_rule *rule, const struct registers *frame,
                           const struct word_reader *stack, struct registers *caller);
