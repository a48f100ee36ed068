/* Where an object is now, under a collector that moves objects while the application runs. */
#pragma once

#include "runtime/hotspot/vm/vm.h"

struct forwarding;

struct forwarding_ops {
    /** Reads the collector's state, which holds for one epoch. May be nullptr. */
    void (*restart)(struct forwarding *forwarding);
    /** Sets @due if the object is about to move. */
    remote_addr (*resolve)(struct forwarding *forwarding, uint64_t stored, bool *due);
};

/** The first member of each collector's own structure. */
struct forwarding {
    const struct forwarding_ops *ops;
    const struct vm *vm;
    struct memory *memory;
    remote_addr colour; /* a word that changes when references change their meaning; or 0 */
    GHashTable *due;    /* from a stored reference to the address that it was resolved to */
};

/** nullptr if objects move only in pauses, or if @unreadable was set. */
struct forwarding *forwarding_new(const struct vm *vm, struct memory *memory,
                                  const char **unreadable);
void forwarding_free(struct forwarding *forwarding);

void forwarding_restart(struct forwarding *forwarding);
remote_addr forwarding_resolve(struct forwarding *forwarding, uint64_t stored);

/** Whether an object has moved since it was resolved, so that it may have been seen twice. */
bool forwarding_overtaken(struct forwarding *forwarding);

/** Appends ZGC's pages as struct space. False if their layout is unknown. */
bool zgc_list_pages(const struct forwarding *forwarding, GArray *spaces);

/* For forwarding_new(): each is nullptr if the tables lack something. */
struct forwarding *zgc_new(const struct vm *vm);
struct forwarding *shenandoah_new(const struct vm *vm);
