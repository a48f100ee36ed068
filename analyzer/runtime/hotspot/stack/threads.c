#include "runtime/hotspot/stack/threads.h"

#include <string.h>

#include "target/tasks.h"

/* Ids for threads without a readable Thread.tid. */
static constexpr uint64_t FALLBACK_IDS = UINT64_C(1) << 40;

enum {
    UNIT_THREADS = 256,
    /* Bits of Thread.threadStatus, which are those of JVMTI. */
    STATUS_WAITING = 0x10,
    STATUS_BLOCKED = 0x400,
};

/* What a Thread object says. */
struct identity {
    oop object;
    const char *name;
    int64_t id;
    int64_t status;
    bool daemon;
    bool ended;
    bool in_system_group;
};

struct unit {
    struct reading *reading;
    struct vm_thread *threads;
    unsigned count;
    struct identity identities[UNIT_THREADS];
};

const struct stack *threads_stack(struct reading *reading, const struct activation *frames,
                                  unsigned count, enum stack_end end, bool is_virtual)
{
    if (reading->frames->len < MAX_STACK_DEPTH)
        g_ptr_array_set_size(reading->frames, MAX_STACK_DEPTH);
    const struct frame **out = (const struct frame **)reading->frames->pdata;
    unsigned depth = 0;
    for (const struct activation *frame = frames; frame != frames + count; frame++) {
        for (unsigned i = 0; i < frame->site->count; i++) {
            if (depth == MAX_STACK_DEPTH)
                return names_stack(reading->vm->names, out, depth, STACK_TOO_DEEP);
            if (!is_virtual || !frame->site->scopes[i].method->is_hidden)
                out[depth++] = frame->site->scopes[i].frame;
        }
    }
    return names_stack(reading->vm->names, out, depth, end);
}

static struct identity identify(struct heap *heap, const struct vm_thread *thread, oop object)
{
    if (!heap_is(heap, object, IS_THREAD))
        return (struct identity){};
    oop holder = thread_holder(heap, object);
    oop group = heap_ref(heap, holder, "group");
    return (struct identity){
        .object = object,
        .name = heap_name(heap, heap_ref(heap, object, "name")),
        .id = heap_int(heap, object, "tid", 0),
        .status = heap_int(heap, holder, "threadStatus", 0),
        .daemon = heap_int(heap, holder, "daemon", 0),
        .ended = (remote_addr)heap_int(heap, object, "eetop", 0) != thread->address,
        .in_system_group = group && !heap_ref(heap, group, "parent"),
    };
}

static void identify_all(void *context, unsigned)
{
    struct unit *unit = context;
    struct heap *heap = unit->reading->heap;
    oop objects[UNIT_THREADS];
    oop names[UNIT_THREADS];
    heap_prefetch(heap, &unit->threads->object_slot, unit->count, sizeof *unit->threads);
    for (unsigned i = 0; i < unit->count; i++)
        objects[i] = heap_load_root(heap, unit->threads[i].object_slot, WORD_BYTES);
    heap_prefetch(heap, objects, unit->count, sizeof(oop));
    for (unsigned i = 0; i < unit->count; i++)
        names[i] = heap_ref(heap, objects[i], "name");
    heap_prefetch(heap, names, unit->count, sizeof(oop));
    for (unsigned i = 0; i < unit->count; i++)
        unit->identities[i] = identify(heap, &unit->threads[i], objects[i]);
}

static const struct activation *frame_at(const struct reading *reading, unsigned position)
{
    return &g_array_index(reading->platform.frames, struct activation, position);
}

static bool is_named(const struct frame *frame, const char *prefix)
{
    return frame && frame->line == LINE_NATIVE &&
           g_str_has_prefix(function_short_name(frame->function), prefix);
}

/* The status is read a moment after the stack. Where they disagree, the stack decides. */
static void set_state(const struct reading *reading, struct java_thread *thread, int64_t status)
{
    const struct vm_thread *platform = thread->platform;
    const struct frame *top = platform->end_frame > platform->first_frame
                                  ? frame_at(reading, platform->first_frame)->site->scopes[0].frame
                                  : nullptr;
    enum thread_state waiting = status & STATUS_WAITING ? THREAD_WAITING : THREAD_TIMED_WAITING;
    enum thread_state state = THREAD_RUNNABLE;
    if (platform->captured) {
        thread->pause = PAUSE_NONE;
    } else if (is_named(top, "Thread.sleep")) {
        state = THREAD_TIMED_WAITING;
    } else if (is_named(top, "Unsafe.park")) {
        thread->pause = PAUSE_PARK;
        state = status ? waiting : THREAD_WAITING;
    } else if (is_named(top, "Object.wait") && !(status & STATUS_BLOCKED)) {
        thread->pause = PAUSE_MONITOR_WAIT;
        state = status ? waiting : THREAD_WAITING;
    } else if (platform->has_monitor) {
        // A thread that waits for a class initialiser stays RUNNABLE.
        bool blocked = !status || status & STATUS_BLOCKED;
        thread->pause = blocked ? PAUSE_MONITOR_ENTER : PAUSE_MONITOR_WAIT;
        state = blocked ? THREAD_BLOCKED : THREAD_RUNNABLE;
    } else if (reading->vm->being_linked && platform->state == reading->vm->blocked_in_vm && top &&
               !is_named(top, "Reference.waitForReferencePendingList")) {
        // being_linked marks the releases whose classes have such a lock. The reference handler
        // always rests here, and would cost each sample a search of the classes.
        thread->pause = PAUSE_IN_VM;
    }
    thread->thread->state = state;
}

static GArray *frame_addresses(const struct reading *reading, const struct vm_thread *platform,
                               unsigned depth)
{
    GArray *addresses = ARRAY_OF(uint64_t);
    for (unsigned at = platform->carrier_frame; at < platform->end_frame; at++) {
        const struct activation *frame = frame_at(reading, at);
        for (unsigned i = 0; i < frame->site->count && addresses->len < depth; i++)
            g_array_append_vals(addresses, &frame->base, 1);
    }
    return addresses;
}

static void add_thread(struct reading *reading, struct vm_thread *platform,
                       const struct identity *identity)
{
    const struct vm *vm = reading->vm;
    vm_thread_identify(vm, platform, (uint64_t)identity->id);
    uint64_t id =
        identity->id > 0 ? (uint64_t)identity->id : FALLBACK_IDS + (uint32_t)platform->own_tid;
    int tid = target_host_tid(vm->target, platform->own_tid);
    if (platform->gone || identity->ended || platform->own_tid <= 0 || reading_find_id(reading, id))
        return;
    const char *name =
        identity->name ? identity->name : names_take(vm->names, task_name(vm->target, tid));
    if (!name && platform->end_frame == platform->first_frame)
        return;
    struct java_thread *added = reading_add_thread(reading, id);
    struct thread *thread = added->thread;
    added->platform = platform;
    added->object = identity->object;
    added->epoch = identity->object ? reading->heap->epoch : 0;
    thread->tid = tid;
    thread->name = name ? name : names_string(vm->names, "");
    thread->unnamed = !*thread->name || (!identity->name && strcmp(thread->name, "java") == 0);
    thread->daemon = identity->daemon;
    thread->stack =
        threads_stack(reading, frame_at(reading, platform->carrier_frame),
                      platform->end_frame - platform->carrier_frame, platform->end, false);
    thread->internal = thread->stack->depth == 0 && platform->end == STACK_COMPLETE &&
                       (!identity->object || (identity->daemon && identity->in_system_group));
    thread->in_kernel = platform->state == vm->in_native && thread->stack->depth > 0;
    set_state(reading, added, identity->status);
    if (reading->plan->native)
        thread->frame_addresses = frame_addresses(reading, platform, thread->stack->depth);
}

bool threads_read(struct reading *reading)
{
    vm_threads_read(&reading->platform, reading->threads_before, reading->code, reading->plan);
    const GArray *all = reading->platform.threads;
    g_autofree struct unit *unit = g_new(struct unit, 1);
    bool readable = true;
    for (unsigned first = 0; first < all->len; first += UNIT_THREADS) {
        unit->reading = reading;
        unit->threads = &g_array_index(all, struct vm_thread, first);
        unit->count = MIN(all->len - first, UNIT_THREADS);
        readable = readable && heap_read_unit(reading->heap, identify_all, unit);
        if (!readable)
            memset(unit->identities, 0, sizeof unit->identities);
        for (unsigned i = 0; i < unit->count; i++)
            add_thread(reading, &unit->threads[i], &unit->identities[i]);
    }
    reading->platform_count = reading->threads->len;
    return readable;
}
