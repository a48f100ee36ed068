/* What the kernel knows of a live process's sockets and pipes, added to a snapshot. */
#pragma once

#include "model/snapshot.h"
#include "target/target.h"

/** Adds the listeners, and a wait for each thread that is blocked on a socket or a pipe. */
void connections_add(struct target *target, struct names *names, struct snapshot *snapshot);
