/* One process under watch. */
#pragma once

#include "monitor/monitor.h"
#include "monitor/vault.h"

/** What the followers of one monitor share. */
struct watch_context {
    const struct monitor_setup *setup;
    struct vault *vault; /* or nullptr */
    unsigned findings;   /* that have started */
};

struct follower {
    int pid;
    char *program;    /* its label in the metrics; nullptr until it is known */
    unsigned replica; /* among those of that label; the monitor sets both */
    uint64_t samples;
    bool gone;
    struct verdict *verdict; /* with lulls smoothed over; nullptr while it cannot be read */

    struct watch_context *context;
    struct alerts *alerts;
    struct reading *current;
    struct reading *successor;
    char *name;
    unsigned failures;
};

/** @name is what the process list calls it, or nullptr. */
struct follower *follower_new(struct watch_context *context, int pid, const char *name);
void follower_free(struct follower *follower);

/** Opens the process ahead of the first sample, to learn whether that works. */
bool follower_open(struct follower *follower, GError **error);

void follower_sample(struct follower *follower);
