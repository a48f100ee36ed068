/* Where an exception was thrown, from the JVM's compact record in the Throwable. */
#pragma once

#include "runtime/hotspot/heap/heap.h"

/** nullptr if it has none, as when the compiler has made a frequent exception cheap. */
const struct stack *backtrace_of(struct heap *heap, oop throwable);
