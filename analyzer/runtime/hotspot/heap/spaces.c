#include "runtime/hotspot/heap/spaces.h"

#include "base/each.h"
#include "base/limits.h"

#define SPACE_BOTTOM "Space::_bottom|ContiguousSpace::_bottom"
#define SPACE_TOP "ContiguousSpace::_top"
#define MUTABLE_BOTTOM "MutableSpace::_bottom|ImmutableSpace::_bottom"
#define MUTABLE_TOP "MutableSpace::_top"

struct finder {
    struct heap *heap;
    remote_addr collector;
    GArray *spaces;
    bool lacking;
};

static struct vm_field field_of(struct finder *finder, const char *names)
{
    struct vm_field field = tables_field(finder->heap->vm->tables, names, WORD_BYTES);
    finder->lacking |= !field.present;
    return field;
}

/* @owner is 0 for a static field. */
static uint64_t follow(struct finder *finder, remote_addr owner, const char *names)
{
    return memory_word(finder->heap->memory, owner + field_of(finder, names).at);
}

static void add_space(struct finder *finder, remote_addr owner, const char *bottom, const char *top)
{
    struct space space = {follow(finder, owner, bottom), follow(finder, owner, top)};
    if (space.start && space.end > space.start)
        g_array_append_val(finder->spaces, space);
}

static void add_regions(struct finder *finder, remote_addr table, uint64_t count,
                        const char *bottom, const char *top)
{
    for (uint64_t i = 0; i < MIN(count, MAX_REGIONS) && !finder->lacking; i++) {
        remote_addr region = memory_word(finder->heap->memory, table + i * WORD_BYTES);
        if (region)
            add_space(finder, region, bottom, top);
    }
}

static void find_g1(struct finder *finder)
{
    remote_addr table =
        finder->collector + field_of(finder, "G1CollectedHeap::_hrm").at +
        field_of(finder, "G1HeapRegionManager::_regions|HeapRegionManager::_regions").at;
    add_regions(finder, follow(finder, table, "G1HeapRegionTable::_base"),
                follow(finder, table, "G1HeapRegionTable::_length"),
                "G1HeapRegion::_bottom|HeapRegion::_bottom|Space::_bottom",
                "G1HeapRegion::_top|HeapRegion::_top|G1ContiguousSpace::_top|"
                "G1OffsetTableContigSpace::_top");
}

static void find_shenandoah(struct finder *finder)
{
    add_regions(finder, follow(finder, finder->collector, "ShenandoahHeap::_regions"),
                follow(finder, finder->collector, "ShenandoahHeap::_num_regions"),
                "ShenandoahHeapRegion::_bottom", "ShenandoahHeapRegion::_top");
}

static void find_parallel(struct finder *finder)
{
    remote_addr young = follow(finder, 0, "ParallelScavengeHeap::_young_gen");
    remote_addr old = follow(finder, 0, "ParallelScavengeHeap::_old_gen");
    remote_addr spaces[] = {follow(finder, young, "PSYoungGen::_eden_space"),
                            follow(finder, young, "PSYoungGen::_from_space"),
                            follow(finder, old, "PSOldGen::_object_space")};
    for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++)
        add_space(finder, spaces[i], MUTABLE_BOTTOM, MUTABLE_TOP);
}

/* The serial collector, and CMS. JDK 8 has an array of the two generations. */
static void find_generations(struct finder *finder)
{
    const struct vm *vm = finder->heap->vm;
    bool in_array = tables_field(vm->tables, "GenCollectedHeap::_gens", WORD_BYTES).present;
    remote_addr young =
        follow(finder, finder->collector,
               "SerialHeap::_young_gen|GenCollectedHeap::_young_gen|GenCollectedHeap::_gens");
    remote_addr old =
        follow(finder, finder->collector + (in_array ? WORD_BYTES : 0),
               "SerialHeap::_old_gen|GenCollectedHeap::_old_gen|GenCollectedHeap::_gens");
    add_space(finder, follow(finder, young, "DefNewGeneration::_eden_space"), SPACE_BOTTOM,
              SPACE_TOP);
    add_space(finder, follow(finder, young, "DefNewGeneration::_from_space"), SPACE_BOTTOM,
              SPACE_TOP);
    if (vm_uses(vm, "UseConcMarkSweepGC"))
        add_space(finder, follow(finder, old, "ConcurrentMarkSweepGeneration::_cmsSpace"),
                  SPACE_BOTTOM, "Space::_end");
    else
        add_space(finder,
                  follow(finder, old,
                         "TenuredGeneration::_the_space|OneContigSpaceCardGeneration::_the_space"),
                  SPACE_BOTTOM, SPACE_TOP);
}

GArray *spaces_in_use(struct heap *heap)
{
    const struct vm *vm = heap->vm;
    g_autoptr(GArray) spaces = ARRAY_OF(struct space);
    struct finder finder = {heap, vm_static(vm, vm->heap), spaces, false};
    if (vm_uses(vm, "UseZGC"))
        finder.lacking = !zgc_list_pages(heap->forwarding, spaces);
    else if (vm_uses(vm, "UseG1GC"))
        find_g1(&finder);
    else if (vm_uses(vm, "UseShenandoahGC"))
        find_shenandoah(&finder);
    else if (vm_uses(vm, "UseParallelGC"))
        find_parallel(&finder);
    else if (vm_uses(vm, "UseEpsilonGC"))
        add_space(&finder, follow(&finder, finder.collector, "EpsilonHeap::_space"), SPACE_BOTTOM,
                  SPACE_TOP);
    else
        find_generations(&finder);
    return finder.lacking ? nullptr : g_steal_pointer(&spaces);
}
