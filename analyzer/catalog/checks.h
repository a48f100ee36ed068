/* The "rules" and "ignore" sections of a YAML file. */
#pragma once

#include "catalog/document.h"

/** Adds new rules, and replaces or amends those whose id is known. */
bool checks_read_rules(struct document *document, const struct node *root);

/** Reads what names other rules, once every file's rules are known. */
bool checks_read_links(struct document *document, const struct node *root);

/** Adds "RULE" or "RULE:GLOB" to the ignores. */
bool checks_ignore(struct rulebook *book, const char *text, GError **error);
