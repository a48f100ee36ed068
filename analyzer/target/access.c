#include "target/access.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/stat.h>
#include <unistd.h>

#include "target/procfs.h"

struct access_facts access_observe(int proc_fd)
{
    struct proc_text own;
    struct proc_text target;
    struct proc_text yama;
    procfs_read(AT_FDCWD, &own, "/proc/self/status");
    procfs_read(proc_fd, &target, "status");
    procfs_read(AT_FDCWD, &yama, "/proc/sys/kernel/yama/ptrace_scope");

    struct access_facts facts = {
        .own_uid = getuid(),
        .own_gid = getgid(),
        .target_uid = procfs_number(&target, "Uid:", 10),
        .target_gid = procfs_number(&target, "Gid:", 10),
        .yama_scope = g_ascii_strtoll(yama.text, nullptr, 10),
        .can_ptrace = procfs_number(&own, "CapEff:", 16) >> CAP_SYS_PTRACE & 1,
        .seccomp_filtered = procfs_number(&own, "Seccomp:", 10) != 0,
    };
    // The kernel gives the files of a process that is not dumpable to root.
    struct stat memory;
    facts.target_privileged =
        (procfs_number(&target, "CapPrm:", 16) & ~procfs_number(&own, "CapPrm:", 16)) != 0 ||
        (fstatat(proc_fd, "mem", &memory, 0) == 0 && memory.st_uid != facts.target_uid);
    return facts;
}

char *access_explain(const struct access_facts *facts)
{
    if (facts->yama_scope >= 3)
        return g_strdup("kernel.yama.ptrace_scope is 3, which forbids it to everyone until the "
                        "next boot");
    if (!facts->can_ptrace) {
        if (facts->own_uid != facts->target_uid || facts->own_gid != facts->target_gid)
            return g_strdup_printf("it runs as uid %ld, gid %ld and poolscope as uid %ld, gid %ld. "
                                   "Run poolscope as that user, or with CAP_SYS_PTRACE (sudo)",
                                   facts->target_uid, facts->target_gid, facts->own_uid,
                                   facts->own_gid);
        if (facts->target_privileged)
            return g_strdup("it holds more capabilities than poolscope, or is not dumpable. Run "
                            "poolscope with CAP_SYS_PTRACE (sudo)");
        if (facts->yama_scope > 0)
            return g_strdup_printf("kernel.yama.ptrace_scope is %ld. Run poolscope with "
                                   "CAP_SYS_PTRACE (sudo), or set it to 0",
                                   facts->yama_scope);
    }
    if (facts->seccomp_filtered)
        return g_strdup("a seccomp filter or a security module refuses process_vm_readv. In a "
                        "container, add CAP_SYS_PTRACE");
    return g_strdup("it is not dumpable, or a security module (SELinux, AppArmor) or a user "
                    "namespace refuses it. poolscope needs CAP_SYS_PTRACE over that process");
}
