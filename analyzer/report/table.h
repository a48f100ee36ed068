/* Text in aligned columns. */
#pragma once

#include <glib.h>

/** @alignment has an 'l' or an 'r' for each column. */
struct table *table_new(const char *alignment);
void table_free(struct table *table);
typedef struct table Table;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/** Adds the next cell, row by row, and returns its text to append to. */
GString *table_cell(struct table *table, const char *text);

void table_append(GString *out, const struct table *table);
