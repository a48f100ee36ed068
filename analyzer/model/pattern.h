/*
 * Globs over dotted names. A pattern matches a whole name, or the rest of it after any dot, so that
 * it also finds a library that was shaded into another package. After a leading "^" it matches only
 * the whole.
 */
#pragma once

#include <glib.h>

bool pattern_matches(const char *pattern, const char *name);

/** Whether any of the nullptr-terminated @patterns matches. nullptr is the empty list. */
bool patterns_match(char *const *patterns, const char *name);

/** Many patterns, each with a value, looked up by a name's last component. Owns neither. */
struct pattern_index;
struct pattern_index *pattern_index_new(void);
void pattern_index_free(struct pattern_index *index);
void pattern_index_add(struct pattern_index *index, char *const *patterns, const void *value);

/** Appends the value of each pattern that matches @name to @found. */
void pattern_index_find(const struct pattern_index *index, const char *name, GPtrArray *found);

/** The value added last among those that match @name, or nullptr. */
const void *pattern_index_last(const struct pattern_index *index, const char *name);
