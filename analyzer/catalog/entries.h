/* The catalogue's sections of a YAML file. */
#pragma once

#include "catalog/document.h"

/** Checks the top-level keys, and adds the catalogue's entries. Rules are left for later. */
bool entries_read(struct document *document, const struct node *root);
