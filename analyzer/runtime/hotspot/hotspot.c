#include "runtime/hotspot/hotspot.h"

#include "runtime/hotspot/concurrent/concurrent.h"
#include "runtime/hotspot/stack/threads.h"
#include "runtime/hotspot/virtual/containers.h"
#include "runtime/hotspot/virtual/virtual_threads.h"

#define LIBRARY "libjvm.so"

struct hotspot {
    const struct catalog *catalog;
    struct vm *vm;
    struct classes *classes;
    struct heap *heap;
    struct concurrent *concurrent;
    struct counters counters;
    struct landmarks landmarks;
    const char *program;
    const char *product;
    const char *version;
    GArray *threads; /* struct vm_thread, of the last sample; nullptr before the first */
};

bool hotspot_detect(struct target *target)
{
    // OpenJ9 has a library of the same name.
    return target_find_mapping(target, LIBRARY) && !openj9_detect(target);
}

bool openj9_detect(struct target *target)
{
    return target_find_mapping(target, "libj9vm*.so");
}

struct hotspot *hotspot_open(struct target *target, const struct catalog *catalog,
                             struct names *names, GError **error)
{
    struct vm *vm = vm_new(target, target_find_mapping(target, LIBRARY), names, error);
    if (!vm)
        return nullptr;
    if (!vm_static(vm, vm->call_stub_return) || !vm_static(vm, vm->object_class) ||
        !vm_static(vm, vm->thread_count)) {
        fail(error, ERROR_UNREADABLE, "the JVM in this process has not started yet, or has ended");
        vm_free(vm);
        return nullptr;
    }
    struct hotspot *hotspot = g_new0(struct hotspot, 1);
    hotspot->catalog = catalog;
    hotspot->vm = vm;
    hotspot->classes = classes_new(vm);
    counters_find(&hotspot->counters, vm);
    hotspot->heap = heap_new(vm, hotspot->classes, &hotspot->counters);
    hotspot->concurrent = concurrent_new(catalog, hotspot->heap);
    hotspot->program = counters_program(&hotspot->counters, vm);
    hotspot->product = vm_product(vm);
    hotspot->version = vm_version(vm);
    return hotspot;
}

void hotspot_free(struct hotspot *hotspot)
{
    if (!hotspot)
        return;
    g_clear_pointer(&hotspot->threads, g_array_unref);
    concurrent_free(hotspot->concurrent);
    heap_free(hotspot->heap);
    classes_free(hotspot->classes);
    vm_free(hotspot->vm);
    g_free(hotspot);
}

static struct snapshot *describe_process(struct hotspot *hotspot)
{
    // A JVM that was opened as it started had yet to make its counters.
    if (!hotspot->program) {
        counters_find(&hotspot->counters, hotspot->vm);
        hotspot->program = counters_program(&hotspot->counters, hotspot->vm);
    }
    struct snapshot *snapshot = snapshot_new();
    snapshot->runtime = "hotspot";
    snapshot->program = hotspot->program;
    snapshot->product = hotspot->product;
    snapshot->version = hotspot->version;
    counters_read_pauses(&hotspot->counters, hotspot->vm, &snapshot->gc_ns, &snapshot->gc_count);
    return snapshot;
}

static void give_up_on_heap(struct reading *reading)
{
    struct snapshot *snapshot = reading->snapshot;
    const char *reason = reading->heap->unreadable
                             ? reading->heap->unreadable
                             : "the heap could not be read while the collector was moving objects";
    snapshot->executors_unread = snapshot->waits_unread = snapshot->locals_unread = reason;
    snapshot->incomplete = reason;
}

static void read_all(struct hotspot *hotspot, struct reading *reading)
{
    int64_t began_ns = target_monotonic_ns(hotspot->vm->target);
    bool readable = threads_read(reading);
    if (readable)
        virtual_threads_read(reading);
    if (!readable || !concurrent_read(hotspot->concurrent, reading, began_ns))
        give_up_on_heap(reading);
}

struct snapshot *hotspot_sample(struct hotspot *hotspot, const struct plan *plan, GError **error)
{
    g_autoptr(GArray) threads_before = g_steal_pointer(&hotspot->threads);
    if (threads_before)
        memory_forget(hotspot->vm->memory);
    classes_expire(hotspot->classes);
    heap_expire(hotspot->heap);
    g_autoptr(Snapshot) snapshot = describe_process(hotspot);
    struct reading reading = {
        .vm = hotspot->vm,
        .heap = hotspot->heap,
        .code = code_new(hotspot->vm, hotspot->classes),
        .catalog = hotspot->catalog,
        .plan = plan,
        .landmarks = &hotspot->landmarks,
        .snapshot = snapshot,
        .threads_before = threads_before,
        .threads = ARRAY_OF(struct java_thread),
        .by_id = g_hash_table_new(nullptr, nullptr),
        .frames = g_ptr_array_new(),
        .virtual_frames = g_array_sized_new(FALSE, TRUE, sizeof(struct activation), 1),
        .chunk_copy = g_byte_array_new(),
    };
    read_all(hotspot, &reading);
    containers_free(reading.containers);
    g_byte_array_unref(reading.chunk_copy);
    g_array_unref(reading.virtual_frames);
    g_ptr_array_unref(reading.frames);
    g_hash_table_unref(reading.by_id);
    g_array_unref(reading.threads);
    hotspot->threads = g_array_ref(reading.platform.threads);
    vm_threads_clear(&reading.platform);
    code_free(reading.code);
    if (plan->frugal) {
        memory_release(hotspot->vm->memory);
        memory_release(hotspot->heap->memory);
    }

    if (!target_check_alive(hotspot->vm->target, error))
        return nullptr;
    if (snapshot->threads->len == 0) {
        fail(error, ERROR_UNREADABLE, "the JVM's list of threads could not be read");
        return nullptr;
    }
    return g_steal_pointer(&snapshot);
}
