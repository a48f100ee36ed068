/* The one table of keys, from which come the dispatch, the help and the footer. */
#pragma once

#include "tui/dashboard.h"

enum {
    BINDING_KEYS = 4,
};

struct binding {
    int keys[BINDING_KEYS];
    void (*act)(struct dashboard *dashboard, int argument);
    int argument;
    const char *help;
    const char *footer; /* a word for the footer; or nullptr */
    /** Whether the footer offers it now. nullptr for always. */
    bool (*offered)(const struct dashboard *dashboard);
    const char *group; /* the heading that it starts in the help; or nullptr */
};

/** Ends with a nullptr help. */
extern const struct binding bindings[];

/** nullptr if @key does nothing. */
const struct binding *binding_of(int key);
/** The names of up to @most of its keys. The caller frees it. */
char *binding_keys(const struct binding *binding, unsigned most);
