/* The directory that captures go in, and its limit. */
#pragma once

#include "base/error.h"
#include "model/event.h"
#include "pipeline/recorder.h"

/** Makes @directory if it is missing, and checks that it can be written. */
struct vault *vault_open(const char *directory, uint64_t limit_bytes, GError **error);
void vault_free(struct vault *vault);

/** The path for a new capture of @event's finding. It is in use until vault_release(). */
const char *vault_claim(struct vault *vault, const struct event *event);
void vault_release(struct vault *vault, const char *path);

/**
 * Removes the oldest captures that are not in use, until all that are there and @more_bytes fit the
 * limit. Returns whether they do. It touches no file of another name.
 */
bool vault_make_room(struct vault *vault, uint64_t more_bytes);
