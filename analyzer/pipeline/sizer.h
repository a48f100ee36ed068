/* Measures a source for `size`, and advises on its pools. */
#pragma once

#include "model/sizing.h"
#include "pipeline/window.h"

/**
 * Samples a live process for the window, or reads a file to its end or the window's. The session's
 * horizon must cover that. Gives the last diagnosis, which the session holds.
 */
const struct diagnosis *sizer_measure(struct session *session, struct window window,
                                      void (*progress)(const char *what, double share),
                                      GError **error);

/** Gives struct sizing for each pool, or just one where @diagnosis is nullptr. @arena owns it all.
 */
GPtrArray *sizer_advise(struct arena *arena, const struct rulebook *book,
                        const struct diagnosis *diagnosis, const struct figures *given);
