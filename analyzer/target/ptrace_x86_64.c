#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/each.h"
#include "target/capture.h"

/* The kernel's own value for "restart the call unless a signal handler runs". */
enum {
    ERESTARTNOHAND = 514,
};

struct stop {
    struct target *target;
    int tid;
    remote_addr stack_end;
    int64_t deadline_ns;
    struct capture *capture;
    bool captured;
};

/* WNOWAIT leaves the report with the kernel, so a signal in it survives even if we are killed. */
static bool await_stop(const struct stop *stop, siginfo_t *report)
{
    do {
        report->si_pid = 0;
        if (waitid(P_PID, (id_t)stop->tid, report,
                   WSTOPPED | WEXITED | WNOHANG | WNOWAIT | __WALL) < 0)
            return false;
        if (report->si_pid != 0)
            return report->si_code == CLD_TRAPPED;
        sched_yield();
    } while (clock_now_ns() < stop->deadline_ns);
    return false;
}

static bool copy_state(const struct stop *stop, bool stopped_by_us)
{
    struct user_regs_struct registers;
    if (ptrace(PTRACE_GETREGS, stop->tid, nullptr, &registers) < 0)
        return false;
    // The thread began a call just as we stopped it: have it made again instead of failing.
    if (stopped_by_us && (long)registers.orig_rax >= 0 && (long)registers.rax == -EINTR) {
        registers.rax = (unsigned long long)-ERESTARTNOHAND;
        ptrace(PTRACE_SETREGS, stop->tid, nullptr, &registers);
    }
    capture_set_registers(stop->capture, &registers);
    // Both C libraries put a thread's record above its stack.
    capture_copy_stack(stop->capture, stop->target,
                       stop->stack_end ? stop->stack_end : registers.fs_base);
    return stop->capture->stack_length > 0;
}

/* Runs in a thread of its own, whose exit releases a tracee that never reached the stop. */
static void *trace(void *argument)
{
    struct stop *stop = argument;
    siginfo_t report;
    if (ptrace(PTRACE_SEIZE, stop->tid, nullptr, nullptr) < 0 ||
        ptrace(PTRACE_INTERRUPT, stop->tid, nullptr, nullptr) < 0 || !await_stop(stop, &report))
        return nullptr;
    stop->captured = copy_state(stop, report.si_status == (PTRACE_EVENT_STOP << 8 | SIGTRAP));
    // A signal may arrive before our interrupt. Hand it back, or the target loses it
    // (test: ptrace_loses_no_signal).
    int pending = report.si_status >> 8 == 0 ? report.si_status : 0;
    ptrace(PTRACE_DETACH, stop->tid, nullptr, as_key((uint64_t)pending));
    return nullptr;
}

bool ptrace_capture(struct target *target, int tid, remote_addr stack_end, int64_t deadline_ns,
                    struct capture *capture)
{
    struct stop stop = {target, tid, stack_end, deadline_ns, capture, false};
    // A Ctrl-Z now would freeze the thread for as long as we stay suspended.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_t tracer;
    if (pthread_create(&tracer, nullptr, trace, &stop) == 0)
        pthread_join(tracer, nullptr);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return stop.captured;
}
