/* What a text is, if it turns out to hold no dump. */
#pragma once

struct lookalike {
    unsigned lines;
    unsigned garbled_lines;
    unsigned dated_lines;
    unsigned best; /* the most telling clue so far, counting from 1 */
};

void lookalike_add_line(struct lookalike *lookalike, const char *line);

/** Completes "it looks like ...", with what to do about it. */
const char *lookalike_describe(const struct lookalike *lookalike);
