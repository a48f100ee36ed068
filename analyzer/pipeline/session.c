#include "pipeline/session.h"

#include <string.h>

#include "analysis/analysis.h"
#include "base/text.h"
#include "engine/engine.h"
#include "pipeline/ledger.h"
#include "pipeline/marks.h"
#include "pipeline/source.h"
#include "target/target.h"

enum {
    POOLS_SUGGESTED = 8,
};

struct session {
    const struct session_setup *setup;
    struct source_setup source_setup;
    struct source *source;
    struct analysis *analysis;
    struct engine *engine;
    struct ledger *ledger;
    struct diagnosis *latest;
    unsigned skimmed;   /* samples that were passed over */
    int64_t skimmed_ns; /* when the last of them were */
    uint32_t mark;      /* of the latest sample that the ledger has seen */
};

bool session_names_a_pid(const char *source)
{
    return *source && source[strspn(source, "0123456789")] == '\0';
}

static struct source *open_source(char *const *sources, const struct source_setup *setup,
                                  GError **error)
{
    g_assert(sources[0]);
    for (char *const *each = sources; sources[1] && *each; each++) {
        if (session_names_a_pid(*each)) {
            fail(error, ERROR_USAGE,
                 "pid %s must be the only source; for a file of that name, write ./%s", *each,
                 *each);
            return nullptr;
        }
    }
    if (!session_names_a_pid(sources[0]))
        return file_source_new(sources, setup, error);
    guint64 pid = 0;
    if (!g_ascii_string_to_unsigned(sources[0], 10, 1, G_MAXINT, &pid, nullptr)) {
        fail(error, ERROR_GONE, "there is no process %s", sources[0]);
        return nullptr;
    }
    struct target *target = target_open((int)pid, error);
    return target ? process_source_new(target, SOURCE_LIVE, setup, error) : nullptr;
}

struct session *session_open(char *const *sources, const struct session_setup *setup,
                             GError **error)
{
    g_autoptr(Session) session = g_new0(struct session, 1);
    session->setup = setup;
    session->source_setup = (struct source_setup){.catalog = setup->book->catalog,
                                                  .names = names_new(),
                                                  .sysroot = setup->sysroot,
                                                  .progress = setup->progress};
    session->source = open_source(sources, &session->source_setup, error);
    if (!session->source)
        return nullptr;
    session->analysis = analysis_new(setup->book->catalog, setup->horizon_ns);
    session->engine = engine_new(setup->book);
    session->ledger = ledger_new(setup->keep_trends);
    return g_steal_pointer(&session);
}

void session_free(struct session *session)
{
    if (!session)
        return;
    diagnosis_unref(session->latest);
    ledger_free(session->ledger);
    engine_free(session->engine);
    analysis_free(session->analysis);
    if (session->source)
        session->source->ops->free(session->source);
    names_free(session->source_setup.names);
    g_free(session);
}

enum source_kind session_kind(const struct session *session)
{
    return session->source->kind;
}

size_t session_names_count(const struct session *session)
{
    return names_count(session->source_setup.names);
}

static const char *describe_no_match(struct diagnosis *diagnosis, char *const *globs)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const struct pool, pool, diagnosis->pools)
        g_ptr_array_add(names, (gpointer)pool->name);
    GString *text = g_string_new(nullptr);
    g_autofree char *wanted = g_strjoinv(" or ", (char **)globs);
    g_string_printf(text, "no pool matches %s; there %s", wanted,
                    names->len == 0   ? "are none"
                    : names->len == 1 ? "is only "
                                      : "are ");
    text_append_list(text, names, POOLS_SUGGESTED);
    return arena_take(diagnosis->arena, text);
}

static void hide_pools(struct diagnosis *diagnosis, char *const *globs)
{
    bool any = false;
    diagnosis->narrowed = true;
    FOR_EACH (struct pool, pool, diagnosis->pools) {
        pool->hidden = !text_matches_any(globs, pool->name);
        any |= !pool->hidden;
    }
    diagnosis->no_match = any ? nullptr : describe_no_match(diagnosis, globs);
}

/* A pool that a finding names stays, so that each id in a report can be looked up. */
static void drop_hidden_pools(struct diagnosis *diagnosis)
{
    guint kept = 0;
    FOR_EACH (struct pool, pool, diagnosis->pools)
        if (!pool->hidden || pool->severity != SEVERITY_NONE)
            diagnosis->pools->pdata[kept++] = pool;
    g_ptr_array_set_size(diagnosis->pools, (gint)kept);
}

static void diagnose(struct session *session, struct snapshot *snapshot)
{
    const struct session_setup *setup = session->setup;
    struct diagnosis *diagnosis = session->latest = analysis_group(session->analysis, snapshot);
    diagnosis->source = session->source->kind;
    diagnosis->skimmed = session->skimmed;
    if (setup->pools)
        hide_pools(diagnosis, setup->pools);
    if (setup->plan.diagnose) {
        analysis_derive(session->analysis, diagnosis);
        engine_judge(session->engine, diagnosis);
        diagnosis->mark = mark_of(diagnosis, setup);
    }
    drop_hidden_pools(diagnosis);
    diagnosis->samples += session->skimmed;
}

static struct skim skim(struct session *session)
{
    const struct session_setup *setup = session->setup;
    if (!setup->skims || !session->source->ops->skim || !session->latest)
        return (struct skim){};
    // After a sample that was set aside, none is passed over until the findings agree again.
    bool astray = session->latest->mark != session->mark;
    return session->source->ops->skim(session->source, session->mark,
                                      astray                 ? UNKNOWN
                                      : setup->plan.diagnose ? marks_lead_ns(setup)
                                                             : 0);
}

/* A gap can make a rule see a change where the recorder, which saw every sample, found none. */
static bool is_misled(struct session *session, struct skim skimmed)
{
    const struct diagnosis *diagnosis = session->latest;
    if (skimmed.samples > 0)
        session->skimmed_ns = diagnosis->elapsed_ns;
    return skimmed.unchanged && diagnosis->mark != session->mark && session->skimmed > 0 &&
           diagnosis->elapsed_ns - session->skimmed_ns < marks_lead_ns(session->setup);
}

bool session_next(struct session *session, struct diagnosis **diagnosis, GError **error)
{
    *diagnosis = nullptr;
    struct skim skimmed;
    do {
        skimmed = skim(session);
        session->skimmed += skimmed.samples;
        struct snapshot *snapshot = nullptr;
        if (!session->source->ops->next(session->source, &session->setup->plan, &snapshot, error))
            return false;
        if (!snapshot)
            return session->latest || fail(error, ERROR_INPUT, "the source holds no sample");
        diagnosis_unref(session->latest);
        diagnose(session, snapshot);
    } while (is_misled(session, skimmed));
    if (session->setup->plan.diagnose)
        ledger_enter(session->ledger, session->latest);
    session->mark = session->latest->mark;
    *diagnosis = session->latest;
    return true;
}

struct verdict *session_verdict(struct session *session, bool last)
{
    struct diagnosis *diagnosis = session->latest;
    struct verdict *verdict = verdict_new(diagnosis);
    ledger_report(session->ledger, verdict, last);
    verdict_conclude(verdict, diagnosis->snapshot->incomplete ?: diagnosis->no_match);
    return verdict;
}
