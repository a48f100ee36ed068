/* The JVM's platform threads and their stacks. None of this needs the Java heap. */
#pragma once

#include "model/snapshot.h"
#include "runtime/hotspot/stack/walk.h"

struct vm_thread {
    remote_addr address; /* of its JavaThread */
    remote_addr os_thread;
    remote_addr object_slot; /* where the JVM refers to its Thread object */
    remote_addr stack_base;
    uint64_t stack_size;
    struct anchor anchor;
    int own_tid; /* in the target's pid namespace */
    int64_t state;
    bool has_monitor; /* it waits on one, or for one */
    bool settled;
    bool gone;
    bool captured; /* its stack was taken while it ran */

    /* A stack whose bytes are those of the last sample needs neither of the reads around it. */
    uint64_t digest; /* of the copy that a complete walk was made on; or 0 */
    uint32_t digested_bytes;
    bool unchanged; /* so own_tid is the last sample's: see vm_thread_identify() */
    uint64_t id;

    enum stack_end end;
    unsigned first_frame;
    unsigned carrier_frame; /* those before it are a mounted virtual thread's */
    unsigned native_caller; /* see struct walk */
    unsigned end_frame;
    bool mounted;
    bool partly_frozen;
};

struct vm_threads {
    GArray *threads; /* struct vm_thread */
    GArray *frames;  /* struct activation, for all of them */
};

/** @before has the threads of the last sample, or is nullptr. */
void vm_threads_read(struct vm_threads *list, const GArray *before, struct code *code,
                     const struct plan *plan);

/** Gives it its Thread.tid, or 0. That tells a new thread from the old one whose place it has
 * taken. */
void vm_thread_identify(const struct vm *vm, struct vm_thread *thread, uint64_t id);

void vm_threads_clear(struct vm_threads *list);
