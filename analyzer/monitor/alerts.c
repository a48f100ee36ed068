#include "monitor/alerts.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"

/* A finding ends when it has been gone for both of these. */
static constexpr int64_t QUIET_NS = 5 * NS_PER_S;
static constexpr int QUIET_SAMPLES = 3;
/* One that comes back after its end must next stay away for twice that gap, up to this. */
static constexpr int64_t LONGEST_QUIET_NS = 600 * NS_PER_S;
static constexpr int64_t LASTING_NS = 30 * NS_PER_S;

struct alert {
    struct episode episode; /* without a diagnosis once it has ended */
    uint64_t key;
    uint64_t name;
    unsigned number;
    enum severity worst;
    int64_t since_ns;
    int64_t seen_ns;
    int64_t quiet_ns;
    unsigned missed;
};

struct alerts {
    GPtrArray *all; /* those that ended lately too */
    alert_handler *handler;
    void *context;
};

static void alert_free(void *pointer)
{
    diagnosis_unref(((struct alert *)pointer)->episode.diagnosis);
    g_free(pointer);
}

struct alerts *alerts_new(alert_handler *handler, void *context)
{
    struct alerts *alerts = g_new(struct alerts, 1);
    *alerts = (struct alerts){g_ptr_array_new_with_free_func(alert_free), handler, context};
    return alerts;
}

void alerts_free(struct alerts *alerts)
{
    if (!alerts)
        return;
    g_ptr_array_unref(alerts->all);
    g_free(alerts);
}

static bool is_open(const struct alert *alert)
{
    return alert->episode.diagnosis != nullptr;
}

static uint64_t name_of(const struct finding *finding)
{
    return hash_mix(hash_mix(0, g_str_hash(finding->rule->id)), g_str_hash(finding->subject->name));
}

/* A key changes with the session, and when the threads of a finding do. A name can be shared, and
 * changes when another pool is drawn in. So both are tried, and then each alone. */
enum likeness {
    SAME_BOTH,
    SAME_NAME,
    SAME_KEY,
    LIKENESSES,
};

static gpointer identity(enum likeness likeness, uint64_t key, uint64_t name)
{
    return as_key(hash_mix(likeness == SAME_NAME ? 0 : key, likeness == SAME_KEY ? 0 : name));
}

/* The alert of each episode, by its position, or nullptr. Adds those alerts to @taken. */
static struct alert **pair_up(struct alerts *alerts, const struct verdict *verdict,
                              GHashTable *taken)
{
    struct alert **paired = g_new0(struct alert *, verdict->episodes->len + 1);
    for (enum likeness likeness = 0; likeness < LIKENESSES; likeness++) {
        g_autoptr(GHashTable) left = address_table_new((GDestroyNotify)g_ptr_array_unref);
        for (int open = 0; open <= 1; open++)
            FOR_EACH (struct alert, alert, alerts->all)
                if (is_open(alert) == open && !g_hash_table_contains(taken, alert))
                    g_ptr_array_add(list_at(left, identity(likeness, alert->key, alert->name)),
                                    alert);
        for (guint i = 0; i < verdict->episodes->len; i++) {
            const struct episode *episode = &g_array_index(verdict->episodes, struct episode, i);
            GPtrArray *like = g_hash_table_lookup(
                left, identity(likeness, episode->finding->key, name_of(episode->finding)));
            if (paired[i] || episode->ended || !like || like->len == 0)
                continue;
            paired[i] = g_ptr_array_steal_index(like, like->len - 1);
            g_hash_table_add(taken, paired[i]);
        }
    }
    return paired;
}

static void tell(struct alerts *alerts, struct alert *alert, enum event_kind kind,
                 const char *reason)
{
    struct event event = {.kind = kind,
                          .episode = &alert->episode,
                          .number = alert->number,
                          .worst_before = alert->worst,
                          .lasted_ns = alert->seen_ns - alert->since_ns,
                          .reason = reason};
    alerts->handler(&event, alerts->context);
    alert->number = event.number;
}

static void renew(struct alerts *alerts, struct alert *alert, const struct episode *episode,
                  int64_t now_ns)
{
    bool starts = !is_open(alert);
    struct moment first = starts ? episode->first : alert->episode.first;
    if (starts) {
        int64_t gap_ns = alert->quiet_ns ? now_ns - alert->seen_ns : 0;
        int64_t held_ns = episode->last.elapsed_ns - first.elapsed_ns;
        alert->since_ns = now_ns - (alert->quiet_ns ? MIN(held_ns, gap_ns) : held_ns);
        alert->quiet_ns = CLAMP(2 * gap_ns, QUIET_NS, LONGEST_QUIET_NS);
        alert->worst = SEVERITY_NONE;
    }
    diagnosis_ref(episode->diagnosis);
    diagnosis_unref(alert->episode.diagnosis);
    alert->episode = *episode;
    alert->episode.first = first;
    alert->key = episode->finding->key;
    alert->name = name_of(episode->finding);
    alert->seen_ns = now_ns;
    alert->missed = 0;
    if (episode->finding->severity > alert->worst)
        tell(alerts, alert, starts ? EVENT_START : EVENT_ESCALATE, nullptr);
    alert->worst = MAX(alert->worst, episode->finding->severity);
}

static bool share_a_pool(const struct finding *one, const struct finding *other)
{
    FOR_EACH (const struct pool, pool, one->pools)
        FOR_EACH (const struct pool, match, other->pools)
            if (strcmp(pool->name, match->name) == 0)
                return true;
    return false;
}

/* A finding that has just gone still explains what it caused, such as a backlog that is only now
 * starting to drain. @fading holds those findings. */
static bool is_aftermath(const struct finding *finding, const GPtrArray *fading)
{
    const char *const *causes = (const char *const *)finding->rule->unless;
    FOR_EACH (const struct finding, cause, fading)
        if (causes && text_index(cause->rule->id, causes) >= 0 &&
            (cause->subject->scope == SCOPE_PROCESS || share_a_pool(finding, cause)))
            return true;
    return false;
}

/* A service that makes a pool for each job would fill the log with remarks on their settings. */
static bool is_passing_remark(const struct episode *episode)
{
    return episode->finding->severity == SEVERITY_INFO && !episode->finding->rule->file &&
           episode->first.sample > 1 &&
           episode->last.elapsed_ns - episode->first.elapsed_ns < LASTING_NS;
}

static void end(struct alerts *alerts, struct alert *alert, const char *reason)
{
    tell(alerts, alert, EVENT_END, reason);
    g_clear_pointer(&alert->episode.diagnosis, diagnosis_unref);
}

static void forget_old(struct alerts *alerts, int64_t now_ns)
{
    guint ended = 0;
    for (guint i = alerts->all->len; i-- > 0;) {
        const struct alert *alert = alerts->all->pdata[i];
        if (!is_open(alert) &&
            (now_ns - alert->seen_ns > 2 * LONGEST_QUIET_NS || ++ended > MAX_ENDED_ALERTS))
            g_ptr_array_remove_index(alerts->all, i);
    }
}

void alerts_update(struct alerts *alerts, const struct verdict *verdict, int64_t now_ns)
{
    g_autoptr(GHashTable) taken = address_table_new(nullptr);
    g_autofree struct alert **paired = pair_up(alerts, verdict, taken);
    // A sample that shows little or no change says nothing against a finding.
    const struct snapshot *snapshot = verdict->diagnosis->snapshot;
    bool telling = !snapshot->incomplete && !snapshot->halted;
    g_autoptr(GPtrArray) fading = g_ptr_array_new();
    FOR_EACH (struct alert, alert, alerts->all) {
        if (!telling || !is_open(alert) || g_hash_table_contains(taken, alert))
            continue;
        if (++alert->missed >= QUIET_SAMPLES && now_ns - alert->seen_ns >= alert->quiet_ns)
            end(alerts, alert, "cleared");
        else if (alert->episode.finding->severity > SEVERITY_INFO)
            g_ptr_array_add(fading, (gpointer)alert->episode.finding);
    }
    for (guint i = 0; i < verdict->episodes->len; i++) {
        const struct episode *episode = &g_array_index(verdict->episodes, struct episode, i);
        bool goes_on = paired[i] && is_open(paired[i]);
        if (episode->ended ||
            (!goes_on && (is_passing_remark(episode) || is_aftermath(episode->finding, fading))))
            continue;
        if (!paired[i])
            g_ptr_array_add(alerts->all, paired[i] = g_new0(struct alert, 1));
        renew(alerts, paired[i], episode, now_ns);
    }
    forget_old(alerts, now_ns);
}

bool alerts_all_in(struct alerts *alerts, const struct verdict *verdict)
{
    g_autoptr(GHashTable) taken = address_table_new(nullptr);
    g_free(pair_up(alerts, verdict, taken));
    FOR_EACH (struct alert, alert, alerts->all)
        if (is_open(alert) && !g_hash_table_contains(taken, alert))
            return false;
    return true;
}

void alerts_end_others(struct alerts *alerts, const struct diagnosis *diagnosis, const char *reason)
{
    FOR_EACH (struct alert, alert, alerts->all)
        if (is_open(alert) && alert->episode.diagnosis != diagnosis)
            end(alerts, alert, reason);
}

void alerts_report(const struct alerts *alerts, struct verdict *verdict)
{
    FOR_EACH (const struct alert, alert, alerts->all)
        if (is_open(alert))
            verdict_add(verdict, alert->episode);
}
