/* From a snapshot to rows that a recording can compare, and back. */
#pragma once

#include "formats/recording/tables.h"

/** Fills @flat, which table_clear_row() ends. It may outlive @snapshot. */
void flat_from_snapshot(struct flat *flat, const struct snapshot *snapshot);

/** nullptr if a row refers to one that does not exist. The result may outlive @flat. */
struct snapshot *flat_to_snapshot(const struct flat *flat);
