/* A live process or a core, read from outside. Nothing here stops, signals or writes to it. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

/** An address in the target: an integer, never a pointer. */
typedef uint64_t remote_addr;

enum {
    PAGE_BYTES = 4096,
};

struct read_request {
    remote_addr address;
    void *buffer;
    size_t length;
    bool done;
};

struct target;

/** Fails if the process does not exist. One whose memory is denied opens: see target_denied(). */
struct target *target_open(int pid, GError **error);
void target_free(struct target *target);
typedef struct target Target;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_free)

int target_pid(const struct target *target);
bool target_is_core(const struct target *target);

/** nullptr if the memory can be read; otherwise the missing privilege, as a sentence. */
const char *target_denied(const struct target *target);

/** Fails once a live process has exited, also if its pid has been reused. */
bool target_check_alive(struct target *target, GError **error);

/** Reads in order, in as few system calls as it can, and sets each request's done. */
void target_read_batch(struct target *target, struct read_request *requests, size_t count);
bool target_read(struct target *target, remote_addr address, void *buffer, size_t length);

/** Reads up to the first page that cannot be read, and returns how many bytes that gave. */
size_t target_read_prefix(struct target *target, remote_addr address, void *buffer, size_t length);

/** Where the first file whose base name matches @glob was mapped at the first call, or 0. */
remote_addr target_find_mapping(struct target *target, const char *glob);
/** Makes the next search look at the process anew. */
void target_forget_mappings(struct target *target);

/** The path of its executable, not sanitised; nullptr if unknown. The caller frees it. */
char *target_executable(struct target *target);

/** A number that changes when a live process executes a program, even the same one; 0 if unknown.
 */
uint64_t target_incarnation(struct target *target);

/** The target's own CLOCK_MONOTONIC, which a time namespace can shift; -1 for a core. */
int64_t target_monotonic_ns(struct target *target);

/** The kernel's id for a thread that the target knows as @own_tid; 0 if it has gone. */
int target_host_tid(struct target *target, int own_tid);

/** For the other files of this layer: /proc/TID of a thread that lives; -1 for a core. */
int target_proc_fd(const struct target *target);
