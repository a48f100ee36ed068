#include "target/processes.h"

#include <fcntl.h>
#include <string.h>

#include "base/each.h"
#include "base/limits.h"
#include "base/text.h"
#include "target/mappings.h"
#include "target/procfs.h"
#include "target/tasks.h"

enum {
    MIN_POOL_THREADS = 3, /* a main thread and two workers */
    CONTAINER_ID_CHARS = 64,
    SHORT_ID_CHARS = 12,
    EARLY_THREADS = 64, /* a JVM starts its own threads before the application's */
};

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *process_java_main(char *const *arguments)
{
    static const char *const with_value[] = {"-cp",
                                             "-classpath",
                                             "--class-path",
                                             "-p",
                                             "--module-path",
                                             "--upgrade-module-path",
                                             "--add-modules",
                                             "--limit-modules",
                                             "--add-opens",
                                             "--add-exports",
                                             "--add-reads",
                                             "--patch-module",
                                             "--enable-native-access",
                                             "--source",
                                             nullptr};
    bool may_be_hidden = false;
    for (; *arguments; arguments++) {
        const char *word = *arguments;
        if (g_str_has_prefix(word, "--module="))
            return strchr(word, '=') + 1;
        if (strcmp(word, "-jar") == 0)
            may_be_hidden = false;
        else if (word[0] == '@')
            may_be_hidden = true; // the file may name the class, so what follows may be arguments
        else if (word[0] != '-')
            return may_be_hidden ? nullptr : base_name(word);
        else if (g_strv_contains(with_value, word) && arguments[1])
            arguments++;
    }
    return nullptr;
}

static GPtrArray *read_arguments(int directory)
{
    GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(FILE) file = procfs_open(directory, "cmdline");
    g_autofree char *word = nullptr;
    size_t capacity = 0;
    for (ssize_t length = 0, total = 0;
         file && total < MAX_COMMAND_BYTES && (length = getdelim(&word, &capacity, '\0', file)) > 0;
         total += length)
        g_ptr_array_add(arguments, g_strdup(word));
    g_ptr_array_add(arguments, nullptr);
    return arguments;
}

static char *program_of(struct target *target)
{
    g_autofree char *path = target_executable(target);
    char *name = path ? text_sanitise(base_name(path), strlen(base_name(path)))
                      : task_name(target, target_pid(target));
    if (strcmp(name, "java") != 0)
        return name;
    g_autoptr(GPtrArray) arguments = read_arguments(target_proc_fd(target));
    const char *main =
        arguments->len > 1 ? process_java_main((char **)arguments->pdata + 1) : nullptr;
    if (!main)
        return name;
    g_free(name);
    return text_sanitise(main, strlen(main));
}

char *process_container_id(const char *cgroups)
{
    const char *found = nullptr;
    for (const char *at = cgroups; *at;) {
        size_t digits = strspn(at, "0123456789abcdef");
        if (digits == CONTAINER_ID_CHARS)
            found = at;
        at += MAX(digits, 1);
    }
    return found ? g_strndup(found, SHORT_ID_CHARS) : nullptr;
}

static char *container_of(int directory, const struct proc_text *status)
{
    struct proc_text cgroups;
    procfs_read(directory, &cgroups, "cgroup");
    char *id = process_container_id(cgroups.text);
    unsigned namespaces = 0;
    procfs_innermost_id(status, &namespaces);
    if (id || namespaces < 2)
        return id;
    char link[64];
    ssize_t length = readlinkat(directory, "ns/pid", link, sizeof link);
    return length > 0 ? g_strndup(link, (size_t)length) : g_strdup("pid:[?]");
}

static const char *runtime_by_names(struct target *target)
{
    g_autoptr(GArray) tids = target_list_tids(target);
    for (guint i = 0; i < MIN(tids->len, EARLY_THREADS); i++) {
        g_autofree char *name = task_name(target, g_array_index(tids, int, i));
        if (strcmp(name, "VM Thread") == 0 || strcmp(name, "java") == 0)
            return "hotspot";
        if (g_str_has_prefix(name, "python"))
            return "cpython";
    }
    return "native";
}

static const char *runtime_of(struct target *target)
{
    // OpenJ9 comes first, since it has a libjvm.so too.
    static const char *const signs[][2] = {{"libj9vm*.so", "openj9"},
                                           {"libjvm.so", "hotspot"},
                                           {"libpython3*", "cpython"},
                                           {"python3*", "cpython"}};
    if (target_denied(target))
        return runtime_by_names(target);
    g_autoptr(GArray) mappings = target_mappings(target);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (mappings_find(mappings, signs[i][0]))
            return signs[i][1];
    return "native";
}

struct process_entry *process_describe(int pid)
{
    g_autoptr(Target) target = target_open(pid, nullptr);
    struct proc_text status;
    if (!target || !procfs_read(target_proc_fd(target), &status, "status"))
        return nullptr;
    struct process_entry entry = {
        .pid = target_pid(target),
        .threads = (int)procfs_number(&status, "Threads:", 10),
        .runtime = runtime_of(target),
        .container = container_of(target_proc_fd(target), &status),
        .program = program_of(target),
        .readable = !target_denied(target),
    };
    return g_memdup2(&entry, sizeof entry);
}

void process_entry_free(struct process_entry *entry)
{
    if (!entry)
        return;
    g_free(entry->container);
    g_free(entry->program);
    g_free(entry);
}

bool process_worth_a_look(const struct process_entry *entry)
{
    return entry->threads >= MIN_POOL_THREADS && entry->pid != getpid() &&
           strcmp(entry->program, "poolscope") != 0;
}

GPtrArray *processes_list(void)
{
    GPtrArray *entries = g_ptr_array_new_with_free_func((GDestroyNotify)process_entry_free);
    g_autoptr(GArray) pids = procfs_list_numbers(AT_FDCWD, "/proc");
    FOR_EACH_VALUE (const int, pid, pids) {
        // Most processes are ruled out here, without a look at their address space.
        struct proc_text status;
        procfs_read(AT_FDCWD, &status, "/proc/%d/status", *pid);
        if (procfs_number(&status, "Threads:", 10) < MIN_POOL_THREADS)
            continue;
        g_autoptr(ProcessEntry) entry = process_describe(*pid);
        if (entry && process_worth_a_look(entry))
            g_ptr_array_add(entries, g_steal_pointer(&entry));
    }
    return entries;
}
