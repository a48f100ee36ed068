/* What the Java formats have in common: threads with the locks that they hold and wait for. */
#pragma once

#include "formats/dump/dump.h"

struct java_lock {
    uint64_t address; /* or identity hash; 0 if unknown */
    const char *type;
};

/** What a dump says of one thread's wait. java_dump_finish() works out what that means. */
struct java_thread {
    struct thread *thread;
    struct java_lock awaited;
    bool parked;            /* the text says so */
    bool entering;          /* the text says that it wants a monitor */
    bool in_vm_wait;        /* HotSpot's "in Object.wait()", which covers class initialisation */
    const char *class_init; /* the class whose initialisation it waits for, or nullptr */
    uint64_t owner_id;      /* the thread that is said to own what it waits for, or 0 */
    const char *owner_name; /* the same, for a dump without ids; or nullptr */
    uint64_t carrier_id;
    uint64_t object; /* the address of its java.lang.Thread, or 0 */
    struct java_lock innermost_monitor;
    const struct frame *innermost_monitor_frame;
};

struct java_hold {
    struct java_thread *holder;
    uint64_t address;
    bool synchronizer; /* a java.util.concurrent lock; otherwise a monitor */
};

struct java_dump {
    struct dump *dump;
    GPtrArray *threads;       /* struct java_thread, by the index of its thread */
    GArray *holds;            /* struct java_hold */
    struct java_thread *last; /* nullptr before the first */
    bool by_poolscope;
    bool one_instant;
    bool shows_locks;
    bool shows_synchronizers;
    bool shows_virtual_threads;
};

struct java_dump *java_dump_new(struct dump *dump);
/** Fills in states, waits and notes, and frees @java. */
void java_dump_finish(struct java_dump *java);

struct java_thread *java_dump_add_thread(struct java_dump *java, uint64_t id, const char *name);
/** The last thread holds @lock, which it took in @frame. That may be nullptr. */
void java_dump_hold_monitor(struct java_dump *java, struct java_lock lock,
                            const struct frame *frame);
void java_dump_hold_synchronizer(struct java_dump *java, struct java_lock lock);

/** Reads "<0x1f> (a a.b.Type)", "a.b.Type@1f" and their mixtures. nullptr gives no lock. */
struct java_lock java_lock_parse(struct dump *dump, const char *text);
/** THREAD_UNKNOWN unless @text starts with a java.lang.Thread.State. */
enum thread_state java_state_parse(const char *text);
/** Sets the version from one such as "21.0.2+13-LTS". */
void java_set_version(struct dump *dump, const char *text);
/** The same for the version of the VM, which is not always the JDK's. */
void java_set_vm_version(struct dump *dump, const char *version);
