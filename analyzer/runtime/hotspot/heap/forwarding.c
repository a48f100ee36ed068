#include "runtime/hotspot/heap/forwarding.h"

#include "base/each.h"

struct forwarding *forwarding_new(const struct vm *vm, struct memory *memory,
                                  const char **unreadable)
{
    struct forwarding *forwarding = nullptr;
    if (vm_uses(vm, "UseZGC")) {
        forwarding = zgc_new(vm);
        *unreadable = forwarding ? nullptr : "the layout of this JVM's ZGC is unknown";
    } else if (vm_uses(vm, "UseShenandoahGC")) {
        forwarding = shenandoah_new(vm);
        *unreadable = forwarding ? nullptr : "the layout of this JVM's Shenandoah is unknown";
    }
    if (forwarding) {
        forwarding->vm = vm;
        forwarding->memory = memory;
        forwarding->due = address_table_new(nullptr);
    }
    return forwarding;
}

void forwarding_free(struct forwarding *forwarding)
{
    if (!forwarding)
        return;
    g_hash_table_unref(forwarding->due);
    g_free(forwarding);
}

void forwarding_restart(struct forwarding *forwarding)
{
    g_hash_table_remove_all(forwarding->due);
    if (forwarding->ops->restart)
        forwarding->ops->restart(forwarding);
}

remote_addr forwarding_resolve(struct forwarding *forwarding, uint64_t stored)
{
    bool due = false;
    remote_addr address = forwarding->ops->resolve(forwarding, stored, &due);
    if (due && !g_hash_table_contains(forwarding->due, as_key(stored)))
        g_hash_table_insert(forwarding->due, as_key(stored), as_key(address));
    return address;
}

bool forwarding_overtaken(struct forwarding *forwarding)
{
    if (g_hash_table_size(forwarding->due) == 0)
        return false;
    memory_forget(forwarding->memory);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, forwarding->due);
    for (gpointer stored, address; g_hash_table_iter_next(&iterator, &stored, &address);) {
        bool due = false;
        if (forwarding->ops->resolve(forwarding, from_key(stored), &due) != from_key(address))
            return true;
    }
    return memory_raced(forwarding->memory);
}
