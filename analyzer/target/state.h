/* A target's inside, for the files of this layer alone. */
#pragma once

#include "target/target.h"

struct target {
    int pid;
    int root_fd; /* of the sysroot, for a core */
    struct core *core;

    int reader_tid; /* a thread that has not exited: the leader, while it lives */
    int proc_fd;    /* /proc/TID of that thread */
    int tasks_fd; /* /proc/PID/task, which stays bound to this process whoever has its pid later */
    char *denied;
    GArray *held_mappings;  /* or nullptr */
    GArray *first_mappings; /* for target_find_mapping(); or nullptr */
    GHashTable *host_tids;  /* nullptr for a live target in our own pid namespace */
    GHashTable *listed_tids;
};

struct target *target_new(void);

void live_read_batch(struct target *target, struct read_request *requests, size_t count);
