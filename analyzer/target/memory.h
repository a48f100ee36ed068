/* A bounded page cache over a target's memory. */
#pragma once

#include <string.h>

#include "target/target.h"

/** A value whose change means that everything read since the watch began may be stale. */
struct memory_watch {
    remote_addr address;
    size_t length;
    uint64_t expected;
};

enum {
    MEMORY_WATCHES = 2,
    MEMORY_RECENT_PAGES = 128,
};

/* Private: the pages last read, by their number, so that most reads need no call. */
struct memory_recent {
    struct memory_page {
        remote_addr address;
        const uint8_t *bytes;
    } pages[MEMORY_RECENT_PAGES];
};

struct memory;
struct memory *memory_new(struct target *target);
void memory_free(struct memory *memory);
typedef struct memory Memory;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memory, memory_free)

/** On failure @buffer is zeroed. */
bool memory_read(struct memory *memory, remote_addr address, void *buffer, size_t length);

/** An unsigned value of 1 to 8 bytes. An unreadable one is 0, and counts as a fault. */
static inline uint64_t memory_uint(struct memory *memory, remote_addr address, size_t width)
{
    const struct memory_page *page =
        &((const struct memory_recent *)memory)->pages[address / PAGE_BYTES % MEMORY_RECENT_PAGES];
    uint64_t value = 0;
    if (address - page->address <= PAGE_BYTES - sizeof value && page->bytes)
        memcpy(&value, page->bytes + (address - page->address), sizeof value);
    else
        memory_read(memory, address, &value, MIN(width, sizeof value));
    return width >= sizeof value ? value : value & ((UINT64_C(1) << 8 * width) - 1);
}

static inline uint64_t memory_word(struct memory *memory, remote_addr address)
{
    return memory_uint(memory, address, sizeof(uint64_t));
}

/** Failed reads so far: compare before and after a series of reads. */
unsigned memory_faults(const struct memory *memory);

/** A NUL-terminated string, cut to fit @size. Empty if unreadable. */
const char *memory_string(struct memory *memory, remote_addr address, char *buffer, size_t size);

/** Loads the pages of @addresses (remote_addr) in one batch. Zeros are skipped. */
void memory_prefetch(struct memory *memory, const GArray *addresses);

void memory_forget(struct memory *memory);

/** Forgets, and gives the pages back to the system until they are next needed. */
void memory_release(struct memory *memory);

/** The pages read since the last call, for a later memory_prefetch(). The caller frees it. */
GArray *memory_take_used_pages(struct memory *memory);

/**
 * Forgets everything, then checks @watches in the same system call as each later load. Once one
 * has changed, memory_raced() holds and no page is loaded until the next call.
 */
void memory_watch(struct memory *memory, const struct memory_watch watches[MEMORY_WATCHES]);
bool memory_raced(const struct memory *memory);
