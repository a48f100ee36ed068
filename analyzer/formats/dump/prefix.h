/* What a log puts before every line, learnt from the first line of a dump. */
#pragma once

#include "base/limits.h"

#include <stddef.h>

struct prefix {
    char example[MAX_PREFIX_BYTES];
    bool words_vary; /* it has numbers, and so perhaps a month or a level too */
};

/** The first @length bytes of @line are the prefix. One that is too long counts as none. */
void prefix_learn(struct prefix *prefix, const char *line, size_t length);

/** What follows a prefix of the same shape in @line, or all of @line if it has none. */
const char *prefix_strip(const struct prefix *prefix, const char *line);
