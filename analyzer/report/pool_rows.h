/* The rows of a report's table of pools, in which many like pools share one. */
#pragma once

#include "report/phrases.h"

/**
 * At most @most rows, worst first, each a GPtrArray of its pools. @arena owns them all. @left_out
 * is set to the number of pools in the rows beyond.
 */
GPtrArray *pool_rows(struct arena *arena, const struct diagnosis *diagnosis, unsigned most,
                     unsigned *left_out);

void pool_row_cell(GString *out, const GPtrArray *row, enum pool_column column);
