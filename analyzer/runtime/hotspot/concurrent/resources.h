/* Connection pools and their like: how much is lent out, and to whom. */
#pragma once

#include "runtime/hotspot/concurrent/awaited.h"

/** The wait for the catalogued resource that @thread borrows from; nullptr if its frames show none.
 */
struct awaited *resources_await(struct waiting *waiting, const struct java_thread *thread);

/** Adds edges to the threads and queued tasks that refer to what those resources have lent. */
void resources_find_holders(struct waiting *waiting);
