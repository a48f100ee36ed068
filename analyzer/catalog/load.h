/* Builds the rulebook: the built-in catalogue and rules, then the user's files. */
#pragma once

#include "model/rule.h"

struct rulebook_request {
    char *const *paths;   /* files and directories; ends with nullptr, or is nullptr */
    char *const *ignores; /* "RULE" or "RULE:GLOB"; likewise */
    bool catalog_only;    /* spares the time of reading the rules */
};

struct rulebook *rulebook_load(const struct rulebook_request *request, GError **error);
void rulebook_free(struct rulebook *book);
typedef struct rulebook Rulebook;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rulebook, rulebook_free)
