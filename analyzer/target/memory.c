#include "target/memory.h"

#include <string.h>
#include <sys/mman.h>

#include "base/each.h"
#include "base/limits.h"

enum {
    SMALL_PAGES_BYTES = 32 * PAGE_BYTES,
    CACHE_BYTES = MAX_CACHE_PAGES * PAGE_BYTES,
    BUCKETS = 16384,
    BATCH_PAGES = 1000,
    RUN_PAGES = 2,
    AHEAD_PAGES = 8,
};

static_assert(BUCKETS >= 2 * MAX_CACHE_PAGES);

struct page {
    remote_addr address;
    uint16_t bucket;
    bool readable;
    bool used;
};

struct memory {
    struct memory_recent recent; /* first, for memory_uint() */
    struct target *target;
    uint8_t *block;
    uint8_t *bytes;
    unsigned count;
    unsigned faults;
    unsigned watch_count;
    bool raced;
    struct memory_watch watches[MEMORY_WATCHES];
    uint16_t buckets[BUCKETS]; /* a page's position plus one */
    struct page pages[MAX_CACHE_PAGES];
};

struct memory *memory_new(struct target *target)
{
    struct memory *memory = g_new0(struct memory, 1);
    memory->target = target;
    memory->block = g_aligned_alloc(1, HUGE_PAGE_BYTES + CACHE_BYTES, HUGE_PAGE_BYTES);
    // Faulting the cache in 4 KB at a time costs as much as filling it, but a cache that stays
    // small should not pay for clearing a huge page.
    memory->bytes = memory->block + HUGE_PAGE_BYTES - SMALL_PAGES_BYTES;
    madvise(memory->block, HUGE_PAGE_BYTES, MADV_NOHUGEPAGE);
    madvise(memory->block + HUGE_PAGE_BYTES, CACHE_BYTES, MADV_HUGEPAGE);
    return memory;
}

void memory_free(struct memory *memory)
{
    if (!memory)
        return;
    g_aligned_free(memory->block);
    g_free(memory);
}

void memory_forget(struct memory *memory)
{
    for (unsigned i = 0; i < memory->count; i++)
        memory->buckets[memory->pages[i].bucket] = 0;
    memory->count = 0;
    memory->recent = (struct memory_recent){};
}

void memory_release(struct memory *memory)
{
    memory_forget(memory);
    madvise(memory->bytes, CACHE_BYTES, MADV_DONTNEED);
}

static remote_addr page_of(remote_addr address)
{
    return address & ~(remote_addr)(PAGE_BYTES - 1);
}

/* The bucket that holds @page, or the free one where it belongs. */
static uint16_t *bucket_of(struct memory *memory, remote_addr page)
{
    size_t at = (page * UINT64_C(0x9e3779b97f4a7c15)) >> 50;
    while (memory->buckets[at] && memory->pages[memory->buckets[at] - 1].address != page)
        at = (at + 1) % BUCKETS;
    return &memory->buckets[at];
}

static void reserve(struct memory *memory, remote_addr page, uint16_t *bucket)
{
    memory->pages[memory->count] =
        (struct page){.address = page, .bucket = (uint16_t)(bucket - memory->buckets)};
    *bucket = (uint16_t)++memory->count;
}

/* Fills the pages reserved from position @first on: at most BATCH_PAGES of them. */
static void load(struct memory *memory, unsigned first)
{
    struct read_request requests[BATCH_PAGES + MEMORY_WATCHES];
    uint64_t watched[MEMORY_WATCHES] = {};
    unsigned count = memory->count - first;
    if (count == 0 || memory->raced)
        return;
    for (unsigned i = 0; i < count; i++)
        requests[i] = (struct read_request){memory->pages[first + i].address,
                                            memory->bytes + (size_t)(first + i) * PAGE_BYTES,
                                            PAGE_BYTES, false};
    for (unsigned i = 0; i < memory->watch_count; i++)
        requests[count + i] = (struct read_request){memory->watches[i].address, &watched[i],
                                                    memory->watches[i].length, false};
    target_read_batch(memory->target, requests, count + memory->watch_count);
    for (unsigned i = 0; i < memory->watch_count; i++)
        memory->raced |= !requests[count + i].done || watched[i] != memory->watches[i].expected;
    for (unsigned i = 0; i < count; i++)
        memory->pages[first + i].readable = requests[i].done && !memory->raced;
}

static bool continues_run(struct memory *memory, remote_addr page, remote_addr step)
{
    for (unsigned i = 1; i <= RUN_PAGES; i++) {
        uint16_t position = *bucket_of(memory, page - i * step);
        if (!position || !memory->pages[position - 1].used)
            return false;
    }
    return true;
}

/* A system call costs as much as two more pages, and what was allocated in turn is read in turn. */
static void reserve_ahead(struct memory *memory, remote_addr page)
{
    remote_addr step =
        continues_run(memory, page, PAGE_BYTES) ? PAGE_BYTES : -(remote_addr)PAGE_BYTES;
    // In a core, a page beyond the run could call for a file that is of no use.
    if (target_is_core(memory->target) || !continues_run(memory, page, step))
        return;
    for (unsigned i = 1; i < AHEAD_PAGES && memory->count < MAX_CACHE_PAGES; i++) {
        uint16_t *bucket = bucket_of(memory, page + i * step);
        if (*bucket || page + i * step == 0)
            return;
        reserve(memory, page + i * step, bucket);
    }
}

static const uint8_t *bytes_at(struct memory *memory, remote_addr address)
{
    remote_addr wanted = page_of(address);
    uint16_t *bucket = bucket_of(memory, wanted);
    if (!*bucket && wanted && !memory->raced) {
        if (memory->count == MAX_CACHE_PAGES) {
            memory_forget(memory);
            bucket = bucket_of(memory, wanted);
        }
        unsigned first = memory->count;
        reserve(memory, wanted, bucket);
        reserve_ahead(memory, wanted);
        load(memory, first);
    }
    if (!*bucket)
        return nullptr;
    size_t position = *bucket - 1U;
    memory->pages[position].used = true;
    if (!memory->pages[position].readable)
        return nullptr;
    const uint8_t *bytes = memory->bytes + position * PAGE_BYTES;
    memory->recent.pages[address / PAGE_BYTES % MEMORY_RECENT_PAGES] =
        (struct memory_page){wanted, bytes};
    return bytes + (address - wanted);
}

bool memory_read(struct memory *memory, remote_addr address, void *buffer, size_t length)
{
    for (size_t done = 0; done < length;) {
        const uint8_t *bytes = bytes_at(memory, address + done);
        if (!bytes) {
            memset(buffer, 0, length);
            memory->faults++;
            return false;
        }
        size_t part = MIN(length - done, PAGE_BYTES - (address + done) % PAGE_BYTES);
        memcpy((uint8_t *)buffer + done, bytes, part);
        done += part;
    }
    return true;
}

unsigned memory_faults(const struct memory *memory)
{
    return memory->faults;
}

const char *memory_string(struct memory *memory, remote_addr address, char *buffer, size_t size)
{
    size_t length = 0;
    while (length + 1 < size) {
        const char *bytes = (const char *)bytes_at(memory, address + length);
        size_t room = MIN(size - 1 - length, PAGE_BYTES - (address + length) % PAGE_BYTES);
        if (!bytes)
            break;
        size_t part = strnlen(bytes, room);
        memcpy(buffer + length, bytes, part);
        length += part;
        if (part < room)
            break;
    }
    buffer[length] = '\0';
    return buffer;
}

void memory_prefetch(struct memory *memory, const GArray *addresses)
{
    if (memory->count + MIN(addresses->len, BATCH_PAGES) > MAX_CACHE_PAGES && !memory->raced)
        memory_forget(memory);
    unsigned first = memory->count;
    FOR_EACH_VALUE (const remote_addr, address, addresses) {
        uint16_t *bucket = bucket_of(memory, page_of(*address));
        if (*bucket || !page_of(*address) || memory->count == MAX_CACHE_PAGES)
            continue;
        reserve(memory, page_of(*address), bucket);
        if (memory->count - first == BATCH_PAGES) {
            load(memory, first);
            first = memory->count;
        }
    }
    load(memory, first);
}

GArray *memory_take_used_pages(struct memory *memory)
{
    GArray *used = ARRAY_OF(remote_addr);
    memory->recent = (struct memory_recent){};
    for (unsigned i = 0; i < memory->count; i++) {
        if (memory->pages[i].used)
            g_array_append_val(used, memory->pages[i].address);
        memory->pages[i].used = false;
    }
    return used;
}

void memory_watch(struct memory *memory, const struct memory_watch watches[MEMORY_WATCHES])
{
    memory_forget(memory);
    memcpy(memory->watches, watches, sizeof memory->watches);
    memory->watch_count = MEMORY_WATCHES;
    memory->raced = false;
}

bool memory_raced(const struct memory *memory)
{
    return memory->raced;
}
