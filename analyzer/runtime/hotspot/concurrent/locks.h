/* What java.util.concurrent builds on its synchronizers: locks, latches and semaphores. */
#pragma once

#include "runtime/hotspot/concurrent/awaited.h"

/** The wait of a thread that is parked on @sync; nullptr if it is over. */
struct awaited *locks_await(struct waiting *waiting, const struct java_thread *thread, oop sync);
