/* Keeps snapshots, in a few bytes for each thread, until it is known in what order they belong. */
#pragma once

#include "model/snapshot.h"

struct shelf *shelf_new(struct names *names);
void shelf_free(struct shelf *shelf);

/** Takes @snapshot, and returns its place. */
unsigned shelf_put(struct shelf *shelf, struct snapshot *snapshot);

/** Once for each place. The caller frees the result, which is nullptr past a limit. */
struct snapshot *shelf_take(struct shelf *shelf, unsigned place);
