/* Lists of threads. */
#pragma once

#include "tui/page.h"

/** Those of @members that pass the filter. @left_out counts virtual ones past the limit. */
GPtrArray *threads_listed(struct page *page, const GPtrArray *members, unsigned *left_out);
void threads_note_left_out(struct page *page, unsigned left_out);

/** Adds a table of threads_listed(). */
void threads_add(struct page *page, const GPtrArray *members);

/** For a table of members. */
void threads_identify(struct row *row);
const char *threads_name(const void *member);
/** Its application frame, or else its library call. */
void threads_draw_place(struct line *line, const struct member *member);
