/* Weighs the values of thread-locals. Of their contents only a salted hash leaves this file. */
#pragma once

#include "model/catalog.h"
#include "runtime/cpython/objects.h"

struct held_value {
    remote_addr object;
    unsigned holder; /* a number for the thread */
    struct local_values local;
};

/** Sets the size, emptiness and fingerprint of each of @values (struct held_value). */
void python_weigh_values(struct objects *objects, const struct catalog *catalog, uint64_t salt,
                         GArray *values);
