/* ZGC colours each reference, and keeps the new addresses of moved objects in side tables. */
#include "runtime/hotspot/heap/spaces.h"

#include "base/limits.h"

enum {
    YOUNG,
    OLD,
    GRANULE_SHIFT = 21,
    REMAPPED_SHIFT = 12, /* of the four bits that say which relocations a reference has seen */
    REMEMBERED = 0x30,
    ADDRESS_BITS = 47,
    ENTRY_OFFSET_BITS = 45,
    MAX_PROBES = 1 << 16,
    MAX_HEAP_STRUCTURE_BYTES = 1 << 20,
};

struct zgc {
    struct forwarding base;
    remote_addr maps[2]; /* by generation; a single one counts as young */
    remote_addr offset_mask_at;
    remote_addr bad_mask_at;
    uint64_t offset_mask;
    uint64_t good_mask;
    uint64_t bad_mask;
    uint64_t table_start;
    uint64_t table_shift;
    uint64_t table_length;
    uint64_t table_bytes;
    remote_addr heap;
    char letter;
};

/* Where a JDK has both kinds, the names of the older one have X for Z. */
struct lookup {
    const struct vm *vm;
    char letter;
    bool lacking;
};

static uint64_t place_of(struct lookup *lookup, const char *name)
{
    g_autofree char *spelled = g_strdelimit(g_strdup(name), "Z", lookup->letter);
    struct vm_field field = tables_field(lookup->vm->tables, spelled, 8);
    lookup->lacking |= !field.present;
    return field.at;
}

static remote_addr global_at(struct lookup *lookup, const char *name)
{
    struct memory *memory = lookup->vm->memory;
    g_autofree char *member = g_strconcat("ZGlobalsForVMStructs::", name, nullptr);
    remote_addr globals =
        memory_word(memory, place_of(lookup, "ZGlobalsForVMStructs::_instance_p"));
    return memory_word(memory, globals + place_of(lookup, member));
}

static void restart(struct forwarding *forwarding)
{
    struct zgc *gc = (struct zgc *)forwarding;
    gc->offset_mask = memory_word(forwarding->memory, gc->offset_mask_at);
    gc->good_mask = memory_word(forwarding->memory, forwarding->colour);
    gc->bad_mask = memory_word(forwarding->memory, gc->bad_mask_at);
}

/* Thomas Wang's 32-bit integer hash, with which the collector places its entries. */
static uint32_t hash_of(uint32_t key)
{
    key = ~key + (key << 15);
    key ^= key >> 12;
    key += key << 2;
    key ^= key >> 4;
    key *= 2057;
    return key ^ (key >> 16);
}

static remote_addr table_of(const struct zgc *gc, unsigned generation, uint64_t offset)
{
    return memory_word(gc->base.memory,
                       gc->maps[generation] + (offset >> GRANULE_SHIFT) * WORD_BYTES);
}

static uint64_t forward(const struct zgc *gc, remote_addr table, uint64_t offset, bool *due)
{
    struct memory *memory = gc->base.memory;
    if (!table)
        return offset;
    uint64_t key = (offset - memory_word(memory, table + gc->table_start)) >>
                   memory_word(memory, table + gc->table_shift) % 64;
    uint64_t mask = memory_word(memory, table + gc->table_length) - 1;
    uint64_t first = hash_of((uint32_t)key);
    for (uint64_t at = first; at < first + MAX_PROBES; at++) {
        uint64_t entry = memory_word(memory, table + gc->table_bytes + (at & mask) * WORD_BYTES);
        if (!(entry & 1))
            break;
        if (entry >> (ENTRY_OFFSET_BITS + 1) == key)
            return (entry >> 1) & ((UINT64_C(1) << ENTRY_OFFSET_BITS) - 1);
    }
    *due = true;
    return offset;
}

static remote_addr resolve_single(struct forwarding *forwarding, uint64_t stored, bool *due)
{
    const struct zgc *gc = (struct zgc *)forwarding;
    uint64_t offset = stored & gc->offset_mask;
    if (stored & gc->bad_mask)
        offset = forward(gc, table_of(gc, YOUNG, offset), offset, due);
    return offset | gc->good_mask;
}

static unsigned colour_of(uint64_t bits)
{
    return (unsigned)__builtin_ctzll((bits >> REMAPPED_SHIFT & 15) | 8);
}

static remote_addr resolve_generational(struct forwarding *forwarding, uint64_t stored, bool *due)
{
    const struct zgc *gc = (struct zgc *)forwarding;
    if (stored <= UINT16_MAX)
        return 0;
    // A reference in a stack has no colour, so either generation may have moved its object.
    bool coloured = stored >> ADDRESS_BITS;
    unsigned behind = coloured ? colour_of(stored) ^ colour_of(gc->good_mask) : 3;
    remote_addr address = coloured ? stored >> (REMAPPED_SHIFT + 1 + colour_of(stored)) : stored;
    if (!behind)
        return address;
    uint64_t offset = address & gc->offset_mask;
    bool in_old_field = coloured && (stored & REMEMBERED) == REMEMBERED;
    remote_addr table =
        behind == 1 || (behind == 3 && !in_old_field) ? table_of(gc, YOUNG, offset) : 0;
    if (!table && behind != 1)
        table = table_of(gc, OLD, offset);
    return address - offset + forward(gc, table, offset, due);
}

/* The generations are not exported. Each starts with its id and two pointers into the heap. */
static void find_generations(struct zgc *gc, struct lookup *lookup, remote_addr heap)
{
    struct memory *memory = lookup->vm->memory;
    remote_addr allocator = heap + place_of(lookup, "ZHeap::_page_allocator");
    remote_addr pages = heap + place_of(lookup, "ZHeap::_page_table");
    uint64_t map = place_of(lookup, "ZForwardingTable::_map") +
                   place_of(lookup, "ZGranuleMapForForwarding::_map");
    uint64_t bytes = (uint64_t)tables_number(lookup->vm->tables, "sizeof ZHeap", 0);
    for (remote_addr at = heap; at < heap + MIN(bytes, MAX_HEAP_STRUCTURE_BYTES);
         at += WORD_BYTES) {
        struct {
            uint64_t id, allocator, pages;
        } head;
        memory_read(memory, at, &head, sizeof head);
        if (head.allocator == allocator && head.pages == pages && (uint8_t)head.id <= OLD)
            gc->maps[(uint8_t)head.id] = memory_word(memory, at + sizeof head + map);
    }
    lookup->lacking |= !gc->maps[YOUNG] || !gc->maps[OLD];
}

bool zgc_list_pages(const struct forwarding *forwarding, GArray *spaces)
{
    const struct zgc *gc = (const struct zgc *)forwarding;
    struct memory *memory = forwarding->memory;
    struct lookup lookup = {forwarding->vm, gc->letter, false};
    remote_addr map = memory_word(memory, gc->heap + place_of(&lookup, "ZHeap::_page_table") +
                                              place_of(&lookup, "ZPageTable::_map") +
                                              place_of(&lookup, "ZGranuleMapForPageTable::_map"));
    uint64_t start_at =
        place_of(&lookup, "ZPage::_virtual") + place_of(&lookup, "ZVirtualMemory::_start");
    uint64_t top_at = place_of(&lookup, "ZPage::_top");
    // The generational heap has one view, which starts right above the largest offset.
    remote_addr base = gc->bad_mask_at ? gc->good_mask : gc->offset_mask + 1;
    uint64_t granules = MIN(gc->offset_mask >> GRANULE_SHIFT, MAX_GRANULES);
    for (uint64_t i = 0; i <= granules && !lookup.lacking && !memory_raced(memory); i++) {
        remote_addr page = memory_word(memory, map + i * WORD_BYTES);
        if (!page || memory_word(memory, page + start_at) >> GRANULE_SHIFT != i)
            continue;
        struct space space = {base + (i << GRANULE_SHIFT),
                              base + (memory_word(memory, page + top_at) & gc->offset_mask)};
        if (space.end > space.start)
            g_array_append_val(spaces, space);
    }
    return !lookup.lacking;
}

struct forwarding *zgc_new(const struct vm *vm)
{
    static const struct forwarding_ops single = {restart, resolve_single};
    static const struct forwarding_ops generational = {restart, resolve_generational};
    bool older = g_hash_table_contains(vm->options, "ZGenerational") &&
                 !vm_uses(vm, "ZGenerational") && tables_number(vm->tables, "sizeof XHeap", 0);
    struct lookup lookup = {vm, older ? 'X' : 'Z', false};
    remote_addr heap = vm_static(vm, vm->heap) + place_of(&lookup, "ZCollectedHeap::_heap");
    struct zgc gc = {
        .heap = heap,
        .letter = lookup.letter,
        .offset_mask_at = global_at(&lookup, "_ZAddressOffsetMask"),
        .table_start = place_of(&lookup, "ZForwarding::_virtual") +
                       place_of(&lookup, "ZVirtualMemory::_start"),
        .table_shift = place_of(&lookup, "ZForwarding::_object_alignment_shift"),
        .table_length = place_of(&lookup, "ZForwarding::_entries"),
        .table_bytes = (uint64_t)tables_number(
            vm->tables, older ? "sizeof XForwarding" : "sizeof ZForwarding", 0),
    };
    if (older || tables_field(vm->tables, "ZHeap::_forwarding_table", 8).present) {
        gc.base.ops = &single;
        gc.base.colour = global_at(&lookup, "_ZAddressGoodMask");
        gc.bad_mask_at = global_at(&lookup, "_ZAddressWeakBadMask");
        gc.maps[YOUNG] =
            memory_word(vm->memory, heap + place_of(&lookup, "ZHeap::_forwarding_table") +
                                        place_of(&lookup, "ZForwardingTable::_map") +
                                        place_of(&lookup, "ZGranuleMapForForwarding::_map"));
    } else {
        gc.base.ops = &generational;
        gc.base.colour = global_at(&lookup, "_ZPointerLoadGoodMask");
        find_generations(&gc, &lookup, heap);
    }
    return lookup.lacking || !gc.table_bytes ? nullptr : g_memdup2(&gc, sizeof gc);
}
