#include <errno.h>
#include <string.h>
#include <sys/syscall.h>

#include "target/capture.h"
#include "target/core_state.h"
#include "target/procfs.h"
#include "target/state.h"

/* Where each C library keeps things in its record of a thread, which begins with its address. */
enum {
    GLIBC_TID_OFFSET = 720,
    GLIBC_ROBUST_HEAD_OFFSET = 736,
    MUSL_TID_OFFSET = 48,
};

void capture_set_registers(struct capture *capture, const struct user_regs_struct *registers)
{
    const struct user_regs_struct *r = registers;
    const uint64_t ordered[REGISTERS] = {r->rax, r->rdx, r->rcx, r->rbx, r->rsi, r->rdi,
                                         r->rbp, r->rsp, r->r8,  r->r9,  r->r10, r->r11,
                                         r->r12, r->r13, r->r14, r->r15, r->rip};
    memcpy(capture->registers, ordered, sizeof ordered);
    capture->known = ALL_REGISTERS;
    capture->call = MAX((int64_t)r->orig_rax, NO_CALL);
    capture->stack_length = 0;
}

void capture_copy_stack(struct capture *capture, struct target *target, remote_addr stack_end)
{
    // An end below sp is another stack's, and the difference then wraps to more than the room.
    size_t wanted = MIN(stack_end - capture->sp, CAPTURE_STACK_BYTES);
    capture->stack_length = target_read_prefix(target, capture->sp, capture->stack, wanted);
}

static void parse_syscall_file(char *at, struct capture *capture)
{
    remote_addr *const fields[] = {&capture->di, &capture->si, &capture->dx, &capture->r10,
                                   &capture->r8, &capture->r9, &capture->sp, &capture->pc};
    int64_t call = g_ascii_strtoll(at, &at, 10);
    memset(capture->registers, 0, sizeof capture->registers);
    capture->call = MAX(call, NO_CALL);
    capture->known = 0;
    capture->stack_length = 0;
    for (size_t i = call < 0 ? G_N_ELEMENTS(fields) - 2 : 0; i < G_N_ELEMENTS(fields); i++) {
        *fields[i] = g_ascii_strtoull(at, &at, 16);
        capture->known |= 1U << (fields[i] - capture->registers);
    }
}

enum blocked_capture blocked_capture(struct target *target, int tid, struct capture *capture)
{
    if (target->core) {
        const struct user_regs_struct *registers = core_registers(target->core, tid);
        if (registers)
            capture_set_registers(capture, registers);
        return registers ? CAPTURED : CAPTURE_GONE;
    }
    struct proc_text file;
    if (!procfs_read(target->tasks_fd, &file, "%d/syscall", tid))
        return errno == EACCES || errno == EPERM ? CAPTURE_DENIED : CAPTURE_GONE;
    if (g_str_has_prefix(file.text, "running"))
        return CAPTURE_RUNNING;
    parse_syscall_file(file.text, capture);
    return capture->pc ? CAPTURED : CAPTURE_GONE;
}

remote_addr capture_thread_pointer(struct target *target, int tid)
{
    if (target->core) {
        const struct user_regs_struct *registers = core_registers(target->core, tid);
        return registers ? registers->fs_base : 0;
    }
    // glibc registers a list inside each thread's record with the kernel.
    remote_addr head = 0;
    size_t length = 0;
    if (syscall(SYS_get_robust_list, tid, &head, &length) != 0 || !head)
        return 0;
    return head - GLIBC_ROBUST_HEAD_OFFSET;
}

int thread_record_tid(struct target *target, remote_addr thread_pointer)
{
    uint64_t words[3];
    int tid = 0;
    if (!target_read(target, thread_pointer, words, sizeof words) || words[0] != thread_pointer)
        return 0;
    // glibc's third word points at the record too; musl's at a neighbour, unless it has none.
    bool glibc = words[2] == thread_pointer;
    target_read(target, thread_pointer + (glibc ? GLIBC_TID_OFFSET : MUSL_TID_OFFSET), &tid,
                sizeof tid);
    return MAX(tid, 0);
}
