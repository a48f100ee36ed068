#include "base/allocator.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/each.h"
#include "base/limits.h"

enum {
    FIRST_GROWTH_BYTES = 256 << 10,
    GROWTH_BYTES = 8 * HUGE_PAGE_BYTES,
    OWN_MAPPING_BYTES = 2 * HUGE_PAGE_BYTES,
};

void allocator_tune(void)
{
    mallopt(M_TOP_PAD, GROWTH_BYTES);
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
    // Neither block is ever touched. The first makes the heap grow, and the second fills it up to
    // where a huge page can start.
    static void *volatile unused[2];
    unused[0] = malloc(FIRST_GROWTH_BYTES);
    uint64_t top = from_key(unused[0]) + FIRST_GROWTH_BYTES;
    uint64_t start = (top / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES;
    uint64_t end = from_key(sbrk(0));
    if (unused[0] && start < end && end - start <= GROWTH_BYTES &&
        madvise(as_key(start), end - start, MADV_HUGEPAGE) == 0)
        unused[1] = malloc(start - top);
}
