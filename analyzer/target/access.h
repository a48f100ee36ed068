/* Says which privilege or setting keeps us from a process's memory. */
#pragma once

#include <stdint.h>

struct access_facts {
    int64_t own_uid;
    int64_t own_gid;
    int64_t target_uid;
    int64_t target_gid;
    int64_t yama_scope;
    bool can_ptrace;        /* we hold CAP_SYS_PTRACE */
    bool target_privileged; /* it is not dumpable, or holds capabilities that we lack */
    bool seccomp_filtered;
};

struct access_facts access_observe(int proc_fd);

/** The cause and the way round, as a sentence. The caller frees it. */
char *access_explain(const struct access_facts *facts);
