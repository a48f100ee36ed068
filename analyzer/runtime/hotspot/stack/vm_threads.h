/* The JVM's platform threads and their stacks. None of this needs the Java heap. */
#pragma once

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

/** Running threads get @wait_ns to yield a stack. */
void vm_threads_read(struct vm_threads *list, struct code *code, int64_t wait_ns);
void vm_threads_clear(struct vm_threads *list);
