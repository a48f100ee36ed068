/* `stacks --format jstack`. A lock's address is a number of ours, the same within one dump. */
#include <inttypes.h>
#include <string.h>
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

/* printf would take a sixth of the time for 100,000 threads. Both return where the text ends. */
static char *put_decimal(char *to, uint64_t number)
{
    char *end = to + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        end++;
    for (char *at = end; at-- > to; number /= 10)
        *at = (char)('0' + number % 10);
    return end;
}

static char *put_hex(char *to, uint64_t number, unsigned digits)
{
    while (digits-- > 0)
        *to++ = "0123456789abcdef"[number >> 4 * digits & 15];
    return to;
}

static void write_header(FILE *out, const struct thread *thread)
{
    static const char *const doings[] = {[THREAD_UNKNOWN] = "unknown",
                                         [THREAD_RUNNABLE] = "runnable",
                                         [THREAD_BLOCKED] = "waiting for monitor entry",
                                         [THREAD_WAITING] = "waiting on condition",
                                         [THREAD_TIMED_WAITING] = "waiting on condition"};
    char text[256];
    char *at = put_decimal(stpcpy(text, "\" #"), thread->id);
    at = thread->is_virtual ? stpcpy(at, " virtual") : at;
    at = thread->daemon ? stpcpy(at, " daemon") : at;
    if (thread->cpu_ns != UNKNOWN)
        at += sprintf(at, " cpu=%" PRId64 ".%02dms", thread->cpu_ns / NS_PER_MS,
                      (int)(thread->cpu_ns % NS_PER_MS / (NS_PER_MS / 100)));
    at = put_hex(stpcpy(at, " tid=0x"), thread->id, 16);
    at = put_hex(stpcpy(at, " nid=0x"), (unsigned)thread->tid,
                 (g_bit_storage((unsigned)thread->tid) + 3) / 4);
    at = stpcpy(stpcpy(at, " "), doings[thread->state]);
    if (thread->state != THREAD_UNKNOWN)
        at = stpcpy(stpcpy(at, "\n   java.lang.Thread.State: "), thread_state_name(thread->state));
    *at++ = '\n';
    fputs_unlocked("\n\"", out);
    fputs_unlocked(thread->name, out);
    fwrite_unlocked(text, 1, (size_t)(at - text), out);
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
        if (g_hash_table_size(held) > 0 && g_hash_table_contains(held, thread))
            write_held(out, g_hash_table_lookup(held, thread), monitors);
    }
    // TDA's mark, which tells a reader that no thread is missing.
    fputs(snapshot->incomplete ? "\n" : "\n<EndOfDump>\n", out);
}
