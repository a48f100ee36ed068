/* A bounded page cache over a target's memory. */
#pragma once

#include "target/target.h"

/** A value whose change means that everything read since the watch began may be stale. */
struct memory_watch {
    remote_addr address;
    size_t length;
    uint64_t expected;
};

enum {
    MEMORY_WATCHES = 2,
};

struct memory;
struct memory *memory_new(struct target *target);
void memory_free(struct memory *memory);
typedef struct memory Memory;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memory, memory_free)

/** On failure @buffer is zeroed. */
bool memory_read(struct memory *memory, remote_addr address, void *buffer, size_t length);

/** An unsigned value of 1 to 8 bytes. An unreadable one is 0, and counts as a fault. */
uint64_t memory_uint(struct memory *memory, remote_addr address, size_t width);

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

/** The pages read since the last call, for a later memory_prefetch(). The caller frees it. */
GArray *memory_take_used_pages(struct memory *memory);

/**
 * Forgets everything, then checks @watches in the same system call as each later load. Once one
 * has changed, memory_raced() holds and no page is loaded until the next call.
 */
void memory_watch(struct memory *memory, const struct memory_watch watches[MEMORY_WATCHES]);
bool memory_raced(const struct memory *memory);
