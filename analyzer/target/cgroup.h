/* Finds a process's control groups, in version 1 or 2. */
#pragma once

#include "target/procfs.h"

#define CGROUP_MOUNT "/sys/fs/cgroup"

struct cgroup_place {
    int mount; /* what @path is relative to */
    char *path;
    bool unified; /* version 2 */
};

/**
 * Finds the group of @process, an open /proc/PID, for @controller. It looks under @mount, our own
 * /sys/fs/cgroup, and then under the process's: from a sidecar only that one shows the group.
 */
bool cgroup_find(int process, int mount, const char *controller, struct cgroup_place *place);
void cgroup_place_clear(struct cgroup_place *place);
typedef struct cgroup_place CgroupPlace;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CgroupPlace, cgroup_place_clear)

/** Moves to the parent group, whose limits also apply. False if that is out of sight. */
bool cgroup_ascend(struct cgroup_place *place);

/** Reads the group's file called @name. It is empty on failure. */
bool cgroup_read(const struct cgroup_place *place, const char *name, struct proc_text *out);

/** The arguments are those of cgroup_find(). */
bool cgroup_frozen(int process, int mount);
