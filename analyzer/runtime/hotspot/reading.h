/* One sample while it is being read. */
#pragma once

#include "model/catalog.h"
#include "runtime/hotspot/heap/heap.h"
#include "runtime/hotspot/stack/vm_threads.h"

/** How a thread has stopped, which says where to look for what it awaits. */
enum pause {
    PAUSE_NONE,
    PAUSE_PARK,
    PAUSE_MONITOR_ENTER,
    PAUSE_MONITOR_WAIT,
    PAUSE_IN_VM, /* on one of the VM's own locks, which may be a class's */
};

struct java_thread {
    struct thread *thread;
    const struct vm_thread *platform; /* its own or its carrier's; nullptr while unmounted */
    oop object;                       /* see thread_object() */
    unsigned epoch;
    enum pause pause : 8;

    /* Of an unmounted thread: what is worth a second look, and where to find it again. */
    bool lacks_locals;
    bool holds_locks;
    uint32_t home;
    uint32_t hash;
};

/** What is kept from one sample to the next, about classes that are never unloaded. */
struct landmarks {
    struct klass *virtual_thread;
    uint32_t continuation_offset; /* of its field cont, which shadows one of Thread */
    struct klass *containers;
};

struct reading {
    const struct vm *vm;
    struct heap *heap;
    struct code *code;
    const struct catalog *catalog;
    const struct plan *plan;
    struct landmarks *landmarks;
    struct snapshot *snapshot;
    struct vm_threads platform;
    const GArray *threads_before; /* its threads in the last sample; or nullptr */
    GArray *threads;              /* struct java_thread, by thread->index */
    GHashTable *by_id; /* from Thread.tid to that index plus one; ids need no scattering */
    unsigned platform_count;
    GPtrArray *frames;      /* scratch space for a stack */
    GArray *virtual_frames; /* and for the struct activation of a virtual thread */
    GByteArray *chunk_copy;
    struct containers *containers; /* nullptr without virtual threads */
};

static inline struct java_thread *reading_thread(const struct reading *reading, unsigned index)
{
    return &g_array_index(reading->threads, struct java_thread, index);
}

/** Adds a thread to the snapshot. The result moves with the next call. */
struct java_thread *reading_add_thread(struct reading *reading, uint64_t id);

/** The thread with this Thread.tid, or nullptr. */
struct java_thread *reading_find_id(const struct reading *reading, uint64_t id);
/** The thread that a Thread object stands for; nullptr if it is not in the sample. */
struct java_thread *reading_find_object(const struct reading *reading, oop object);

/** Its Thread object; 0 if it has ended, or see containers_limit_searches(). */
oop thread_object(const struct reading *reading, struct java_thread *thread);

/** The object with a Thread's task and status: itself, or its holder. */
oop thread_holder(struct heap *heap, oop thread);

/** Adds a sentence for the user, once. */
void reading_note(struct reading *reading, const char *note);
