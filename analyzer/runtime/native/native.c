#include "runtime/native/native.h"

#include <elf.h>
#include <string.h>

#include "base/text.h"
#include "runtime/native/reading.h"
#include "target/processes.h"

enum {
    KERNEL_NAME_BYTES = 15,
};

static const char *program_of(struct target *target, struct names *names)
{
    g_autofree char *path = target_executable(target);
    g_autofree char *name = path ? g_path_get_basename(path) : nullptr;
    return names_take(names, name ? text_sanitise(name, strlen(name))
                                  : task_name(target, target_pid(target)));
}

static const char *denial_of(struct target *target, struct names *names)
{
    if (!target_denied(target))
        return nullptr;
    int pid = target_pid(target);
    g_autoptr(ProcessEntry) process = process_describe(pid);
    if (!process || strcmp(process->runtime, "hotspot") != 0)
        return names_string(names, target_denied(target));
    return names_take(names, g_strdup_printf("%s. Without that, send the JVM a SIGQUIT (kill -QUIT "
                                             "%d) and pipe its log to: poolscope check -",
                                             target_denied(target), pid));
}

struct native *native_open(struct target *target, const struct catalog *catalog,
                           struct names *names)
{
    struct native *native = g_new0(struct native, 1);
    native->target = target;
    native->catalog = catalog;
    native->names = names;
    native->code = code_map_new(target);
    native->frame_entries = pattern_index_new();
    native->frame_roles = address_table_new(g_free);
    native->wait_hints = address_table_new(g_free);
    native->tasks = address_table_new(native_task_free);
    native->program = program_of(target, names);
    native->denial = denial_of(target, names);
    native->salt = (uint64_t)g_random_int() << 32 | g_random_int();
    native->lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    native->unwinding.frames = ARRAY_OF(struct unwound_frame);
    native->frames = g_ptr_array_new();
    FOR_EACH (const struct frame_entry, entry, catalog->native_frames)
        if (!entry->calls)
            pattern_index_add(native->frame_entries, entry->match, entry);
    return native;
}

void native_free(struct native *native)
{
    if (!native)
        return;
    g_ptr_array_unref(native->frames);
    g_array_unref(native->unwinding.frames);
    g_hash_table_unref(native->tasks);
    g_hash_table_unref(native->wait_hints);
    g_hash_table_unref(native->frame_roles);
    pattern_index_free(native->frame_entries);
    code_map_free(native->code);
    g_free(native);
}

void native_stop_at_generated_code(struct native *native)
{
    native->unwinding.stop_at_generated = true;
}

/* A thread that nobody names has its creator's name: the main thread's, or the program's. */
static bool is_inherited(const struct native *native, const char *name, const struct task *main)
{
    return !*name || name == main->name || strncmp(name, native->program, KERNEL_NAME_BYTES) == 0;
}

static void add_threads(struct native_reading *reading)
{
    const struct native *native = reading->native;
    g_autoptr(GPtrArray) listed = reading->tasks;
    reading->tasks = g_ptr_array_new();
    FOR_EACH (struct task, task, listed) {
        if (task->gone)
            continue;
        g_ptr_array_add(reading->tasks, task);
        struct thread *thread = task->thread = snapshot_add_thread(reading->snapshot);
        thread->id = (uint64_t)task->tid;
        thread->tid = task->tid;
        thread->unnamed = is_inherited(native, task->name, listed->pdata[0]);
        // A core holds no names, and findings must still tell threads apart.
        thread->name = *task->name
                           ? task->name
                           : names_take(native->names, g_strdup_printf("LWP %d", task->tid));
        thread->stack = task->stack;
        if (task->in_job)
            thread->busy = TRI_YES;
        thread->frame_addresses =
            task->frame_addresses ? g_array_ref(task->frame_addresses) : nullptr;
        thread->cpu_ns = task->progress.cpu_ns;
        thread->run_queue_ns = task->progress.run_queue_ns;
    }
}

static bool is_32_bit(struct target *target)
{
    g_autoptr(GArray) mappings = target_mappings(target);
    uint8_t identity[EI_NIDENT];
    return mappings->len > 0 &&
           target_read(target, g_array_index(mappings, struct mapping, 0).start, identity,
                       sizeof identity) &&
           memcmp(identity, ELFMAG, SELFMAG) == 0 && identity[EI_CLASS] == ELFCLASS32;
}

static const char *why_incomplete(const struct native_reading *reading)
{
    unsigned denied = 0;
    unsigned without_file = 0;
    unsigned unread = 0;
    unsigned all = reading->snapshot->threads->len;
    FOR_EACH (const struct thread, thread, reading->snapshot->threads) {
        denied += thread->stack->end == STACK_DENIED;
        without_file += thread->stack->end == STACK_FILE_MISSING;
        unread += thread->stack->end == STACK_BROKEN ||
                  (thread->stack->end == STACK_NO_UNWIND_INFO && thread->stack->depth <= 1);
    }
    if (denied)
        return "no permission to read /proc/PID/task/TID/syscall. Run poolscope as the process's "
               "user, or add CAP_DAC_READ_SEARCH, or pass --stop, which can cut blocking calls "
               "short";
    if (without_file)
        return names_take(reading->native->names,
                          g_strdup_printf("%u of %u stacks need a file that is missing or does not "
                                          "match",
                                          without_file, all));
    if (unread <= all / 2)
        return nullptr;
    return is_32_bit(reading->native->target)
               ? "this is a 32-bit program, and only x86-64 is supported"
               : "most of the stacks could not be read";
}

struct snapshot *native_sample(struct native *native, const struct plan *plan, GError **error)
{
    if (!target_check_alive(native->target, error))
        return nullptr;
    g_autoptr(Snapshot) snapshot = snapshot_new();
    snapshot->runtime = "native";
    snapshot->program = native->program;
    snapshot->executors_unread = "the queues of a native pool cannot be read";
    snapshot->waits_unread = snapshot->locals_unread =
        native->denial ? "the process's memory cannot be read" : nullptr;
    struct native_reading reading = {native, plan, snapshot, g_ptr_array_new()};
    code_map_expire(native->code);
    native_read_tasks(&reading);
    add_threads(&reading);
    native_read_waits(&reading);
    if (plan->diagnose && !native->denial)
        native_read_keys(&reading);
    snapshot->incomplete = native->denial ?: why_incomplete(&reading);
    g_ptr_array_unref(reading.tasks);
    return target_check_alive(native->target, error) ? g_steal_pointer(&snapshot) : nullptr;
}
