/* The files of rules/, built into the binary. */
#pragma once

#include "catalog/tree.h"

struct embedded_file {
    const char *path;
    const struct node *root;
};

/** Ends with a nullptr path. */
extern const struct embedded_file embedded_files[];
