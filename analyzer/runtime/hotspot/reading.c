#include "runtime/hotspot/reading.h"

#include "runtime/hotspot/virtual/containers.h"

struct java_thread *reading_add_thread(struct reading *reading, uint64_t id)
{
    struct java_thread added = {.thread = snapshot_add_thread(reading->snapshot)};
    added.thread->id = id;
    g_array_append_val(reading->threads, added);
    g_hash_table_insert(reading->by_id, as_key(id), as_key(reading->threads->len));
    return reading_thread(reading, added.thread->index);
}

struct java_thread *reading_find_id(const struct reading *reading, uint64_t id)
{
    uint64_t position = from_key(g_hash_table_lookup(reading->by_id, as_key(id)));
    return position ? reading_thread(reading, (unsigned)position - 1) : nullptr;
}

struct java_thread *reading_find_object(const struct reading *reading, oop object)
{
    if (!heap_is(reading->heap, object, IS_THREAD))
        return nullptr;
    return reading_find_id(reading, (uint64_t)heap_int(reading->heap, object, "tid", 0));
}

oop thread_object(const struct reading *reading, struct java_thread *thread)
{
    const struct vm *vm = reading->vm;
    if (thread->epoch == reading->heap->epoch)
        return thread->object;
    if (!thread->platform)
        return containers_find_again(reading->containers, thread);
    const struct vm_thread *platform = thread->platform;
    oop object =
        thread->thread->is_virtual
            ? heap_load_vm_field(reading->heap, platform->address + vm->mounted_object.at, true)
            : heap_load_root(reading->heap, platform->object_slot, WORD_BYTES);
    if (reading_find_object(reading, object) != thread)
        return 0;
    thread->epoch = reading->heap->epoch;
    return thread->object = object;
}

oop thread_holder(struct heap *heap, oop thread)
{
    return heap->vm->mounted_object.present ? heap_ref(heap, thread, "holder") : thread;
}

void reading_note(struct reading *reading, const char *note)
{
    add_once(reading->snapshot->notes, names_string(reading->vm->names, note));
}
