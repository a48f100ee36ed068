/* The JVM's own locks: monitors, and the lock of a class that is being initialised. */
#pragma once

#include "runtime/hotspot/concurrent/awaited.h"

struct monitor {
    remote_addr address; /* of the ObjectMonitor */
    oop object;
};

void monitors_free(struct monitors *monitors);

/** The one that @thread waits in, or waits to enter. Its object is 0 if there is none. */
struct monitor monitor_of(const struct waiting *waiting, struct java_thread *thread);

/** The wait to enter @monitor, with an edge to its owner. */
struct awaited *monitor_await_entry(struct waiting *waiting, struct monitor monitor);

/** The wait for the class whose initialisation @lock guards; nullptr if it guards none. */
struct awaited *monitor_await_class(struct waiting *waiting, oop lock);

/** The same where that lock is no object, as in JDK 20 to 22 and the first updates of 21. */
struct awaited *monitor_await_noted_class(struct waiting *waiting,
                                          const struct java_thread *thread);
