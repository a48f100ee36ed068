/* Reads a HotSpot JVM, live or in a core, without its help. docs/jvm.md describes how. */
#pragma once

#include "model/catalog.h"
#include "target/target.h"

/** Whether the target has a libjvm.so that is HotSpot's. */
bool hotspot_detect(struct target *target);
/** Whether it is the other JVM, which cannot be read from outside. */
bool openj9_detect(struct target *target);

/** The arguments must outlive the result. */
struct hotspot *hotspot_open(struct target *target, const struct catalog *catalog,
                             struct names *names, GError **error);
void hotspot_free(struct hotspot *hotspot);
typedef struct hotspot Hotspot;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hotspot, hotspot_free)

/** The caller frees the result. What could not be read is named in it; see struct snapshot. */
struct snapshot *hotspot_sample(struct hotspot *hotspot, const struct plan *plan, GError **error);
