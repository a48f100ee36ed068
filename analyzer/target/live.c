/* Opening a live process, and reading its memory. */
#include <errno.h>
#include <fcntl.h>
#include <sys/uio.h>

#include "base/each.h"
#include "target/access.h"
#include "target/procfs.h"
#include "target/state.h"
#include "target/tasks.h"

/* The kernel checks access before it looks at the address, so EFAULT means that we may read. */
static int probe_memory(int tid)
{
    char byte = 0;
    struct iovec local = {&byte, 1};
    struct iovec remote = {nullptr, 1};
    return process_vm_readv(tid, &local, 1, &remote, 1, 0) < 0 && errno != EFAULT ? errno : 0;
}

static int open_proc(int id)
{
    g_autofree char *path = g_strdup_printf("/proc/%d", id);
    return open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* A thread that has exited, like a kernel thread, has no address space. */
static bool has_memory(const struct target *target, int directory)
{
    struct proc_text status;
    return procfs_read(directory, &status, "status") &&
           procfs_number(&status, "Tgid:", 10) == target->pid && *procfs_value(&status, "VmSize:");
}

static bool try_reader(struct target *target, int tid)
{
    g_auto(Descriptor) directory = open_proc(tid);
    // The task directory is bound to our process, so this tells a reused id from the old one.
    if (!has_memory(target, directory) || !task_state(target, tid))
        return false;
    Descriptor before = target->proc_fd;
    target->proc_fd = directory;
    target->reader_tid = tid;
    directory = before;
    return true;
}

/* Once the main thread has exited, its id gives no memory, maps or root: another's must. */
static bool choose_reader(struct target *target)
{
    if (try_reader(target, target->pid))
        return true;
    g_autoptr(GArray) tids = target_list_tids(target);
    FOR_EACH_VALUE (const int, tid, tids)
        if (try_reader(target, *tid))
            return true;
    return false;
}

bool target_check_alive(struct target *target, GError **error)
{
    if (target->core || has_memory(target, target->proc_fd) || choose_reader(target))
        return true;
    return fail(error, ERROR_GONE, "process %d has exited, or is a kernel thread", target->pid);
}

/* Our ids are those of the /proc that we see only if it belongs to our pid namespace. */
static bool proc_is_ours(void)
{
    char link[16] = "";
    return readlink("/proc/self", link, sizeof link - 1) > 0 &&
           strtol(link, nullptr, 10) == getpid();
}

static bool attach_to_proc(struct target *target, int pid, GError **error)
{
    if (!proc_is_ours())
        return fail(
            error, ERROR_ACCESS,
            "/proc is not mounted for poolscope's pid namespace. With nsenter, add --mount");
    struct proc_text status;
    if (!procfs_read(AT_FDCWD, &status, "/proc/%d/status", pid))
        return fail(
            error, ERROR_GONE, "no process with pid %d%s", pid,
            errno == ENOENT || errno == ESRCH ? "" : " can be seen: /proc hides it from this user");
    target->pid = (int)procfs_number(&status, "Tgid:", 10);
    g_auto(Descriptor) leader = open_proc(target->pid);
    target->tasks_fd = openat(leader, "task", O_PATH | O_DIRECTORY | O_CLOEXEC);
    unsigned namespaces = 0;
    procfs_innermost_id(&status, &namespaces);
    if (namespaces > 1) {
        target->host_tids = address_table_new(nullptr);
        target->listed_tids = address_table_new(nullptr);
    }
    return true;
}

struct target *target_open(int pid, GError **error)
{
    g_autoptr(Target) target = target_new();
    if (!attach_to_proc(target, pid, error) || !target_check_alive(target, error))
        return nullptr;
    int refusal = probe_memory(target->reader_tid);
    if (refusal != 0 && refusal != ESRCH) {
        struct access_facts facts = access_observe(target->proc_fd);
        g_autofree char *cause = access_explain(&facts);
        target->denied =
            g_strdup_printf("no permission to read the memory of process %d: %s", pid, cause);
    }
    return g_steal_pointer(&target);
}

static bool continues(const struct read_request *request, const struct iovec *local,
                      const struct iovec *remote)
{
    return from_key(request->buffer) == from_key(local->iov_base) + local->iov_len &&
           request->address == from_key(remote->iov_base) + remote->iov_len;
}

/* Returns how many requests it dealt with: the kernel stops at the first that fails. */
static size_t read_some(struct target *target, struct read_request *requests, size_t count)
{
    struct iovec local[IOV_MAX];
    struct iovec remote[IOV_MAX];
    count = MIN(count, IOV_MAX);
    // The kernel looks up and pins each piece on its own, so neighbours are joined.
    size_t pieces = 0;
    for (const struct read_request *request = requests; request < requests + count; request++) {
        if (pieces > 0 &&
            (request->length == 0 || continues(request, &local[pieces - 1], &remote[pieces - 1]))) {
            local[pieces - 1].iov_len = remote[pieces - 1].iov_len += request->length;
            continue;
        }
        local[pieces] = (struct iovec){request->buffer, request->length};
        remote[pieces++] = (struct iovec){as_key(request->address), request->length};
    }
    ssize_t result = process_vm_readv(target->reader_tid, local, pieces, remote, pieces, 0);
    if (result < 0 && errno == ESRCH && choose_reader(target))
        result = process_vm_readv(target->reader_tid, local, pieces, remote, pieces, 0);
    size_t left = (size_t)MAX(result, 0);
    for (size_t i = 0; i < count; i++) {
        requests[i].done = left >= requests[i].length;
        if (!requests[i].done)
            return i + 1;
        left -= requests[i].length;
    }
    return count;
}

void live_read_batch(struct target *target, struct read_request *requests, size_t count)
{
    for (size_t handled = 0; handled < count;)
        handled += read_some(target, requests + handled, count - handled);
}
