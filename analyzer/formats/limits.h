/* Bounds on what a dump or a recording can make poolscope do. */
#pragma once

#include "base/limits.h"

enum {
    MAX_LINE_BYTES = 16 << 20, /* a longer line is read in pieces */
    MAX_PREFIX_BYTES = 400,
    MAX_JSON_THREAD_BYTES = 16 << 20,
    MAX_HEADER_BYTES = 4096, /* of a thread's header that runs over several lines */
    MAX_CLASS_INIT_SUSPECTS = 8,
    MAX_SAMPLE_BYTES = 1 << 30,
    MAX_SAMPLE_ROWS = 1 << 25, /* of all its tables together */
};
