#include "target/target.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/each.h"
#include "target/access.h"
#include "target/mappings.h"
#include "target/procfs.h"

struct target {
    int pid;
    int proc_fd;
    char *denied;
    GHashTable *host_tids; /* only for a target in another pid namespace */
    GHashTable *listed_tids;
};

/* The kernel checks access before it looks at the address, so EFAULT means that we may read. */
static int probe_memory(const struct target *target)
{
    char byte = 0;
    struct iovec local = {&byte, 1};
    struct iovec remote = {NULL, 1};
    return process_vm_readv(target->pid, &local, 1, &remote, 1, 0) < 0 && errno != EFAULT ? errno
                                                                                          : 0;
}

static bool attach_to_proc(struct target *target, int pid, GError **error)
{
    g_autofree char *path = g_strdup_printf("/proc/%d", pid);
    target->proc_fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct proc_text status;
    if (target->proc_fd < 0 || !procfs_read(target->proc_fd, &status, "status"))
        return fail(error, ERROR_GONE, "no process with pid %d%s", pid,
                    errno == ENOENT ? "" : " can be seen: /proc hides it from this user");
    target->pid = (int)procfs_number(&status, "Tgid:", 10);
    unsigned namespaces = 0;
    procfs_innermost_id(&status, &namespaces);
    if (namespaces > 1) {
        target->host_tids = address_table_new(NULL);
        target->listed_tids = address_table_new(NULL);
    }
    return true;
}

struct target *target_open(int pid, GError **error)
{
    g_autoptr(Target) target = g_new0(struct target, 1);
    if (!attach_to_proc(target, pid, error) || !target_check_alive(target, error))
        return NULL;
    if (probe_memory(target) != 0) {
        struct access_facts facts = access_observe(target->proc_fd);
        g_autofree char *cause = access_explain(&facts);
        target->denied =
            g_strdup_printf("no permission to read the memory of process %d: %s", pid, cause);
    }
    return g_steal_pointer(&target);
}

void target_free(struct target *target)
{
    if (!target)
        return;
    if (target->proc_fd >= 0)
        close(target->proc_fd);
    g_clear_pointer(&target->host_tids, g_hash_table_unref);
    g_clear_pointer(&target->listed_tids, g_hash_table_unref);
    g_free(target->denied);
    g_free(target);
}

int target_pid(const struct target *target)
{
    return target->pid;
}

const char *target_denied(const struct target *target)
{
    return target->denied;
}

int target_proc_fd(const struct target *target)
{
    return target->proc_fd;
}

bool target_check_alive(struct target *target, GError **error)
{
    // The directory stays bound to the process that we opened, whoever has its pid now.
    struct proc_text file;
    if (probe_memory(target) != ESRCH && procfs_read(target->proc_fd, &file, "comm"))
        return true;
    return fail(error, ERROR_GONE, "process %d has exited, or is a kernel thread", target->pid);
}

/* Returns how many requests it dealt with: the kernel stops at the first that fails. */
static size_t read_some(const struct target *target, struct read_request *requests, size_t count)
{
    struct iovec local[IOV_MAX];
    struct iovec remote[IOV_MAX];
    count = MIN(count, IOV_MAX);
    for (size_t i = 0; i < count; i++) {
        local[i] = (struct iovec){requests[i].buffer, requests[i].length};
        remote[i] = (struct iovec){as_key(requests[i].address), requests[i].length};
    }
    ssize_t result = process_vm_readv(target->pid, local, count, remote, count, 0);
    size_t left = (size_t)MAX(result, 0);
    for (size_t i = 0; i < count; i++) {
        requests[i].done = left >= requests[i].length;
        if (!requests[i].done)
            return i + 1;
        left -= requests[i].length;
    }
    return count;
}

void target_read_batch(struct target *target, struct read_request *requests, size_t count)
{
    for (size_t handled = 0; handled < count;)
        handled += read_some(target, requests + handled, count - handled);
}

bool target_read(struct target *target, remote_addr address, void *buffer, size_t length)
{
    struct read_request request = {address, buffer, length, false};
    target_read_batch(target, &request, 1);
    return request.done;
}

GArray *target_mappings(struct target *target)
{
    return mappings_read(target->proc_fd);
}

remote_addr target_find_mapping(struct target *target, const char *glob)
{
    g_autoptr(GArray) mappings = target_mappings(target);
    const struct mapping *mapping = mappings_find(mappings, glob);
    return mapping ? mapping->start : 0;
}

char *target_executable(struct target *target)
{
    char path[PATH_MAX] = "";
    if (readlinkat(target->proc_fd, "exe", path, sizeof path - 1) <= 0)
        return NULL;
    path_cut_deleted(path);
    return g_strdup(path);
}

static int64_t monotonic_offset_ns(int directory, const char *path)
{
    struct proc_text offsets;
    procfs_read(directory, &offsets, "%s", path);
    char *rest = NULL;
    int64_t seconds = g_ascii_strtoll(procfs_value(&offsets, "monotonic"), &rest, 10);
    return seconds * NS_PER_S + g_ascii_strtoll(rest, NULL, 10);
}

int64_t target_monotonic_ns(struct target *target)
{
    return clock_now_ns() - monotonic_offset_ns(AT_FDCWD, "/proc/self/timens_offsets") +
           monotonic_offset_ns(target->proc_fd, "timens_offsets");
}

static void map_new_tids(struct target *target)
{
    g_autoptr(DIR) tasks = procfs_open_directory(target->proc_fd, "task");
    g_autoptr(GHashTable) known = g_steal_pointer(&target->listed_tids);
    target->listed_tids = address_table_new(NULL);
    g_hash_table_remove_all(target->host_tids);
    for (const struct dirent *entry; tasks && (entry = readdir(tasks));) {
        gpointer tid = as_key(g_ascii_strtoull(entry->d_name, NULL, 10));
        gpointer own_tid = g_hash_table_lookup(known, tid);
        struct proc_text status;
        unsigned namespaces = 0;
        if (tid && !own_tid && procfs_read(dirfd(tasks), &status, "%s/status", entry->d_name))
            own_tid = as_key((uint64_t)procfs_innermost_id(&status, &namespaces));
        g_hash_table_insert(target->listed_tids, tid, own_tid);
        g_hash_table_insert(target->host_tids, own_tid, tid);
    }
}

int target_host_tid(struct target *target, int own_tid)
{
    if (!target->host_tids)
        return own_tid;
    gpointer key = as_key((uint64_t)own_tid);
    if (!g_hash_table_contains(target->host_tids, key))
        map_new_tids(target);
    return (int)from_key(g_hash_table_lookup(target->host_tids, key));
}
