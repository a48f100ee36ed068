/* One line of styled text, composed off screen. */
#pragma once

#include "model/diagnosis.h"

enum style {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_STRONG,
    STYLE_KEY,
    STYLE_HEADING,
    STYLE_BAR,
    STYLE_MATCH,
    STYLE_SELECTED,
    STYLE_SEVERITY, /* plus an enum severity; SEVERITY_NONE is good news */
    STYLE_BANNER = STYLE_SEVERITY + SEVERITY_CRITICAL + 1, /* likewise */
    STYLE_ACTIVITY = STYLE_BANNER + SEVERITY_CRITICAL + 1, /* plus an enum activity */
    STYLES = STYLE_ACTIVITY + ACTIVITIES,
};

struct line {
    GString *text;   /* valid UTF-8 without control characters */
    GString *styles; /* an enum style for each byte of it */
    int width;       /* in columns */
};

struct line *line_new(void);
void line_free(struct line *line);
typedef struct line Line;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Line, line_free)

void line_clear(struct line *line);
void line_add(struct line *line, enum style style, const char *text);
void line_printf(struct line *line, enum style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/** Adds spaces up to @column. */
void line_pad(struct line *line, enum style style, int column);
/** Drops what lies past @width columns, and marks the cut. */
void line_cut(struct line *line, int width);
/** As line_cut(), but from the middle: like names differ at their ends. */
void line_cut_name(struct line *line, int width);
/** Adds @part, padded or cut to @width columns; a negative width aligns right. */
void line_add_cell(struct line *line, struct line *part, int width);
/** Gives @style to every occurrence of @query, in any case; for nullptr, to the whole line. */
void line_restyle(struct line *line, const char *query, enum style style);
