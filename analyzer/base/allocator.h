/* How the C library's allocator gets its memory. */
#pragma once

/** Call it first thing. Page faults and munmap would otherwise be a tenth of a short run. */
void allocator_tune(void);
