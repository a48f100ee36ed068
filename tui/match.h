/* What a search or a filter matches: part of a name or of a frame, in any case. */
#pragma once

#include "model/diagnosis.h"

/** @query is not empty. @arena owns the result, which must not outlive the sample that it meets. */
struct matcher *matcher_new(struct arena *arena, const char *query);

/* A nullptr @matcher matches everything, and a nullptr @text nothing else. */
bool match_text(const struct matcher *matcher, const char *text);
bool match_frame(const struct matcher *matcher, const struct frame *frame);
bool match_member(struct matcher *matcher, const struct member *member);
bool match_any_member(struct matcher *matcher, const GPtrArray *members);
bool match_pool(struct matcher *matcher, const struct pool *pool);
bool match_finding(struct matcher *matcher, const struct finding *finding);
