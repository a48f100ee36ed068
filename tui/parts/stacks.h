/* Stacks, in which the application's frames stand out and library frames fold. */
#pragma once

#include "tui/page.h"

/** Adds the frames of @member's stack, each of which leads to @link. @whole folds none. */
void stacks_add_frames(struct page *page, const struct member *member, struct link link,
                       bool whole);

/** Adds each distinct stack of @members, a list of the sample's own, that passes the filter. */
void stacks_add_folds(struct page *page, const GPtrArray *members);
