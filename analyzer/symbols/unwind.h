/* Walks a thread's stack of machine code. */
#pragma once

#include "symbols/code_map.h"

enum unwind_end {
    UNWIND_OUTERMOST,
    UNWIND_GENERATED, /* at code made at run time, where the caller asked to stop */
    UNWIND_TOO_DEEP,
    UNWIND_UNREADABLE,
    UNWIND_NO_RULE,
    UNWIND_FILE_MISSING,
};

struct unwound_frame {
    struct site *site;
    remote_addr sp;
};

struct unwinding {
    bool stop_at_generated;
    bool moving; /* the thread runs on, so only the captured part of its stack is sure */

    GArray *frames; /* struct unwound_frame, innermost first; the caller's, and overwritten */
    enum unwind_end end;
    bool inferred; /* some frame does not follow from the CFI and the registers alone */
};

/**
 * Where the CFI is missing or needs a register that @capture lacks, a frame's size is worked out
 * from its code. Such a frame is kept only if its caller made a call that fits and the rest of the
 * stack unwinds to its end.
 */
void unwind(struct code_map *map, const struct capture *capture, struct unwinding *unwinding);
