/* The names of facts in a rule: in its conditions, and between braces in its texts. */
#pragma once

#include "catalog/document.h"

/** Resolves @name for a rule of @scope: "queued", "pool.busy", "tagged.io.ratio". */
bool reference_parse(struct document *document, const struct node *node, const char *name,
                     enum scope scope, struct reference *reference);

/** A GArray of struct template_part that the rulebook owns; nullptr on failure. */
GArray *template_parse(struct document *document, const struct node *node, const char *text,
                       enum scope scope);
