#include "target/capacity.h"

#include <fcntl.h>
#include <string.h>

#include "base/clock.h"
#include "target/cgroup.h"
#include "target/procfs.h"

/* Version 1 writes "no limit" as the largest multiple of the page size. */
static constexpr int64_t NO_LIMIT_FROM = INT64_C(1) << 62;

/* A limit as /proc and /sys write them: anything but a number means that there is none. */
static int64_t parse_limit(const char *text)
{
    int64_t limit = g_ascii_isdigit(*text) ? g_ascii_strtoll(text, nullptr, 10) : INT64_MAX;
    return limit >= NO_LIMIT_FROM ? INT64_MAX : limit;
}

static const char *group_file(const struct cgroup_place *group, const char *name,
                              struct proc_text *file)
{
    cgroup_read(group, name, file);
    return file->text;
}

static int64_t headroom(int64_t limit, int64_t used)
{
    return limit == INT64_MAX ? limit : MAX(limit - MAX(used, 0), 0);
}

static int64_t count_allowed_cpus(const struct proc_text *status)
{
    int64_t cpus = 0;
    for (const char *at = procfs_value(status, "Cpus_allowed:"); *at && *at != '\n'; at++)
        if (g_ascii_isxdigit(*at))
            cpus += __builtin_popcount((unsigned)g_ascii_xdigit_value(*at));
    return cpus ? cpus : -1;
}

static int64_t quota_millicores(const struct cgroup_place *group)
{
    struct proc_text file;
    int64_t quota =
        parse_limit(group_file(group, group->unified ? "cpu.max" : "cpu.cfs_quota_us", &file));
    if (quota > INT64_MAX / 1000)
        return INT64_MAX;
    int64_t period = parse_limit(group->unified ? g_strchug(file.text + strcspn(file.text, " "))
                                                : group_file(group, "cpu.cfs_period_us", &file));
    return period == 0 || period == INT64_MAX ? INT64_MAX : quota * 1000 / period;
}

static void read_quota(int process, int cgroups, struct target_capacity *capacity)
{
    g_auto(CgroupPlace) group;
    if (!cgroup_find(process, cgroups, "cpu", &group))
        return;
    capacity->quota_millicores = INT64_MAX;
    capacity->throttled_ns = 0;
    do {
        int64_t quota = quota_millicores(&group);
        if (quota >= capacity->quota_millicores)
            continue;
        struct proc_text stat;
        const char *key = group.unified ? "throttled_usec " : "throttled_time ";
        group_file(&group, "cpu.stat", &stat);
        capacity->quota_millicores = quota;
        capacity->throttled_ns = *procfs_value(&stat, key) ? procfs_number(&stat, key, 10) *
                                                                 (group.unified ? NS_PER_US : 1)
                                                           : -1;
    } while (cgroup_ascend(&group));
}

static int64_t group_free_memory(const struct cgroup_place *group)
{
    struct proc_text file;
    bool v2 = group->unified;
    int64_t limit =
        parse_limit(group_file(group, v2 ? "memory.max" : "memory.limit_in_bytes", &file));
    if (limit == INT64_MAX)
        return limit;
    int64_t used =
        parse_limit(group_file(group, v2 ? "memory.current" : "memory.usage_in_bytes", &file));
    // The kernel gives up idle page cache before it kills anything.
    group_file(group, "memory.stat", &file);
    return headroom(
        limit, used - procfs_number(&file, v2 ? "inactive_file " : "total_inactive_file ", 10));
}

static int64_t group_free_pids(const struct cgroup_place *group)
{
    struct proc_text file;
    int64_t limit = parse_limit(group_file(group, "pids.max", &file));
    return headroom(limit, g_ascii_strtoll(group_file(group, "pids.current", &file), nullptr, 10));
}

/* The least of @otherwise and of what the group and its parents leave. */
static int64_t least_free(int process, int cgroups, const char *controller,
                          int64_t (*left_in)(const struct cgroup_place *), int64_t otherwise)
{
    g_auto(CgroupPlace) group;
    if (!cgroup_find(process, cgroups, controller, &group))
        return -1;
    do {
        int64_t left = left_in(&group);
        otherwise = MIN(otherwise, left);
    } while (cgroup_ascend(&group));
    return otherwise;
}

static int64_t available_memory(int proc)
{
    struct proc_text meminfo;
    procfs_read(proc, &meminfo, "meminfo");
    int64_t kilobytes = parse_limit(procfs_value(&meminfo, "MemAvailable:"));
    return kilobytes > INT64_MAX / 1024 ? INT64_MAX : kilobytes * 1024;
}

static int64_t free_descriptors(int process, const struct proc_text *limits)
{
    const char *limit = procfs_value(limits, "Max open files");
    g_autoptr(GArray) open_files = procfs_list_numbers(process, "fd");
    return *limit && open_files->len ? headroom(parse_limit(limit), open_files->len) : -1;
}

/* RLIMIT_NPROC counts all the threads of the user, so this is an upper bound. Root is exempt. */
static int64_t free_user_threads(const struct proc_text *status, const struct proc_text *limits)
{
    if (procfs_number(status, "Uid:", 10) == 0)
        return INT64_MAX;
    return headroom(parse_limit(procfs_value(limits, "Max processes")),
                    procfs_number(status, "Threads:", 10));
}

struct target_capacity capacity_read(int process, int proc, int cgroups)
{
    struct proc_text status;
    struct proc_text limits;
    procfs_read(process, &status, "status");
    procfs_read(process, &limits, "limits");
    struct target_capacity capacity = {
        .affinity_cores = count_allowed_cpus(&status),
        .quota_millicores = -1,
        .throttled_ns = -1,
        .free_memory_bytes =
            least_free(process, cgroups, "memory", group_free_memory, available_memory(proc)),
        .free_descriptors = free_descriptors(process, &limits),
        .free_pids = least_free(process, cgroups, "pids", group_free_pids,
                                free_user_threads(&status, &limits)),
    };
    read_quota(process, cgroups, &capacity);
    return capacity;
}

struct target_capacity target_capacity(struct target *target)
{
    g_auto(Descriptor) proc = open("/proc", O_PATH | O_CLOEXEC);
    g_auto(Descriptor) cgroups = open(CGROUP_MOUNT, O_PATH | O_CLOEXEC);
    return capacity_read(target_proc_fd(target), proc, cgroups);
}
