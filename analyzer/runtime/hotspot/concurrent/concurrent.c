#include "runtime/hotspot/concurrent/concurrent.h"

#include "runtime/hotspot/concurrent/executors.h"
#include "runtime/hotspot/concurrent/locals.h"
#include "runtime/hotspot/concurrent/lore.h"
#include "runtime/hotspot/concurrent/waits.h"
#include "runtime/hotspot/scan/scan.h"

struct concurrent {
    struct lore *lore;
    struct locals *locals;
    struct scan *scan;
    uint64_t found_at;
};

struct concurrent *concurrent_new(const struct catalog *catalog, struct heap *heap)
{
    struct concurrent *concurrent = g_new0(struct concurrent, 1);
    concurrent->lore = lore_new(catalog, heap->vm, heap->classes);
    concurrent->locals = locals_new();
    concurrent->scan = scan_new();
    return concurrent;
}

void concurrent_free(struct concurrent *concurrent)
{
    if (!concurrent)
        return;
    scan_free(concurrent->scan);
    locals_free(concurrent->locals);
    lore_free(concurrent->lore);
    g_free(concurrent);
}

bool concurrent_read(struct concurrent *concurrent, struct reading *reading, int64_t began_ns)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new_with_free_func((GDestroyNotify)pool_free);
    g_autoptr(GHashTable) by_object = address_table_new(nullptr);
    g_autofree struct recall *recalls = g_new0(struct recall, reading->platform_count);
    struct survey survey = {
        .reading = reading,
        .heap = reading->heap,
        .lore = concurrent->lore,
        .now_ns = began_ns,
        .pools = pools,
        .by_object = by_object,
        .recalls = recalls,
        .found_at = &concurrent->found_at,
    };
    if (!executors_read(&survey)) {
        snapshot_clear_relations(reading->snapshot);
        return false;
    }
    struct snapshot *snapshot = reading->snapshot;
    if (!reading->plan->diagnose)
        snapshot->waits_unread = snapshot->locals_unread = "only stacks and pools were read";
    if (!waits_read(&survey))
        snapshot->waits_unread = snapshot->incomplete =
            "the collector left no time to read what threads wait for";
    if (reading->plan->diagnose && !locals_read(concurrent->locals, &survey))
        snapshot->locals_unread = "the collector left no time to read the thread-locals";
    // Last, since it takes long, and the rest should be near to one instant.
    if (reading->plan->scan_heap)
        scan_heap(concurrent->scan, &survey);
    return true;
}
