#include "engine/lookup.h"

#include "base/text.h"

/* nullptr for the pool of a subject that has none. */
static const struct subject *referent(const struct diagnosis *diagnosis,
                                      const struct subject *subject, enum scope scope)
{
    if (scope == subject->scope)
        return subject;
    if (scope == SCOPE_PROCESS)
        return diagnosis_process(diagnosis);
    return subject->pool ? subject->pool->subject : nullptr;
}

static struct value count_tagged(const struct diagnosis *diagnosis, const struct subject *subject,
                                 struct reference reference)
{
    unsigned count = 0;
    unsigned among = subject->members->len;
    if (subject->scope == SCOPE_PROCESS) {
        among = diagnosis->snapshot->threads->len;
        for (unsigned i = 0; i < among; i++)
            count += member_has_tag(&diagnosis->members[i], reference.tag);
    } else {
        // A pool's acceptors can be counted too, but a ratio is of its workers.
        const GPtrArray *members = subject->scope == SCOPE_POOL && reference.unit == UNIT_COUNT
                                       ? subject->pool->members
                                       : subject->members;
        FOR_EACH (const struct member, member, members)
            count += member_has_tag(member, reference.tag);
    }
    double divisor = reference.unit == UNIT_RATIO ? MAX(among, 1) : 1;
    return (struct value){.known = true, .number = count / divisor};
}

static inline struct value value_of(const struct diagnosis *diagnosis,
                                    const struct subject *subject, struct reference reference)
{
    return reference.fact == FACT_COUNT ? count_tagged(diagnosis, subject, reference)
                                        : subject_value(subject, reference.fact);
}

struct value lookup_value(const struct diagnosis *diagnosis, const struct subject *subject,
                          struct reference reference)
{
    subject = referent(diagnosis, subject, reference.scope);
    return subject ? value_of(diagnosis, subject, reference) : (struct value){};
}

static bool refutes(const struct clause *clause, struct value value)
{
    return value.known && (clause->is ? !text_matches_any(clause->is, value.text)
                                      : value.number < clause->min || value.number > clause->max);
}

enum tristate lookup_holds(const struct diagnosis *diagnosis, const struct subject *subject,
                           const GArray *when, const char **reason)
{
    enum tristate all = TRI_YES;
    FOR_EACH_VALUE (const struct clause, clause, when) {
        struct value value = lookup_value(diagnosis, subject, clause->reference);
        if (!referent(diagnosis, subject, clause->reference.scope) || refutes(clause, value))
            return TRI_NO;
        if (!value.known && all == TRI_YES) {
            *reason = value.text ?: "a fact that it needs is unknown";
            all = TRI_UNKNOWN;
        }
    }
    return all;
}

/* Neighbours mostly share their pool, and their texts. Returns how many are left. */
static size_t sift(const struct diagnosis *diagnosis, const struct clause *clause,
                   struct subject *const *subjects, unsigned *positions, size_t count)
{
    const struct reference reference = clause->reference;
    const struct subject *last = nullptr;
    const char *last_text = nullptr;
    bool refuted = true;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const struct subject *subject =
            referent(diagnosis, subjects[positions[i]], reference.scope);
        if (!subject)
            continue;
        if (subject != last) {
            struct value value = value_of(diagnosis, subject, reference);
            const char *text = clause->is && value.known ? value.text : nullptr;
            refuted = text && text == last_text ? refuted : refutes(clause, value);
            last = subject;
            last_text = text;
        }
        positions[kept] = positions[i];
        kept += !refuted;
    }
    return kept;
}

/* A subject's own flags and figures rule out most, and cost least. */
static bool goes_first(const struct clause *clause)
{
    return !clause->is && clause->reference.scope != SCOPE_POOL;
}

void lookup_candidates(const struct diagnosis *diagnosis, const GPtrArray *subjects,
                       const GArray *when, bool *candidates)
{
    FOR_EACH_VALUE (const struct clause, clause, when)
        if (clause->reference.scope == SCOPE_PROCESS &&
            refutes(clause, value_of(diagnosis, diagnosis_process(diagnosis), clause->reference)))
            return;
    g_autofree unsigned *positions = g_new(unsigned, subjects->len);
    size_t count = subjects->len;
    for (unsigned i = 0; i < count; i++)
        positions[i] = i;
    for (int first = 1; first >= 0; first--)
        FOR_EACH_VALUE (const struct clause, clause, when)
            if (clause->reference.scope != SCOPE_PROCESS && goes_first(clause) == first)
                count = sift(diagnosis, clause, (struct subject *const *)subjects->pdata, positions,
                             count);
    for (size_t i = 0; i < count; i++)
        candidates[positions[i]] = true;
}

const char *lookup_render(struct diagnosis *diagnosis, const struct subject *subject,
                          const GArray *parts, bool whole)
{
    if (!parts)
        return nullptr;
    g_autoptr(GString) text = g_string_new(nullptr);
    FOR_EACH_VALUE (const struct template_part, part, parts) {
        g_string_append(text, part->text);
        if (!part->has_fact)
            continue;
        struct value value = lookup_value(diagnosis, subject, part->reference);
        if (whole && !value.known)
            return nullptr;
        value_append(text, value, part->reference.unit);
        if (part->noun)
            g_string_append_printf(text, " %s%s", part->noun, value.number == 1 ? "" : "s");
    }
    return arena_take(diagnosis->arena, g_steal_pointer(&text));
}
