/* Whether two dumps are of the same process. */
#pragma once

#include "formats/dump/dump.h"

/** What the dumps of one process have told about it so far. */
struct origin *origin_new(void);
void origin_free(struct origin *origin);

/** Why @dump must be of another process, as in "their pids differ"; or nullptr. */
const char *origin_contradiction(const struct origin *origin, const struct dump *dump);

void origin_learn(struct origin *origin, const struct dump *dump);
