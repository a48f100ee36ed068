/* The processes that can be seen from here. */
#pragma once

#include <glib.h>

struct process_entry {
    int pid;
    int threads;
    const char *runtime; /* "hotspot", "openj9", "cpython" or "native"; a static string */
    char *container;     /* a short container id, or "pid:[N]" for a bare namespace; or nullptr */
    char *program;       /* the executable, main class or jar, never an argument; safe to print */
    bool readable;       /* otherwise its memory is denied, and the runtime is told from names */
};

/** nullptr for a kernel thread, or a process that has gone. */
struct process_entry *process_describe(int pid);
void process_entry_free(struct process_entry *entry);
typedef struct process_entry ProcessEntry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProcessEntry, process_entry_free)

/** The processes worth a look (struct process_entry), by pid. The caller frees it. */
GPtrArray *processes_list(void);

/** Whether it has threads enough for a pool, and is not poolscope itself. */
bool process_worth_a_look(const struct process_entry *entry);

/** The main class, module or jar among a java launcher's @arguments; nullptr if it cannot be told.
 */
const char *process_java_main(char *const *arguments);

/** The short id of the container that @cgroups, a /proc/PID/cgroup, names. The caller frees it. */
char *process_container_id(const char *cgroups);
