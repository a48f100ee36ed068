/* What the kernel says of a target's threads. Of a core it says nothing: false, -1 or nullptr. */
#pragma once

#include "target/target.h"

/** The kernel's ids (int) of the threads, oldest first; also of a core. The caller frees it. */
GArray *target_list_tids(struct target *target);

/** Equal readings mean that the thread has not been on a CPU between them. */
struct task_progress {
    int64_t cpu_ns;
    int64_t run_queue_ns;
    int64_t slices;
};

/** Without scheduler statistics the times are -1, and slices counts context switches. */
bool task_progress(struct target *target, int tid, struct task_progress *progress);

/** For several readings of one thread, which then cost a fifth each. */
struct progress_meter {
    struct target *target;
    int tid;
    int fd;
};

struct progress_meter progress_meter_open(struct target *target, int tid);
void progress_meter_close(struct progress_meter *meter);
typedef struct progress_meter ProgressMeter;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProgressMeter, progress_meter_close)

/** As task_progress(). */
bool progress_read(const struct progress_meter *meter, struct task_progress *progress);

/** For a thread that was off the CPU after @before was read: whether it has not run since. */
bool progress_unchanged(const struct progress_meter *meter, const struct task_progress *before);

/** The kernel's letter for the thread's state, such as R, S, D or T; 0 if it has gone. */
char task_state(struct target *target, int tid);

/** Whether the thread is off the CPU now and has not run since @before was read. */
bool task_stood_still(struct target *target, int tid, const struct task_progress *before);

/** How often the thread has blocked; -1 if it has gone. */
int64_t task_blocked_count(struct target *target, int tid);

/** The kernel's name for the thread, cut at 15 bytes and safe to print. The caller frees it. */
char *task_name(struct target *target, int tid);

/** The one descriptor that the thread is blocked reading, writing or polling; otherwise -1. */
int task_blocked_fd(struct target *target, int tid, bool *writing);

/** "stopped", "frozen", or nullptr for a process that may run. */
const char *process_halted(struct target *target);
