#include "monitor/monitor.h"

#include "base/clock.h"
#include "monitor/follower.h"
#include "pipeline/candidates.h"
#include "report/metric_labels.h"
#include "report/prometheus.h"

static constexpr int64_t SHORTEST_INTERVAL_NS = NS_PER_S;
static constexpr int64_t LONGEST_INTERVAL_NS = 30 * NS_PER_S;
/* The usual interval is this many times the CPU time of a round: 2% of a core. */
static constexpr int INTERVAL_PER_COST = 50;

struct monitor {
    struct watch_context context;
    GPtrArray *followers;
    int64_t last_cost_ns;
};

struct monitor *monitor_new(const struct monitor_setup *setup, GError **error)
{
    struct vault *vault = nullptr;
    if (setup->capture_directory) {
        vault = vault_open(setup->capture_directory, setup->capture_limit_bytes, error);
        if (!vault)
            return nullptr;
    }
    struct monitor *monitor = g_new0(struct monitor, 1);
    monitor->context = (struct watch_context){.setup = setup, .vault = vault};
    monitor->followers = g_ptr_array_new_with_free_func((GDestroyNotify)follower_free);
    return monitor;
}

void monitor_free(struct monitor *monitor)
{
    if (!monitor)
        return;
    g_ptr_array_unref(monitor->followers);
    vault_free(monitor->context.vault);
    g_free(monitor);
}

static struct follower *follower_of(struct monitor *monitor, int pid, const char *name)
{
    FOR_EACH (struct follower, follower, monitor->followers)
        if (follower->pid == pid)
            return follower;
    struct follower *follower = follower_new(&monitor->context, pid, name);
    g_ptr_array_add(monitor->followers, follower);
    return follower;
}

bool monitor_follow(struct monitor *monitor, int pid, GError **error)
{
    g_autoptr(ProcessEntry) entry = process_describe(pid);
    return follower_open(follower_of(monitor, pid, entry ? entry->program : nullptr), error);
}

static void follow_candidates(struct monitor *monitor)
{
    g_autoptr(GPtrArray) entries = processes_list();
    FOR_EACH (const struct process_entry, entry, entries)
        follower_of(monitor, entry->pid, entry->program);
}

/* It takes the lowest number that is free, so a restarted process goes on with its old series. */
static void label(struct monitor *monitor, struct follower *newcomer)
{
    char *program = label_of_program(newcomer->name);
    g_autoptr(GHashTable) taken = address_table_new(nullptr);
    FOR_EACH (const struct follower, follower, monitor->followers)
        if (g_strcmp0(follower->program, program) == 0)
            g_hash_table_add(taken, as_key(follower->replica));
    newcomer->replica = 0;
    while (g_hash_table_contains(taken, as_key(newcomer->replica)))
        newcomer->replica++;
    newcomer->program = program;
}

int64_t monitor_round(struct monitor *monitor)
{
    const struct monitor_setup *setup = monitor->context.setup;
    int64_t began_ns = clock_cpu_ns();
    if (setup->all)
        follow_candidates(monitor);
    FOR_EACH (struct follower, follower, monitor->followers)
        if (!follower->gone)
            follower_sample(follower);
    // A process that was asked for by its pid stays in the metrics, as down.
    for (guint i = monitor->followers->len; setup->all && i-- > 0;)
        if (((struct follower *)monitor->followers->pdata[i])->gone)
            g_ptr_array_remove_index(monitor->followers, i);
    FOR_EACH (struct follower, follower, monitor->followers)
        if (!follower->program)
            label(monitor, follower);

    // The first sample of a process costs many times the next, and must not set the pace.
    int64_t cost_ns = clock_cpu_ns() - began_ns;
    int64_t usual_ns = MIN(cost_ns, monitor->last_cost_ns);
    monitor->last_cost_ns = cost_ns;
    if (setup->interval_ns != UNKNOWN)
        return setup->interval_ns;
    return CLAMP(usual_ns * INTERVAL_PER_COST, SHORTEST_INTERVAL_NS, LONGEST_INTERVAL_NS);
}

bool monitor_is_done(const struct monitor *monitor)
{
    FOR_EACH (const struct follower, follower, monitor->followers)
        if (!follower->gone)
            return false;
    return !monitor->context.setup->all;
}

void monitor_write_metrics(const struct monitor *monitor, FILE *out)
{
    g_autoptr(GArray) sources = ARRAY_OF(struct metric_source);
    FOR_EACH (const struct follower, follower, monitor->followers) {
        struct metric_source source = {follower->verdict, follower->program, follower->replica,
                                       follower->samples};
        g_array_append_val(sources, source);
    }
    report_metrics(out, sources);
}
