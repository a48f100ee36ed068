#include "target/tasks.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/syscall.h>

#include "base/each.h"
#include "base/text.h"
#include "target/capture.h"
#include "target/cgroup.h"
#include "target/core_state.h"
#include "target/procfs.h"
#include "target/state.h"

static bool read_task_file(struct target *target, int tid, const char *name, struct proc_text *out)
{
    out->text[0] = '\0';
    return !target->core && procfs_read(target->tasks_fd, out, "%d/%s", tid, name);
}

GArray *target_list_tids(struct target *target)
{
    return target->core ? g_array_copy(target->core->tids)
                        : procfs_list_numbers(target->tasks_fd, ".");
}

struct progress_meter progress_meter_open(struct target *target, int tid)
{
    char path[32];
    g_snprintf(path, sizeof path, "%d/schedstat", tid);
    int fd = target->core ? -1 : openat(target->tasks_fd, path, O_RDONLY | O_CLOEXEC);
    return (struct progress_meter){target, tid, fd};
}

void progress_meter_close(struct progress_meter *meter)
{
    if (meter->fd >= 0)
        close(meter->fd);
}

bool progress_read(const struct progress_meter *meter, struct task_progress *progress)
{
    struct proc_text file;
    char *at = file.text;
    procfs_read_fd(meter->fd, &file);
    progress->cpu_ns = g_ascii_strtoll(at, &at, 10);
    progress->run_queue_ns = g_ascii_strtoll(at, &at, 10);
    progress->slices = g_ascii_strtoll(at, &at, 10);
    if (progress->slices > 0)
        return true;
    progress->cpu_ns = progress->run_queue_ns = -1;
    if (!read_task_file(meter->target, meter->tid, "status", &file))
        return false;
    progress->slices = procfs_number(&file, "voluntary_ctxt_switches:", 10) +
                       procfs_number(&file, "nonvoluntary_ctxt_switches:", 10);
    return true;
}

bool progress_unchanged(const struct progress_meter *meter, const struct task_progress *before)
{
    // Context switches are counted only when the thread leaves the CPU again.
    struct task_progress now;
    return (before->cpu_ns >= 0 || task_state(meter->target, meter->tid) != 'R') &&
           progress_read(meter, &now) && memcmp(&now, before, sizeof now) == 0;
}

bool task_progress(struct target *target, int tid, struct task_progress *progress)
{
    g_auto(ProgressMeter) meter = progress_meter_open(target, tid);
    return progress_read(&meter, progress);
}

char task_state(struct target *target, int tid)
{
    struct proc_text stat;
    read_task_file(target, tid, "stat", &stat);
    return procfs_stat_state(&stat);
}

bool task_stood_still(struct target *target, int tid, const struct task_progress *before)
{
    // The state comes first: the counters of a thread that is on a CPU lag by up to a tick.
    struct task_progress now;
    return task_state(target, tid) != 'R' && task_progress(target, tid, &now) &&
           memcmp(&now, before, sizeof now) == 0;
}

int64_t task_blocked_count(struct target *target, int tid)
{
    struct proc_text status;
    if (!read_task_file(target, tid, "status", &status))
        return -1;
    return procfs_number(&status, "voluntary_ctxt_switches:", 10);
}

char *task_name(struct target *target, int tid)
{
    struct proc_text comm;
    read_task_file(target, tid, "comm", &comm);
    // The name may itself hold a newline.
    char *name = text_sanitise(comm.text, MAX(strlen(comm.text), 1) - 1);
    text_redact_urls(name);
    return name;
}

int task_blocked_fd(struct target *target, int tid, bool *writing)
{
    struct capture capture;
    if (target->core || blocked_capture(target, tid, &capture) != CAPTURED)
        return -1;
    int64_t call = capture.call;
    uint64_t first = capture.di;
    uint64_t second = capture.si;
    struct pollfd polled;
    *writing = call == SYS_write || call == SYS_writev || call == SYS_sendto || call == SYS_sendmsg;
    if (*writing || call == SYS_read || call == SYS_readv || call == SYS_recvfrom ||
        call == SYS_recvmsg || call == SYS_connect)
        return (int)first;
    if ((call != SYS_poll && call != SYS_ppoll && call != SYS_restart_syscall) || second != 1 ||
        !target_read(target, first, &polled, sizeof polled))
        return -1;
    *writing = polled.events & POLLOUT;
    return polled.fd;
}

const char *process_halted(struct target *target)
{
    struct proc_text file;
    if (g_ascii_tolower(task_state(target, target->reader_tid)) == 't')
        return "stopped";
    // From a sidecar the target's cgroup is out of sight, but its threads show where they wait.
    read_task_file(target, target->reader_tid, "wchan", &file);
    if (strstr(file.text, "freezer_trap") || strstr(file.text, "refrigerator") ||
        strcmp(file.text, "get_signal") == 0)
        return "frozen";
    g_auto(Descriptor) cgroups = open(CGROUP_MOUNT, O_PATH | O_CLOEXEC);
    return cgroup_frozen(target_proc_fd(target), cgroups) ? "frozen" : nullptr;
}
