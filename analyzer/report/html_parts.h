/* What the files of the HTML report share. */
#pragma once

#include <stdio.h>

#include "model/verdict.h"

/** @format is markup. Every argument is escaped, so that text from the target stays text. */
void html_printf(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

extern const char html_style[];

/** The finding's wait chain as a drawing, if there is one worth drawing. */
void html_wait_graph(FILE *out, const struct episode *episode);

/** The section of each pool's busy workers, queue and rate over time. */
void html_trends(FILE *out, const struct verdict *verdict);

/** A flame graph of the stacks of @members. */
void html_flame(FILE *out, const struct catalog *catalog, const GPtrArray *members);
