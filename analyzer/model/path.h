/* The catalogue's way of saying where a figure is kept: "ctl.value[31:31] == 0 | state". */
#pragma once

#include "base/error.h"

struct path_operand {
    char **steps; /* field names and array indices; nullptr for a constant */
    gint64 constant;
    unsigned low_bit;
    unsigned bit_count; /* 0 for the whole value */
};

enum path_operator {
    PATH_PLAIN,
    PATH_MINUS,
    PATH_EQUALS,
    PATH_AT_LEAST,
    PATH_PLUS,
};

struct path {
    struct path_operand left;
    enum path_operator operation;
    struct path_operand right;
    struct path *otherwise; /* tried when a field of this one does not exist */
};

struct path *path_parse(const char *text, GError **error);
/** What @operation makes of two numbers; a comparison gives 1 or 0. Sums wrap. */
gint64 path_combine(enum path_operator operation, gint64 left, gint64 right);

void path_free(struct path *path);
typedef struct path Path;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Path, path_free)
