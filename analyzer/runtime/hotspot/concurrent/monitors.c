#include "runtime/hotspot/concurrent/monitors.h"

#include <stdlib.h>

#include "runtime/hotspot/concurrent/unmounted.h"

enum {
    OWNER_ANONYMOUS = 1,
    FIRST_OWNER_ID = 3,
    MAX_LOCK_STACK = 64,
};

/* Each part is built when it is first needed. */
struct monitors {
    GHashTable *by_address; /* struct java_thread, by its JavaThread or its carrier's */
    GPtrArray *by_stack;    /* the same threads, in the order of their stacks */
    GHashTable *by_lock;    /* the same, by each object on their lock stacks */
    GHashTable *classes;    /* those being initialised, by address and by what their mirrors hold */
};

void monitors_free(struct monitors *monitors)
{
    if (!monitors)
        return;
    g_hash_table_unref(monitors->by_address);
    g_ptr_array_unref(monitors->by_stack);
    g_clear_pointer(&monitors->by_lock, g_hash_table_unref);
    g_clear_pointer(&monitors->classes, g_hash_table_unref);
    g_free(monitors);
}

static int by_stack_base(const void *left, const void *right)
{
    remote_addr a = (*(struct java_thread *const *)left)->platform->stack_base;
    remote_addr b = (*(struct java_thread *const *)right)->platform->stack_base;
    return (a > b) - (a < b);
}

static struct monitors *monitors_of(struct waiting *waiting)
{
    if (waiting->monitors)
        return waiting->monitors;
    struct monitors *monitors = waiting->monitors = g_new0(struct monitors, 1);
    monitors->by_address = address_table_new(nullptr);
    monitors->by_stack = g_ptr_array_new();
    const GArray *threads = waiting->survey->reading->threads;
    // A mounted virtual thread comes after its carrier, and takes its place.
    FOR_EACH_VALUE (struct java_thread, thread, threads)
        if (thread->platform)
            g_hash_table_insert(monitors->by_address, as_key(thread->platform->address), thread);
    FOR_EACH_VALUE (struct java_thread, thread, threads)
        if (thread->platform &&
            g_hash_table_lookup(monitors->by_address, as_key(thread->platform->address)) == thread)
            g_ptr_array_add(monitors->by_stack, thread);
    g_ptr_array_sort(monitors->by_stack, by_stack_base);
    return monitors;
}

static int stack_position(const void *key, const void *element)
{
    remote_addr address = *(const remote_addr *)key;
    const struct vm_thread *thread = (*(struct java_thread *const *)element)->platform;
    if (address >= thread->stack_base)
        return 1;
    return thread->stack_base - address <= thread->stack_size ? 0 : -1;
}

static const struct java_thread *owner_of_stack(const struct monitors *monitors,
                                                remote_addr address)
{
    struct java_thread *const *found =
        bsearch(&address, monitors->by_stack->pdata, monitors->by_stack->len, sizeof(gpointer),
                stack_position);
    return found ? *found : nullptr;
}

static uint64_t live_field(struct heap *heap, remote_addr base, struct vm_field field)
{
    return field.present ? memory_uint(heap->memory, base + field.at, field.width) : 0;
}

static void index_lock_stacks(struct heap *heap, struct monitors *monitors)
{
    const struct vm *vm = heap->vm;
    monitors->by_lock = address_table_new(nullptr);
    FOR_EACH (struct java_thread, thread, monitors->by_stack) {
        remote_addr locks = thread->platform->address + vm->lock_stack.at;
        remote_addr end = thread->platform->address + live_field(heap, locks, vm->lock_stack_top);
        remote_addr slot = locks + vm->lock_stack_base.at;
        for (unsigned i = 0; slot < end && i < MAX_LOCK_STACK; i++, slot += WORD_BYTES)
            g_hash_table_insert(monitors->by_lock, as_key(heap_load_root(heap, slot, WORD_BYTES)),
                                thread);
    }
}

static const struct java_thread *owner_of(struct waiting *waiting, struct monitor monitor)
{
    struct heap *heap = waiting->heap;
    const struct vm *vm = heap->vm;
    uint64_t owner = live_field(heap, monitor.address, vm->monitor_owner);
    if (vm->monitor_owner_id.present && owner >= FIRST_OWNER_ID)
        return reading_find_id(waiting->survey->reading, owner);
    struct monitors *monitors = monitors_of(waiting);
    if (owner != OWNER_ANONYMOUS)
        return g_hash_table_lookup(monitors->by_address, as_key(owner))
                   ?: owner_of_stack(monitors, owner);
    if (!monitors->by_lock) {
        index_lock_stacks(heap, monitors);
        unmounted_index_locks(waiting, monitors->by_lock);
    }
    return g_hash_table_lookup(monitors->by_lock, as_key(monitor.object))
               ?: owner_of_stack(monitors,
                                 live_field(heap, monitor.address, vm->monitor_stack_locker));
}

static remote_addr mounted_monitor(struct heap *heap, const struct java_thread *thread)
{
    remote_addr self = thread->platform->address;
    // A thread that was notified wants the monitor back, but is still listed as waiting in it.
    remote_addr address = thread->pause == PAUSE_MONITOR_ENTER
                              ? live_field(heap, self, heap->vm->pending_monitor)
                              : 0;
    return address ?: live_field(heap, self, heap->vm->waiting_monitor);
}

struct monitor monitor_of(const struct waiting *waiting, struct java_thread *thread)
{
    struct heap *heap = waiting->heap;
    const struct vm *vm = heap->vm;
    remote_addr address =
        thread->platform ? mounted_monitor(heap, thread) : unmounted_monitor(waiting, thread);
    if (!address)
        return (struct monitor){};
    oop object = heap_load_vm_field(heap, address + vm->monitor_object.at, vm->handles);
    return (struct monitor){address, heap_class(heap, object) ? object : 0};
}

static const char *lock_type(struct heap *heap, oop object)
{
    const struct klass *mirrored = heap_mirrored(heap, object);
    return mirrored ? mirrored->type : heap_type(heap, object);
}

struct awaited *monitor_await_entry(struct waiting *waiting, struct monitor monitor)
{
    struct awaited *awaited = awaited_find(waiting, monitor.object, ASPECT_MONITOR);
    if (awaited)
        return awaited;
    awaited = awaited_add(waiting, monitor.object, ASPECT_MONITOR, WAIT_LOCK,
                          lock_type(waiting->heap, monitor.object));
    const struct java_thread *owner = awaited ? owner_of(waiting, monitor) : nullptr;
    if (owner)
        awaited_prove(waiting, awaited, (struct wait_edge){.thread = owner->thread});
    return awaited;
}

/* The lock is in a different field of the mirror in each release, some of them unlisted. */
static void index_classes(struct heap *heap, struct monitors *monitors)
{
    const struct vm *vm = heap->vm;
    monitors->classes = address_table_new(nullptr);
    g_autoptr(GArray) all = classes_below(heap->classes, vm_static(vm, vm->object_class));
    FOR_EACH_VALUE (const remote_addr, address, all) {
        if ((int64_t)vm_read(vm, *address, vm->class_state) != vm->being_initialised)
            continue;
        struct klass *klass = classes_at(heap->classes, *address);
        if (!klass || klass->is_array)
            continue;
        g_hash_table_insert(monitors->classes, as_key(*address), klass);
        oop mirror = heap_mirror(heap, *address);
        uint32_t bytes = heap_is(heap, mirror, IS_CLASS) ? heap_class(heap, mirror)->bytes : 0;
        for (uint32_t at = WORD_BYTES; at < MIN(bytes, PAGE_BYTES); at += heap->reference_bytes)
            g_hash_table_insert(monitors->classes, as_key(heap_load(heap, mirror + at)), klass);
    }
}

static const struct klass *class_in_progress(struct waiting *waiting, remote_addr key)
{
    struct monitors *monitors = monitors_of(waiting);
    if (!monitors->classes)
        index_classes(waiting->heap, monitors);
    return g_hash_table_lookup(monitors->classes, as_key(key));
}

struct awaited *monitor_await_class(struct waiting *waiting, oop lock)
{
    const struct vm *vm = waiting->heap->vm;
    struct awaited *awaited = awaited_find(waiting, lock, ASPECT_END);
    if (awaited)
        return awaited;
    const struct klass *klass = class_in_progress(waiting, lock);
    if (!klass)
        return nullptr;
    awaited = awaited_add(waiting, lock, ASPECT_END, WAIT_CLASS_INIT, klass->type);
    const struct java_thread *owner = g_hash_table_lookup(
        waiting->monitors->by_address, as_key(vm_read(vm, klass->address, vm->class_initialiser)));
    if (awaited && owner)
        awaited_prove(waiting, awaited, (struct wait_edge){.thread = owner->thread});
    return awaited;
}

/* A waiting thread notes the class in a field of its own, which the tables do not list. */
struct awaited *monitor_await_noted_class(struct waiting *waiting, const struct java_thread *thread)
{
    const struct vm *vm = waiting->heap->vm;
    remote_addr self = thread->platform ? thread->platform->address : 0;
    for (int64_t at = 0; self && at < MIN(vm->thread_bytes, PAGE_BYTES); at += WORD_BYTES) {
        remote_addr word = memory_word(waiting->heap->memory, self + (uint64_t)at);
        const struct klass *klass = class_in_progress(waiting, word);
        if (klass && klass->address == word && vm_read(vm, word, vm->class_initialiser) != self)
            return monitor_await_class(waiting, word);
    }
    return nullptr;
}
