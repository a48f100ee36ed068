/*
 * The runtimes' readers, on overwritten memory. POOLSCOPE_FUZZ_SOURCE names a core or a pid. The
 * input is a list of changes to the words that a clean reading comes across. They are made in what
 * is read, by wrapping target_read_batch(), and never in the source.
 */
#include <stdlib.h>
#include <string.h>

#include "fuzz/exercise.h"
#include "target/target.h"

struct __attribute__((packed)) change {
    uint32_t word; /* which of those that were seen */
    uint8_t how;
    int8_t amount;
};

struct word {
    remote_addr address; /* a multiple of 4, as compressed pointers are */
    uint64_t value;
};

static GArray *words;       /* struct word: those that are not 0, in the order first read */
static GHashTable *seen;    /* their addresses; nullptr once the clean reading is over */
static GHashTable *patches; /* page number to a list of struct word, of which 4 bytes count */

static void remember(const struct read_request *request)
{
    for (size_t at = -request->address % 4; at + sizeof(uint64_t) <= request->length; at += 4) {
        struct word word = {request->address + at, 0};
        memcpy(&word.value, (const char *)request->buffer + at, sizeof word.value);
        if (word.value && g_hash_table_add(seen, as_key(word.address)))
            g_array_append_val(words, word);
    }
}

static void overwrite(const struct read_request *request)
{
    remote_addr end = request->address + request->length;
    for (uint64_t page = request->address / PAGE_BYTES; page <= end / PAGE_BYTES; page++) {
        FOR_EACH (const struct word, patch, list_at(patches, as_key(page))) {
            for (remote_addr at = MAX(patch->address, request->address);
                 at < MIN(patch->address + 4, end); at++)
                ((uint8_t *)request->buffer)[at - request->address] =
                    (uint8_t)(patch->value >> 8 * (at - patch->address));
        }
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void __real_target_read_batch(struct target *target, struct read_request *requests, size_t count);
void __wrap_target_read_batch(struct target *target, struct read_request *requests, size_t count);
bool __wrap_target_read(struct target *target, remote_addr address, void *buffer, size_t length);

void __wrap_target_read_batch(struct target *target, struct read_request *requests, size_t count)
{
    __real_target_read_batch(target, requests, count);
    for (size_t i = 0; i < count; i++)
        if (requests[i].done)
            (seen ? remember : overwrite)(&requests[i]);
}

bool __wrap_target_read(struct target *target, remote_addr address, void *buffer, size_t length)
{
    struct read_request request = {address, buffer, length, false};
    __wrap_target_read_batch(target, &request, 1);
    return request.done;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/** Absurd lengths, fields that are a little off, and pointers to a neighbour or back to here. */
static uint64_t changed_value(struct change change, const struct word *word)
{
    static const uint64_t extremes[] = {0,         1,          INT32_MAX, 0x80000000,
                                        INT64_MAX, UINT64_MAX, 1 << 20,   UINT64_C(1) << 63};
    uint64_t amount = (uint64_t)(int64_t)change.amount;
    switch (change.how / 2 % 6) {
    case 0:
        return extremes[amount % G_N_ELEMENTS(extremes)];
    case 1:
        return word->value + amount;
    case 2:
        return word->value ^ UINT64_C(1) << amount % 64;
    case 3:
        return (word->address + (uint64_t)(change.amount / 2)) & ~UINT64_C(7);
    case 4:
        return (word->address + (uint64_t)(change.amount / 2)) >> 3;
    default:
        return g_array_index(words, struct word, (change.word % words->len + amount) % words->len)
            .value;
    }
}

static void add_patch(remote_addr address, uint64_t value)
{
    GPtrArray *list = list_at(patches, as_key(address / PAGE_BYTES));
    g_ptr_array_set_free_func(list, g_free);
    g_ptr_array_add(list, g_memdup2(&(struct word){address, value}, sizeof(struct word)));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *source = getenv("POOLSCOPE_FUZZ_SOURCE");
    struct session_setup setup = fuzz_setup();
    if (!words) {
        words = ARRAY_OF(struct word);
        seen = address_table_new(nullptr);
        patches = address_table_new((GDestroyNotify)g_ptr_array_unref);
        if (!source || !fuzz_exercise(source, &setup) || words->len == 0)
            g_error("POOLSCOPE_FUZZ_SOURCE must name a core or a process that can be read");
        g_clear_pointer(&seen, g_hash_table_unref);
    }
    g_hash_table_remove_all(patches);
    for (struct change change; length >= sizeof change;
         bytes += sizeof change, length -= sizeof change) {
        memcpy(&change, bytes, sizeof change);
        const struct word *word = &g_array_index(words, struct word, change.word % words->len);
        uint64_t value = changed_value(change, word);
        add_patch(word->address, value);
        if (change.how % 2)
            add_patch(word->address + 4, value >> 32);
    }
    fuzz_exercise(source, &setup);
    return 0;
}
