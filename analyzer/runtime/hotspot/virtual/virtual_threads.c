#include "runtime/hotspot/virtual/virtual_threads.h"

#include "base/clock.h"
#include "runtime/hotspot/stack/threads.h"
#include "runtime/hotspot/virtual/containers.h"
#include "runtime/hotspot/virtual/continuation.h"
#include "runtime/hotspot/virtual/pinning.h"

static constexpr int64_t PATIENCE_NS = 15 * NS_PER_S;

enum {
    BATCH_THREADS = 512,
    MAX_SLICE_BITS = 12,
    MAX_TASK_WRAPPERS = 8,
};

/* A thread that has been read, and counts once its unit has succeeded. */
struct sighting {
    oop object;
    uint64_t id;
    const char *name;
    const char *task;
    struct listed listed;
    bool lacks_locals;
    bool holds_locks;
    const struct stack *stack;
    enum thread_state state;
    enum pause pause;
    struct pinning pinning;
    unsigned carrier; /* its index plus one */
};

struct census {
    struct reading *reading;
    struct heap *heap;
    struct virtual_states states;
    bool in_use;
    bool known_layout;
    struct containers *containers;
    GArray *sightings;

    /* A collection voids a listing, so the slices shrink until one fits between two. */
    unsigned slice_bits;
    uint32_t slice_position; /* in slices of the smallest size */
    GArray *listing;
    unsigned listing_epoch; /* 0 once its slice is done */
    guint done;
};

/* The application's task, inside whatever the JDK wrapped it in. */
static const char *task_of(struct heap *heap, oop continuation)
{
    oop task = heap_ref(heap, heap_ref(heap, continuation, "target"), "val$task");
    const char *type = heap_type(heap, task);
    for (unsigned i = 0;
         type && strncmp(type, "java.", strlen("java.")) == 0 && i < MAX_TASK_WRAPPERS; i++) {
        task = heap_ref(heap, task, "task")
                   ?: heap_ref(heap, task, "callable")
                          ?: heap_ref(heap, task, "fn");
        type = heap_type(heap, task);
    }
    return type;
}

static struct sighting sight(struct heap *heap, oop thread, oop continuation)
{
    return (struct sighting){
        .object = thread,
        .id = (uint64_t)heap_int(heap, thread, "tid", 0),
        .name = heap_name(heap, heap_ref(heap, thread, "name")),
        .task = task_of(heap, continuation),
        .state = THREAD_RUNNABLE,
    };
}

static const struct stack *walked_stack(struct reading *reading, enum stack_end end)
{
    const GArray *frames = reading->virtual_frames;
    return threads_stack(reading, (const struct activation *)(void *)frames->data, frames->len, end,
                         true);
}

static const struct stack *mounted_stack(struct reading *reading, const struct vm_thread *carrier,
                                         oop continuation)
{
    enum stack_end end = carrier->mounted ? STACK_COMPLETE : carrier->end;
    continuation_start(reading, carrier);
    unsigned thawed = reading->virtual_frames->len;
    if (carrier->partly_frozen) {
        end = continuation_walk(reading, heap_ref(reading->heap, continuation, "tail"));
        end = reading->virtual_frames->len == thawed ? STACK_BROKEN : end;
    }
    return walked_stack(reading, end);
}

static void sight_mounted(struct census *census, const struct java_thread *carrier)
{
    struct heap *heap = census->heap;
    const struct vm_thread *platform = carrier->platform;
    // A carrier that was idle when its stack was read has picked up a thread since.
    if (!platform->mounted && platform->end == STACK_COMPLETE)
        return;
    oop thread = heap_load_vm_field(heap, platform->address + heap->vm->mounted_object.at, true);
    if (!heap_is(heap, thread, IS_VIRTUAL_THREAD))
        return;
    enum standing standing = state_of(&census->states, heap, thread).standing;
    oop continuation = continuation_of(census->reading, thread);
    struct sighting sighting = sight(heap, thread, continuation);
    sighting.carrier = carrier->thread->index + 1;
    sighting.stack = mounted_stack(census->reading, platform, continuation);
    sighting.pinning = pinning_of(census->reading, carrier, standing, census->states.monitors_pin);
    if (sighting.pinning.pin != PIN_NONE) {
        sighting.state = carrier->thread->state;
        sighting.pause = carrier->pause;
    }
    g_array_append_val(census->sightings, sighting);
}

static void sight_all_mounted(void *context, unsigned)
{
    struct census *census = context;
    const struct reading *reading = census->reading;
    struct klass *klass = reading->landmarks->virtual_thread;
    g_array_set_size(census->sightings, 0);
    // The class is always loaded, but initialised with the first virtual thread.
    census->in_use = heap_static_ref(census->heap, klass, "VTHREAD_SCOPE");
    census->known_layout = census->in_use && states_read(&census->states, census->heap, klass);
    for (unsigned i = 0; census->known_layout && i < reading->platform_count; i++)
        sight_mounted(census, reading_thread(reading, i));
}

static void describe_wait(struct heap *heap, struct sighting *sighting, struct virtual_state state)
{
    const struct stack *stack = sighting->stack;
    // The first updates of JDK 21 have one state for both kinds of parking.
    bool timed =
        state.timed || (stack->depth && g_str_has_suffix(stack->frames[0]->function, "Nanos"));
    sighting->state = timed ? THREAD_TIMED_WAITING : THREAD_WAITING;
    if (state.standing == STANDING_BLOCKED) {
        sighting->state = THREAD_BLOCKED;
        sighting->pause = PAUSE_MONITOR_ENTER;
    } else if (state.standing == STANDING_IN_WAIT) {
        sighting->pause = PAUSE_MONITOR_WAIT;
    } else if (heap_ref(heap, sighting->object, "parkBlocker") ||
               heap_ref(heap, sighting->object, "headStackableScopes")) {
        sighting->pause = PAUSE_PARK;
    }
}

static void sight_listed(struct census *census, struct listed listed, oop continuation, oop chunk)
{
    struct heap *heap = census->heap;
    struct virtual_state state = state_of(&census->states, heap, listed.object);
    if (state.standing == STANDING_ABSENT)
        return;
    struct sighting sighting = sight(heap, listed.object, continuation);
    sighting.listed = listed;
    sighting.lacks_locals = !heap_ref(heap, listed.object, "threadLocals") &&
                            !heap_ref(heap, listed.object, "inheritableThreadLocals");
    sighting.holds_locks = continuation_lock_count(heap, chunk) > 0;
    continuation_start(census->reading, nullptr);
    // One that is mounted by now has its frames on a carrier whose stack was read earlier.
    bool unmounted = state.standing != STANDING_MOUNTED && state.standing != STANDING_PINNED;
    enum stack_end end = unmounted ? continuation_walk(census->reading, chunk) : STACK_NOT_SAMPLED;
    bool waits = unmounted && state.standing != STANDING_QUEUED;
    if (waits && census->reading->virtual_frames->len == 0 && end == STACK_COMPLETE)
        end = STACK_NOT_SAMPLED;
    sighting.stack = walked_stack(census->reading, end);
    if (waits)
        describe_wait(heap, &sighting, state);
    g_array_append_val(census->sightings, sighting);
}

static void list_slice(struct census *census)
{
    if (census->listing_epoch)
        census->slice_bits = MIN(census->slice_bits + 1, MAX_SLICE_BITS);
    // Counted with its bits reversed, a position stays valid when the slices are halved.
    struct slice slice = {.bits = census->slice_bits};
    for (unsigned bit = 0; bit < slice.bits; bit++)
        slice.low |= (census->slice_position >> (MAX_SLICE_BITS - 1 - bit) & 1) << bit;
    containers_list(census->containers, slice, census->listing);
    census->listing_epoch = census->heap->epoch;
    census->done = 0;
}

static void sight_batch(void *context, unsigned)
{
    struct census *census = context;
    struct heap *heap = census->heap;
    g_array_set_size(census->sightings, 0);
    if (census->listing_epoch != heap->epoch)
        list_slice(census);
    guint first = census->done;
    guint count = MIN(census->listing->len - first, BATCH_THREADS);
    if (count == 0)
        return;
    oop continuations[BATCH_THREADS];
    oop chunks[BATCH_THREADS];
    const struct listed *batch = &g_array_index(census->listing, struct listed, first);
    heap_prefetch(heap, &batch->object, count, sizeof *batch);
    for (guint i = 0; i < count; i++)
        continuations[i] = continuation_of(census->reading, batch[i].object);
    heap_prefetch(heap, continuations, count, sizeof(oop));
    for (guint i = 0; i < count; i++)
        chunks[i] = heap_ref(heap, continuations[i], "tail");
    heap_prefetch(heap, chunks, count, sizeof(oop));
    for (guint i = 0; i < count && !heap_raced(heap); i++) {
        struct listed listed = g_array_index(census->listing, struct listed, first + i);
        if (continuations[i])
            sight_listed(census, listed, continuations[i], chunks[i]);
        containers_list_scopes(census->containers, listed.object, census->listing);
    }
    census->done += count;
}

static void add_thread(struct reading *reading, const struct sighting *sighting)
{
    struct java_thread *added = reading_add_thread(reading, sighting->id);
    struct thread *thread = added->thread;
    added->object = sighting->object;
    added->epoch = reading->heap->epoch;
    added->pause = sighting->pause;
    added->lacks_locals = sighting->lacks_locals;
    added->holds_locks = sighting->holds_locks;
    added->home = sighting->listed.home;
    added->hash = sighting->listed.hash;
    thread->is_virtual = thread->daemon = true;
    thread->name = sighting->name ?: vm_intern(reading->vm, "");
    thread->unnamed = !*thread->name;
    thread->state = sighting->state;
    thread->stack = sighting->stack;
    thread->task = sighting->task;
    thread->group = containers_group(reading->containers, sighting->listed.home);
    thread->pin = sighting->pinning.pin;
    thread->pin_frame = sighting->pinning.frame;
    if (sighting->carrier) {
        struct java_thread *carrier = reading_thread(reading, sighting->carrier - 1);
        thread->carrier = carrier->thread;
        added->platform = carrier->platform;
        carrier->pause = PAUSE_NONE;
    }
}

static void add_sightings(struct census *census)
{
    FOR_EACH_VALUE (const struct sighting, sighting, census->sightings) {
        struct java_thread *known = reading_find_id(census->reading, sighting->id);
        if (known)
            known->thread->group = containers_group(census->containers, sighting->listed.home);
        else
            add_thread(census->reading, sighting);
    }
}

static bool read_listed(struct census *census)
{
    int64_t deadline_ns = clock_now_ns() + PATIENCE_NS;
    while (census->slice_position < 1U << MAX_SLICE_BITS) {
        if ((census->slice_bits > 1 && clock_now_ns() > deadline_ns) ||
            census->reading->threads->len >= MAX_THREADS ||
            !heap_read_unit(census->heap, sight_batch, census))
            return false;
        add_sightings(census);
        if (census->done == census->listing->len) {
            census->slice_position += 1U << (MAX_SLICE_BITS - census->slice_bits);
            census->listing_epoch = 0;
        }
    }
    return true;
}

static void note_untracked(struct census *census)
{
    int64_t untracked = containers_untracked(census->containers);
    if (untracked == 0)
        return;
    g_autofree char *note = g_strdup_printf(
        "%" G_GINT64_FORMAT " virtual %s started outside any executor, and with "
        "-Djdk.trackAllThreads=false the JVM keeps no list of those: they are seen only while "
        "on a carrier",
        untracked, untracked == 1 ? "thread was" : "threads were");
    reading_note(census->reading, note);
}

static const char *take_census(struct census *census)
{
    struct landmarks *landmarks = census->reading->landmarks;
    const struct vm *vm = census->heap->vm;
    const char *outrun = "the collector left no time to read all the virtual threads";
    if (!heap_read_unit(census->heap, sight_all_mounted, census))
        return outrun;
    if (!census->in_use)
        return nullptr;
    if (!landmarks->containers)
        landmarks->containers =
            classes_child(census->heap->classes, vm_static(vm, vm->object_class),
                          "jdk/internal/vm/ThreadContainers");
    add_sightings(census);
    if (!census->known_layout ||
        (landmarks->containers &&
         !klass_own_field(census->heap->classes, landmarks->containers, "CONTAINER_REGISTRY")))
        return "this JVM keeps its virtual threads in an unknown way";
    if (!read_listed(census))
        return outrun;
    note_untracked(census);
    return nullptr;
}

static struct klass *find_class(const struct reading *reading)
{
    struct classes *classes = reading->heap->classes;
    const struct klass *base = classes_child(
        classes, vm_static(reading->vm, reading->vm->thread_class), "java/lang/BaseVirtualThread");
    return base ? classes_child(classes, base->address, "java/lang/VirtualThread") : nullptr;
}

void virtual_threads_read(struct reading *reading)
{
    if (reading->vm->mounted_object.present && !reading->landmarks->virtual_thread)
        reading->landmarks->virtual_thread = find_class(reading);
    struct klass *klass = reading->landmarks->virtual_thread;
    const struct field *field =
        klass ? klass_own_field(reading->heap->classes, klass, "cont") : nullptr;
    if (!field)
        return;
    reading->landmarks->continuation_offset = field->offset;
    reading->containers = containers_new(reading);
    struct census census = {
        .reading = reading,
        .heap = reading->heap,
        .containers = reading->containers,
        .sightings = ARRAY_OF(struct sighting),
        .listing = ARRAY_OF(struct listed),
    };
    const char *unread = take_census(&census);
    reading->snapshot->incomplete = reading->snapshot->incomplete ?: unread;
    g_array_unref(census.listing);
    g_array_unref(census.sightings);
}
