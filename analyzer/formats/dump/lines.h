/* The lines of a text as it was before editors, terminals and JSON logs had their way with it. */
#pragma once

#include "base/input.h"

struct line {
    const char *text; /* without blanks around it; valid until the next line is read */
    uint64_t number;
    bool unfinished; /* the text ends here without a line end */
    bool continues;  /* it is too long, and the next line is the rest of it */
};

struct lines;

/** A byte order mark decides the encoding; without one the bytes are taken as they are. */
struct lines *lines_new(struct input *input);
void lines_free(struct lines *lines);

/** False at the end of the input, which input_check() tells from a failure. */
bool lines_next(struct lines *lines, struct line *line);

/** A text that yields dumps may unpack to more than one that does not. */
void lines_note_dump(struct lines *lines);

/** Whether some of the text so far was UTF-16 or UTF-32 without a mark, and so went unread. */
bool lines_saw_wide_text(const struct lines *lines);
