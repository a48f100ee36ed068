/* `stacks --format jstack`. A lock's address is a number of ours, the same within one dump. */
#include <inttypes.h>
#include <time.h>

#include "base/clock.h"
#include "report/stack_lines.h"
#include "report/stacks.h"

static void append_lock(GString *out, const char *verb, const struct wait *wait)
{
    g_string_append_printf(out, "\t- %s<0x%016x> (a %s)\n", verb, 8 * (wait->index + 1),
                           wait->type ?: "lock");
}

/* For each thread, the locks of its that others wait for. */
static GHashTable *held_locks(const struct snapshot *snapshot, GHashTable *monitors)
{
    GHashTable *held = address_table_new((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (const struct thread, thread, snapshot->threads)
        if (thread->wait && thread->state == THREAD_BLOCKED)
            g_hash_table_add(monitors, (gpointer)thread->wait);
    FOR_EACH (struct wait, wait, snapshot->waits)
        FOR_EACH_VALUE (const struct wait_edge, edge, wait->edges)
            if (wait->kind == WAIT_LOCK && edge->thread && edge->certain)
                g_ptr_array_add(list_at(held, edge->thread), wait);
    return held;
}

static void write_header(FILE *out, const struct thread *thread)
{
    static const char *const doings[] = {[THREAD_UNKNOWN] = "unknown",
                                         [THREAD_RUNNABLE] = "runnable",
                                         [THREAD_BLOCKED] = "waiting for monitor entry",
                                         [THREAD_WAITING] = "waiting on condition",
                                         [THREAD_TIMED_WAITING] = "waiting on condition"};
    fprintf(out, "\n\"%s\" #%" PRIu64 "%s%s", thread->name, thread->id,
            thread->is_virtual ? " virtual" : "", thread->daemon ? " daemon" : "");
    if (thread->cpu_ns != UNKNOWN)
        fprintf(out, " cpu=%" PRId64 ".%02dms", thread->cpu_ns / NS_PER_MS,
                (int)(thread->cpu_ns % NS_PER_MS / (NS_PER_MS / 100)));
    fprintf(out, " tid=0x%016" PRIx64 " nid=0x%x %s\n", thread->id, (unsigned)thread->tid,
            doings[thread->state]);
    if (thread->state == THREAD_UNKNOWN)
        return;
    fputs_unlocked("   java.lang.Thread.State: ", out);
    fputs_unlocked(thread_state_name(thread->state), out);
    fputc_unlocked('\n', out);
}

static void write_held(FILE *out, const GPtrArray *locks, GHashTable *monitors)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    g_autoptr(GString) synchronizers = g_string_new(nullptr);
    FOR_EACH (const struct wait, wait, locks) {
        bool monitor = g_hash_table_contains(monitors, wait);
        append_lock(monitor ? text : synchronizers, monitor ? "locked " : "", wait);
    }
    if (synchronizers->len > 0)
        g_string_append_printf(text, "\n   Locked ownable synchronizers:\n%s", synchronizers->str);
    fputs(text->str, out);
}

static void write_banner(FILE *out, const struct snapshot *snapshot)
{
    time_t seconds = (time_t)(snapshot->wall_time_ns / NS_PER_S);
    struct tm parts;
    char date[32];
    if (snapshot->wall_time_ns != UNKNOWN && localtime_r(&seconds, &parts) &&
        strftime(date, sizeof date, "%F %T", &parts)) {
        if (snapshot->pid)
            fprintf(out, "%d:\n", snapshot->pid);
        fprintf(out, "%s\n", date);
    }
    fprintf(out, "Full thread dump %s VM (%s, %s, read by poolscope):\n",
            snapshot->product ?: snapshot->runtime, snapshot->version ?: "unknown",
            snapshot->runtime);
}

void report_stacks_jstack(FILE *out, const struct diagnosis *diagnosis)
{
    const struct snapshot *snapshot = diagnosis->snapshot;
    g_autoptr(StackLines) lines = stack_lines_new("\t");
    g_autoptr(GHashTable) monitors = address_table_new(nullptr);
    g_autoptr(GHashTable) held = held_locks(snapshot, monitors);
    g_autoptr(GString) awaited = g_string_new(nullptr);
    write_banner(out, snapshot);
    FOR_EACH (const struct thread, thread, snapshot->threads) {
        if (!member_is_shown(diagnosis, member_of(diagnosis, thread)))
            continue;
        g_string_truncate(awaited, 0);
        if (thread->wait && thread->wait->kind == WAIT_LOCK)
            append_lock(awaited,
                        thread->state == THREAD_BLOCKED ? "waiting to lock "
                                                        : "parking to wait for  ",
                        thread->wait);
        else if (thread->wait && thread->wait->kind == WAIT_CLASS_INIT)
            g_string_printf(awaited, "\t- waiting on the Class initialization monitor for %s\n",
                            thread->wait->type);
        write_header(out, thread);
        stack_lines_write(lines, out, thread->stack, awaited->str);
        if (g_hash_table_contains(held, thread))
            write_held(out, g_hash_table_lookup(held, thread), monitors);
    }
    // TDA's mark, which tells a reader that no thread is missing.
    fputs(snapshot->incomplete ? "\n" : "\n<EndOfDump>\n", out);
}
