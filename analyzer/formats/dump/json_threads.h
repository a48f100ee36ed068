/* One thread of a JSON dump. */
#pragma once

#include <jansson.h>

#include "formats/dump/java_dump.h"

/**
 * Adds a thread of jcmd's, which lies in @container, or of Actuator's. False if @object is neither.
 * @frame_cache is an import_context's.
 */
bool json_thread_add(struct java_dump *java, GHashTable *frame_cache, const json_t *object,
                     const char *container);
