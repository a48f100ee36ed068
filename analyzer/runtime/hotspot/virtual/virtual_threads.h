/* Puts the virtual threads into the snapshot, after the platform threads. */
#pragma once

#include "runtime/hotspot/reading.h"

/** Does next to nothing in a JVM that has never had a virtual thread. */
void virtual_threads_read(struct reading *reading);
