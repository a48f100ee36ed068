/* What Python objects hold: items, dictionary entries and attributes. */
#pragma once

#include "runtime/cpython/objects.h"

/** A walk over a tuple, list, set, deque or SimpleQueue. */
struct items {
    enum shape shape;
    uint64_t length; /* what the container says that it holds */
    uint64_t left;
    remote_addr array;
    uint64_t at;
    uint64_t room; /* of the array */
};

/** False for any other object, which then has no items. */
bool items_open(struct objects *objects, remote_addr container, struct items *items);
/** 0 after the last one. */
remote_addr items_next(struct objects *objects, struct items *items);
remote_addr item_at(struct objects *objects, remote_addr container, uint64_t index);

/** A walk over a dict, or over an object's attributes. */
struct entries {
    remote_addr key;
    remote_addr value;
    uint64_t left;
    remote_addr next_key;
    remote_addr next_value;
    unsigned key_step;
    unsigned value_step;
};

/** Both give an empty walk for an object that has none. */
struct entries dict_entries(struct objects *objects, remote_addr dict);
struct entries attribute_entries(struct objects *objects, remote_addr object);
bool entries_next(struct objects *objects, struct entries *entries);
/** Loads the pages of the keys and values that are left in @entries. */
void entries_prefetch(struct objects *objects, struct entries entries);

/* These give 0 for a name that is missing. */
remote_addr dict_get(struct objects *objects, remote_addr dict, const char *name);
/** Of the instance, in its dict or its slots; never of its class. */
remote_addr attribute_get(struct objects *objects, remote_addr object, const char *name);

/** len() of a built-in container or a string, or -1. */
int64_t length_of(struct objects *objects, remote_addr object);
