#include "tui/feed/history.h"

#include <math.h>

#include "base/limits.h"

/* How much more it costs to lose a sample on either side of a change in the findings. */
static constexpr double TURNING_POINT_WEIGHT = 64.0;

struct entry *entry_new(struct verdict *verdict, const struct history *history)
{
    const struct entry *before = history_newest(history);
    struct entry *entry = g_new0(struct entry, 1);
    entry->moment = diagnosis_moment(verdict->diagnosis);
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes) {
        if (episode->ended)
            continue;
        entry->severity = MAX(entry->severity, episode->finding->severity);
        entry->findings += hash_mix(episode->finding->key, episode->finding->severity);
    }
    trace_init(&entry->trace, verdict->diagnosis, before ? &before->trace : nullptr);
    entry->sample = sample_new(verdict, history->entries);
    return entry;
}

static void entry_free(void *pointer)
{
    struct entry *entry = pointer;
    sample_free(entry->sample);
    trace_clear(&entry->trace);
    g_free(entry);
}

struct history *history_new(void)
{
    struct history *history = g_new0(struct history, 1);
    history->entries = g_ptr_array_new_with_free_func(entry_free);
    return history;
}

void history_free(struct history *history)
{
    if (!history)
        return;
    g_ptr_array_unref(history->entries);
    g_clear_pointer(&history->replaced, entry_free);
    g_free(history);
}

void history_add(struct history *history, struct entry *entry)
{
    const struct entry *newest = history_newest(history);
    if (newest && newest->moment.sample == entry->moment.sample) {
        history->replaced = g_ptr_array_steal_index(history->entries, history->entries->len - 1);
        history->sample_bytes -= newest->sample->bytes;
        history->trace_bytes -= newest->trace.bytes;
    }
    g_ptr_array_add(history->entries, entry);
    history->sample_bytes += entry->sample->bytes;
    history->trace_bytes += entry->trace.bytes;
}

struct entry *history_newest(const struct history *history)
{
    return history->entries->len ? history->entries->pdata[history->entries->len - 1] : nullptr;
}

/* The gap that the loss of @entry would leave, against its age. */
static double cost_of_loss(const struct history *history, const struct entry *before,
                           const struct entry *entry, const struct entry *after)
{
    if (!before)
        return INFINITY;
    double age = history_newest(history)->moment.sample - entry->moment.sample;
    double gap = after->moment.sample - before->moment.sample;
    bool turns = before->findings != entry->findings || entry->findings != after->findings;
    return gap * (turns ? TURNING_POINT_WEIGHT : 1) / (history->even ? 1 : age);
}

/* Of the entries that are whole, or else of all; never the newest or the one on screen. */
static struct entry *least_missed(const struct history *history, bool whole)
{
    struct entry *least = nullptr;
    double least_cost = INFINITY;
    struct entry *before = nullptr;
    struct entry *candidate = nullptr;
    FOR_EACH (struct entry, after, history->entries) {
        if (whole && !after->sample)
            continue;
        if (candidate && candidate != history->shown && (whole || !candidate->sample)) {
            double cost = cost_of_loss(history, before, candidate, after);
            if (cost <= least_cost) {
                least = candidate;
                least_cost = cost;
            }
        }
        before = candidate;
        candidate = after;
    }
    return least;
}

static void thin_out(struct history *history, struct entry *entry, GPtrArray *lost)
{
    history->sample_bytes -= entry->sample->bytes;
    g_ptr_array_add(lost, g_steal_pointer(&entry->sample));
}

GPtrArray *history_trim(struct history *history)
{
    GPtrArray *lost = g_ptr_array_new_with_free_func((GDestroyNotify)sample_free);
    struct entry *entry = nullptr;
    while (history->sample_bytes > MAX_HISTORY_BYTES && (entry = least_missed(history, true)))
        thin_out(history, entry, lost);
    while (
        (history->trace_bytes > MAX_TRACE_BYTES || history->entries->len > MAX_HISTORY_SAMPLES) &&
        (entry = least_missed(history, false))) {
        history->trace_bytes -= entry->trace.bytes;
        g_ptr_array_remove(history->entries, entry);
    }
    return lost;
}

unsigned history_position(const struct history *history, unsigned number)
{
    unsigned low = 0;
    unsigned high = history->entries->len - 1;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (((const struct entry *)history->entries->pdata[middle])->moment.sample < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct entry *history_step(const struct history *history, const struct entry *entry, int direction)
{
    int at = (int)history_position(history, entry->moment.sample) + direction;
    for (; at >= 0 && at < (int)history->entries->len; at += direction)
        if (((struct entry *)history->entries->pdata[at])->sample)
            return history->entries->pdata[at];
    return nullptr;
}
