/* What a live process may use, and how much of that is left. */
#pragma once

#include "target/target.h"

/** Each figure is -1 if unknown, and INT64_MAX if there is no limit. */
struct target_capacity {
    int64_t affinity_cores;
    int64_t quota_millicores;
    int64_t throttled_ns; /* in all, of the group whose quota is the tightest */
    int64_t free_memory_bytes;
    int64_t free_descriptors;
    int64_t free_pids;
};

struct target_capacity target_capacity(struct target *target);

/** The same from a copy of /proc/PID, of /proc and of /sys/fs/cgroup, each an open directory. */
struct target_capacity capacity_read(int process, int proc, int cgroups);
