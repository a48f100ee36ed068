/* Shenandoah leaves an object's new address in the header of its old copy. */
#include "runtime/hotspot/heap/forwarding.h"

enum {
    FORWARDED = 3,
};

struct shenandoah {
    struct forwarding base;
    remote_addr start;
    remote_addr regions;
    uint64_t region_count;
    unsigned region_shift;
    struct vm_field state;
    uint64_t evacuated[2]; /* the states of a region whose objects all move */
};

static bool is_evacuated(const struct shenandoah *gc, remote_addr object)
{
    uint64_t index = (object - gc->start) >> gc->region_shift;
    if (index >= gc->region_count)
        return false;
    remote_addr region = memory_word(gc->base.vm->memory, gc->regions + index * WORD_BYTES);
    uint64_t state = memory_uint(gc->base.memory, region + gc->state.at, gc->state.width);
    return state == gc->evacuated[0] || state == gc->evacuated[1];
}

static remote_addr resolve(struct forwarding *forwarding, uint64_t stored, bool *due)
{
    uint64_t header = memory_word(forwarding->memory, stored);
    if ((header & FORWARDED) == FORWARDED && header != FORWARDED)
        return header - FORWARDED;
    *due = is_evacuated((struct shenandoah *)forwarding, stored);
    return stored;
}

struct forwarding *shenandoah_new(const struct vm *vm)
{
    static const struct forwarding_ops ops = {.resolve = resolve};
    const struct tables *tables = vm->tables;
    remote_addr heap = vm_static(vm, vm->heap);
    struct shenandoah gc = {
        .base.ops = &ops,
        .start = vm_read(vm, heap, vm->heap_reserved),
        .regions = vm_read(vm, heap, tables_field(tables, "ShenandoahHeap::_regions", 8)),
        .region_count = vm_read(vm, heap, tables_field(tables, "ShenandoahHeap::_num_regions", 8)),
        .region_shift =
            vm_static(vm, tables_field(tables, "ShenandoahHeapRegion::RegionSizeBytesShift", 8)) %
            64,
        .state = tables_field(tables, "ShenandoahHeapRegion::_state", 4),
        .evacuated = {(uint64_t)tables_number(tables, "ShenandoahHeapRegion::_cset", -1),
                      (uint64_t)tables_number(tables, "ShenandoahHeapRegion::_pinned_cset", -1)},
    };
    // Builds that export no regions are older than the forwarding pointer in the header.
    return gc.regions && gc.region_shift && gc.state.present ? g_memdup2(&gc, sizeof gc) : nullptr;
}
