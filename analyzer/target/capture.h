/* The ways to get a thread's registers and the top of its stack. */
#pragma once

#include <sys/syscall.h>

#include "target/target.h"

enum {
    CAPTURE_STACK_BYTES = 32768,
    NO_CALL = -1,
};

/** DWARF's numbers for the registers of x86-64. */
enum {
    REGISTER_FP = 6,
    REGISTER_SP = 7,
    REGISTER_PC = 16,
    REGISTERS,
    ALL_REGISTERS = (1 << REGISTERS) - 1,
};

struct capture {
    union {
        uint64_t registers[REGISTERS];
        struct {
            remote_addr ax, dx, cx, bx, si, di, fp, sp, r8, r9, r10, r11, r12, r13, r14, r15, pc;
        };
    };
    uint32_t known; /* a bit for each of the registers */
    int64_t call;   /* the system call that the thread is in, or NO_CALL */
    size_t stack_length;
    uint8_t stack[CAPTURE_STACK_BYTES]; /* from sp upward */
};

static inline bool is_sleep_call(int64_t call)
{
    return call == SYS_nanosleep || call == SYS_clock_nanosleep;
}

enum blocked_capture {
    CAPTURED,
    CAPTURE_RUNNING,
    CAPTURE_DENIED,
    CAPTURE_GONE,
};

/**
 * The registers of a thread that is off the CPU, without its stack and without a stop: sp, pc and
 * the arguments of its system call. A core gives all registers, of any thread.
 */
enum blocked_capture blocked_capture(struct target *target, int tid, struct capture *capture);

/** Asks the kernel for one sample, which does not stop the thread. nullptr if perf is refused. */
struct perf_probe *perf_probe_new(int tid);
void perf_probe_free(struct perf_probe *probe);

/** Whether the sample has arrived. */
bool perf_probe_take(struct perf_probe *probe, struct capture *capture);

/**
 * Stops one thread for as long as the copy takes. Any stop can cut a blocking call short, so this
 * is only for a thread that has been seen to do nothing but compute, that is stopped already, or
 * that the user has asked to stop. @stack_end is 0 if unknown.
 */
bool ptrace_capture(struct target *target, int tid, remote_addr stack_end, int64_t deadline_ns,
                    struct capture *capture);

/** The address of the C library's record of a thread, or 0. Needs no stop. */
remote_addr capture_thread_pointer(struct target *target, int tid);

/** The id that the target knows a thread by, from the record at @thread_pointer; or 0. */
int thread_record_tid(struct target *target, remote_addr thread_pointer);

/* For the other files of this layer. */
struct user_regs_struct;
void capture_set_registers(struct capture *capture, const struct user_regs_struct *registers);
void capture_copy_stack(struct capture *capture, struct target *target, remote_addr stack_end);
