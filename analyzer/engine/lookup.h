/* A rule's clauses and templates, applied to one subject. */
#pragma once

#include "model/diagnosis.h"

struct value lookup_value(const struct diagnosis *diagnosis, const struct subject *subject,
                          struct reference reference);

/** Whether all of @when hold. Where that is unknown, @reason says why. */
enum tristate lookup_holds(const struct diagnosis *diagnosis, const struct subject *subject,
                           const GArray *when, const char **reason);

/** The diagnosis owns the text. nullptr without @parts, or if @whole and a fact is unknown. */
const char *lookup_render(struct diagnosis *diagnosis, const struct subject *subject,
                          const GArray *parts, bool whole);

/** Sets @candidates for each of @subjects for which lookup_holds() would not give TRI_NO. */
void lookup_candidates(const struct diagnosis *diagnosis, const GPtrArray *subjects,
                       const GArray *when, bool *candidates);
