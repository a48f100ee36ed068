#include "model/verdict.h"

#include <string.h>

#include "base/text.h"

const char *const status_names[] = {"ok", "warning", "critical", "unknown", nullptr};

static void episode_clear(void *pointer)
{
    diagnosis_unref(((struct episode *)pointer)->diagnosis);
}

/* An error can quote a path or an argument. */
static char *safe_copy(const char *error)
{
    return error ? text_sanitise(error, strlen(error)) : nullptr;
}

struct verdict *verdict_new_unknown(int pid, const char *error)
{
    struct verdict *verdict = g_new(struct verdict, 1);
    *verdict = (struct verdict){.status = STATUS_UNKNOWN,
                                .error = safe_copy(error),
                                .pid = pid,
                                .episodes = ARRAY_OF(struct episode)};
    g_array_set_clear_func(verdict->episodes, episode_clear);
    return verdict;
}

struct verdict *verdict_new(struct diagnosis *diagnosis)
{
    struct verdict *verdict = verdict_new_unknown(diagnosis->snapshot->pid, nullptr);
    verdict->diagnosis = diagnosis_ref(diagnosis);
    return verdict;
}

void verdict_free(struct verdict *verdict)
{
    if (!verdict)
        return;
    g_array_unref(verdict->episodes);
    g_clear_pointer(&verdict->trends, g_hash_table_unref);
    diagnosis_unref(verdict->diagnosis);
    g_free(verdict->error);
    g_free(verdict);
}

void verdict_add(struct verdict *verdict, struct episode episode)
{
    diagnosis_ref(episode.diagnosis);
    g_array_append_val(verdict->episodes, episode);
}

const struct episode *verdict_worst(const struct verdict *verdict)
{
    const struct episode *worst = nullptr;
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes)
        if (episode->finding->severity > (worst ? worst->finding->severity : SEVERITY_INFO))
            worst = episode;
    return worst;
}

void verdict_conclude(struct verdict *verdict, const char *error)
{
    const struct episode *worst = verdict_worst(verdict);
    char *copy = safe_copy(error);
    g_free(verdict->error);
    verdict->error = copy;
    if (worst)
        verdict->status =
            worst->finding->severity == SEVERITY_CRITICAL ? STATUS_CRITICAL : STATUS_WARNING;
    else
        verdict->status = copy ? STATUS_UNKNOWN : STATUS_OK;
}

struct moment diagnosis_moment(const struct diagnosis *diagnosis)
{
    const struct snapshot *snapshot = diagnosis->snapshot;
    return (struct moment){diagnosis->samples,
                           snapshot->time_ns == UNKNOWN ? UNKNOWN : diagnosis->elapsed_ns,
                           snapshot->wall_time_ns};
}
