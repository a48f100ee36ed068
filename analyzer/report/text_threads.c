#include "report/text_threads.h"

#include "base/clock.h"
#include "base/text.h"
#include "report/chain.h"
#include "report/fold.h"
#include "report/phrases.h"

static constexpr double NOTABLE_CORES = 0.05;

enum {
    MOST_LINES = 5,
};

void text_threads_append_fatal(GString *out, const struct diagnosis *diagnosis)
{
    const struct snapshot *snapshot = diagnosis->snapshot;
    if (!snapshot->fatal_signal)
        return;
    g_string_append_printf(out, "The process ended on %s", snapshot->fatal_signal);
    if (snapshot->fatal_thread) {
        g_string_append_printf(out, ", in thread %s (tid %d), in ",
                               thread_label(snapshot->fatal_thread), snapshot->fatal_thread->tid);
        phrase_place(out, member_of(diagnosis, snapshot->fatal_thread));
    }
    g_string_append_c(out, '\n');
}

static bool is_long_wait(const struct diagnosis *diagnosis, const struct member *member)
{
    if (!member_is_busy(member) || member->activity == ACTIVITY_RUNNING || member->standing ||
        member->mounted || member->motionless == TRI_NO)
        return false;
    // Outside a pool, a thread that sleeps or reads local input is at its usual post.
    if (!(member->pool && subject_number(member->pool->subject, FACT_POOL_TAKES_TASKS) > 0) &&
        member->activity >= ACTIVITY_IO && !(member->thread->wait && member->thread->wait->name))
        return false;
    if (member->motionless == TRI_YES)
        return member->motionless_s >= 0.9 * seconds_of(MIN(diagnosis->elapsed_ns, 10 * NS_PER_S));
    // Where time cannot be told, only the kinds of wait that a hang is made of.
    return member->activity <= ACTIVITY_CONNECTION || diagnosis->samples > 1;
}

static void append_folds(GString *out, const char *title, const GPtrArray *members)
{
    if (members->len == 0)
        return;
    struct arena *arena = arena_new();
    const GPtrArray *folds = fold_places(arena, members, true);
    unsigned left = members->len;
    g_string_append_printf(out, "\n%s:\n", title);
    for (guint i = 0; i < MIN(folds->len, MOST_LINES); i++) {
        const GPtrArray *alike = folds->pdata[i];
        const struct member *first = alike->pdata[0];
        phrase_who(g_string_append(out, "  "), alike);
        phrase_place(g_string_append(out, " in "), first);
        if (first->thread->wait && first->thread->wait->name)
            g_string_append_printf(out, ", for %s", first->thread->wait->name);
        g_string_append_c(out, '\n');
        left -= alike->len;
    }
    if (left > 0)
        g_string_append_printf(out, "  and %u more\n", left);
    arena_free(arena);
}

static GHashTable *explained_members(const struct verdict *verdict)
{
    GHashTable *explained = address_table_new(nullptr);
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes) {
        if (episode->finding->severity <= SEVERITY_INFO || episode->finding->rule->quiet)
            continue;
        struct arena *arena = arena_new();
        const GArray *links = chain_of(arena, episode->diagnosis, episode->finding);
        FOR_EACH_VALUE (const struct chain_link, link, links)
            FOR_EACH (struct member, member, link->members)
                g_hash_table_add(explained, member);
        arena_free(arena);
        FOR_EACH (struct member, member, episode->finding->members)
            g_hash_table_add(explained, member);
        FOR_EACH (struct member, member, episode->finding->victims)
            g_hash_table_add(explained, member);
    }
    return explained;
}

static int hottest_first(const void *left, const void *right)
{
    float more =
        (*(struct member *const *)left)->cpu_cores - (*(struct member *const *)right)->cpu_cores;
    return (more < 0) - (more > 0);
}

static void append_cpu(GString *out, GPtrArray *members)
{
    g_ptr_array_sort(members, hottest_first);
    if (members->len > 0)
        g_string_append(out, "\nUsing the CPU, as a share of one core:\n");
    for (guint i = 0; i < MIN(members->len, MOST_LINES); i++) {
        const struct member *member = members->pdata[i];
        g_string_append_printf(out, "  %3.0f%% %s", 100.0 * member->cpu_cores,
                               thread_label(member->thread));
        if (member_is_busy(member) && member_frame(member))
            phrase_place(g_string_append(out, ", last seen in "), member);
        g_string_append_c(out, '\n');
    }
}

void text_threads_append(GString *out, const struct verdict *verdict)
{
    const struct diagnosis *diagnosis = verdict->diagnosis;
    g_autoptr(GHashTable) explained = explained_members(verdict);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GPtrArray) moved = g_ptr_array_new();
    g_autoptr(GPtrArray) hot = g_ptr_array_new();
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads) {
        struct member *member = member_of(diagnosis, thread);
        if (!member_is_shown(diagnosis, member))
            continue;
        const struct member *carrier =
            thread->carrier ? member_of(diagnosis, thread->carrier) : nullptr;
        if (is_long_wait(diagnosis, member) && !g_hash_table_contains(explained, member) &&
            !(carrier && g_hash_table_contains(explained, carrier)))
            g_ptr_array_add(waiting, member);
        if (diagnosis->source == SOURCE_DUMP && member_is_busy(member) &&
            member->motionless == TRI_NO)
            g_ptr_array_add(moved, member);
        if (member->cpu_cores >= NOTABLE_CORES)
            g_ptr_array_add(hot, member);
    }
    append_folds(out,
                 diagnosis->samples > 1 ? "Stayed in one wait, which no rule explains"
                                        : "Waits that no rule explains",
                 waiting);
    append_folds(out, "Busy, and moved since the dump before", moved);
    append_cpu(out, hot);
}
