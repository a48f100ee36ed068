/* --native: adds the frames of machine code, and the runtime's own threads, to another reading. */
#pragma once

#include "model/snapshot.h"

/**
 * @before and @after are native samples from either side of @snapshot. A thread on which they
 * disagree has moved on meanwhile, and keeps the stack that it has.
 */
void native_merge(struct snapshot *snapshot, const struct snapshot *before,
                  const struct snapshot *after, struct names *names);
