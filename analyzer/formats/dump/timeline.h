/* The dumps of one process from any number of texts, oldest first. */
#pragma once

#include "base/input.h"
#include "model/snapshot.h"

struct timeline *timeline_new(struct names *names);
void timeline_free(struct timeline *timeline);
typedef struct timeline Timeline;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

/**
 * Reads all of @input. Fails if it holds no dump, or ends with one of another process than the
 * texts before it. @progress may be nullptr.
 */
bool timeline_read(struct timeline *timeline, struct input *input,
                   void (*progress)(const char *what, double share), GError **error);

/** Once all texts are read: sets @snapshot, which the caller frees, or nullptr after the last. */
bool timeline_next(struct timeline *timeline, struct snapshot **snapshot, GError **error);
