#include "model/diagnosis.h"

#include <math.h>

const char *const activity_names[] = {"running", "future", "lock",    "connection", "io",
                                      "waiting", "idle",   "support", nullptr};

struct diagnosis *diagnosis_new(struct snapshot *snapshot, const struct catalog *catalog)
{
    struct diagnosis *diagnosis = g_atomic_rc_box_new0(struct diagnosis);
    struct arena *arena = diagnosis->arena = arena_new();
    diagnosis->snapshot = snapshot;
    diagnosis->catalog = catalog;
    diagnosis->members = arena_alloc(arena, snapshot->threads->len * sizeof(struct member));
    diagnosis->pool_of = arena_alloc(arena, snapshot->executors->len * sizeof(gpointer));
    diagnosis->pools = arena_list(arena);
    for (enum scope scope = 0; scope < SCOPES; scope++)
        diagnosis->subjects[scope] = arena_list(arena);
    diagnosis->findings = arena_list(arena);
    diagnosis->not_checked = arena_array(arena, sizeof(struct not_checked));
    return diagnosis;
}

struct diagnosis *diagnosis_ref(struct diagnosis *diagnosis)
{
    return g_atomic_rc_box_acquire(diagnosis);
}

static void diagnosis_clear(void *pointer)
{
    struct diagnosis *diagnosis = pointer;
    arena_free(diagnosis->arena);
    snapshot_free(diagnosis->snapshot);
}

void diagnosis_unref(struct diagnosis *diagnosis)
{
    if (diagnosis)
        g_atomic_rc_box_release_full(diagnosis, diagnosis_clear);
}

double subject_number(const struct subject *subject, enum fact fact)
{
    struct value value = subject_value(subject, fact);
    return value.known ? value.number : (double)NAN;
}

const char *subject_text(const struct subject *subject, enum fact fact)
{
    struct value value = subject_value(subject, fact);
    return value.known ? value.text : nullptr;
}

void subject_append(GString *out, const struct subject *subject, enum fact fact)
{
    value_append(out, subject_value(subject, fact), fact_table[fact].unit);
}

const struct subject *diagnosis_process(const struct diagnosis *diagnosis)
{
    return diagnosis->subjects[SCOPE_PROCESS]->pdata[0];
}
