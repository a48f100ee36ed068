#include "runtime/native/futex.h"

#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>

enum {
    LOCKED_WITH_WAITERS = 2,
    /* glibc's pthread_mutex_t. A stream's lock has its owner's record at the same place. */
    MUTEX_OWNER = 8,
    MUTEX_USERS = 12,
    MUTEX_KIND = 16,
    MUTEX_KIND_BITS = 0x3f3,
    /* glibc's pthread_rwlock_t */
    RWLOCK_PHASE_FUTEX = 8,
    RWLOCK_PADDING = 16,
    RWLOCK_WRITER = 24,
    RWLOCK_WRITE_LOCKED = 3,
    /* How far into a thread's record lies the word that a join waits on. */
    GLIBC_JOIN_OFFSET = 720,
    MUSL_JOIN_OFFSET = 56,
    MUSL_MUTEX_TYPE_BITS = 15,
};

struct probe {
    struct memory *memory;
    struct target *target;
    remote_addr address;
    unsigned command;
    bool private;
    uint32_t value;
    const char *primitive;
};

static unsigned command_of(const struct call *call)
{
    return (unsigned)call->arguments[1] & (unsigned)FUTEX_CMD_MASK;
}

bool futex_is_wait(const struct call *call)
{
    unsigned command = command_of(call);
    bool plain = command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET;
    if (call->number == SYS_restart_syscall)
        return plain && call->arguments[0] >= PAGE_BYTES && call->arguments[3] >= PAGE_BYTES;
    return call->number == SYS_futex &&
           (plain || command == FUTEX_LOCK_PI || command == FUTEX_LOCK_PI2 ||
            command == FUTEX_WAIT_REQUEUE_PI);
}

static uint32_t word_at(const struct probe *probe, remote_addr address)
{
    return (uint32_t)memory_uint(probe->memory, address, sizeof(uint32_t));
}

static bool under(const struct probe *probe, const char *part)
{
    return strstr(probe->primitive, part) != nullptr;
}

static bool as_join(const struct probe *probe, struct futex_wait *wait)
{
    remote_addr record = probe->address - (probe->private ? MUSL_JOIN_OFFSET : GLIBC_JOIN_OFFSET);
    if (probe->value == 0 || memory_word(probe->memory, record) != record)
        return false;
    *wait = (struct futex_wait){WAIT_JOIN, "pthread_join", probe->address,
                                thread_record_tid(probe->target, record), false};
    return wait->owner != 0;
}

/* The word of a robust or priority-inheriting mutex, or of one of musl's, holds its owner. */
static bool as_owner_word(const struct probe *probe, struct futex_wait *wait)
{
    uint32_t owner = word_at(probe, probe->address) & FUTEX_TID_MASK;
    bool inherits = probe->command == FUTEX_LOCK_PI || probe->command == FUTEX_LOCK_PI2;
    bool robust = owner && word_at(probe, probe->address + MUTEX_OWNER) == owner &&
                  word_at(probe, probe->address + MUTEX_USERS) > 0;
    if (!inherits && !(probe->value & FUTEX_WAITERS && (robust || under(probe, "mutex"))))
        return false;
    // musl's plain mutex has no type, and a constant in the owner's place.
    if (!inherits && !robust && !(word_at(probe, probe->address - 4) & MUSL_MUTEX_TYPE_BITS))
        owner = 0;
    *wait = (struct futex_wait){WAIT_LOCK, "pthread_mutex_t", probe->address, (int)owner, false};
    return true;
}

static bool as_mutex(const struct probe *probe, struct futex_wait *wait)
{
    if (probe->value != LOCKED_WITH_WAITERS || under(probe, "cond") || under(probe, "rwlock"))
        return false;
    remote_addr record = memory_word(probe->memory, probe->address + MUTEX_OWNER);
    if (record >= PAGE_BYTES && memory_word(probe->memory, record) == record) {
        *wait = (struct futex_wait){WAIT_LOCK, "FILE", probe->address,
                                    thread_record_tid(probe->target, record), false};
        return wait->owner != 0;
    }
    int owner = (int)word_at(probe, probe->address + MUTEX_OWNER);
    bool fits = owner > 0 && word_at(probe, probe->address) != 0 &&
                word_at(probe, probe->address + MUTEX_USERS) - 1 < MAX_THREADS &&
                (word_at(probe, probe->address + MUTEX_KIND) & ~(unsigned)MUTEX_KIND_BITS) == 0;
    bool named = under(probe, "mutex");
    *wait = (struct futex_wait){WAIT_LOCK, "pthread_mutex_t", probe->address, fits ? owner : 0,
                                named && probe->private};
    return named || fits;
}

static bool as_rwlock(const struct probe *probe, struct futex_wait *wait)
{
    // Readers that let a writer go first wait on the count itself, which is then above any phase.
    remote_addr lock = probe->address & ~UINT64_C(7);
    lock -= probe->value > RWLOCK_WRITE_LOCKED ? 0 : RWLOCK_PHASE_FUTEX;
    int writer = (int)word_at(probe, lock + RWLOCK_WRITER);
    bool fits = probe->command == FUTEX_WAIT_BITSET && probe->value == RWLOCK_WRITE_LOCKED &&
                (word_at(probe, lock) & RWLOCK_WRITE_LOCKED) == RWLOCK_WRITE_LOCKED &&
                memory_word(probe->memory, lock + RWLOCK_PADDING) == 0 && writer > 0;
    bool named = under(probe, "rwlock");
    *wait = (struct futex_wait){WAIT_LOCK, "pthread_rwlock_t", lock, fits ? writer : 0,
                                named && probe->private};
    return named || (fits && !under(probe, "cond"));
}

/* glibc's sem_wait leaves no frame of its own: its count of waiters follows the value. */
static bool is_semaphore(const struct probe *probe)
{
    return under(probe, "sem_") ||
           (!*probe->primitive && probe->command == FUTEX_WAIT_BITSET && probe->value == 0 &&
            word_at(probe, probe->address + 4) - 1 < MAX_THREADS &&
            word_at(probe, probe->address + 8) == (probe->private ? 0 : FUTEX_PRIVATE_FLAG));
}

struct futex_wait futex_decode(struct memory *memory, struct target *target,
                               const struct call *call, const struct wait_hint *hint)
{
    const struct probe probe = {memory,
                                target,
                                call->arguments[0],
                                command_of(call),
                                call->arguments[1] & FUTEX_PRIVATE_FLAG,
                                (uint32_t)call->arguments[2],
                                hint->primitive};
    // Only code outside the C library goes through syscall(), so none of its layouts apply.
    bool foreign = strcmp(probe.primitive, "syscall") == 0;
    struct futex_wait wait = {};
    if (!foreign && (as_join(&probe, &wait) || as_owner_word(&probe, &wait) ||
                     as_mutex(&probe, &wait) || as_rwlock(&probe, &wait)))
        return wait;
    wait = (struct futex_wait){.kind = hint->kind, .type = hint->type, .object = probe.address};
    if (probe.value == FUTEX_WAITERS && !probe.private && !under(&probe, "sem_")) {
        wait.kind = WAIT_FUTURE;
        wait.type = "std::future";
    } else if (under(&probe, "cond")) {
        // A condition's waiters are split between two neighbouring words.
        wait.object &= ~UINT64_C(7);
        wait.type = wait.type ?: "pthread_cond_t";
    } else if (!wait.type && is_semaphore(&probe)) {
        wait.kind = WAIT_SEMAPHORE;
        wait.type = "sem_t";
    }
    wait.type = wait.type ?: "futex";
    return wait;
}
