/* Follows the catalogue's paths through Python objects. Weak references and cells are unseen. */
#pragma once

#include "model/path.h"
#include "runtime/cpython/frames.h"

/** Where a path starts: at the variables of a frame, or else at an object. */
struct origin {
    const struct python_frame *frame;
    remote_addr object;
};

#define FROM_FRAME(start) ((struct origin){.frame = (start)})
#define FROM_OBJECT(start) ((struct origin){.object = (start)})

/** The object at @path, which may be nullptr; 0 if it is missing or None. */
remote_addr python_path_object(struct objects *objects, const struct path *path,
                               struct origin origin);

/** The number at @path, which may be nullptr; UNKNOWN if it is missing or negative. */
int64_t python_path_count(struct objects *objects, const struct path *path, struct origin origin);
