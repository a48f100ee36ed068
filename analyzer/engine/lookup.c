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

struct value lookup_value(const struct diagnosis *diagnosis, const struct subject *subject,
                          struct reference reference)
{
    subject = referent(diagnosis, subject, reference.scope);
    if (!subject)
        return (struct value){};
    return reference.fact == FACT_COUNT ? count_tagged(diagnosis, subject, reference)
                                        : subject_value(subject, reference.fact);
}

enum tristate lookup_holds(const struct diagnosis *diagnosis, const struct subject *subject,
                           const GArray *when, const char **reason)
{
    enum tristate all = TRI_YES;
    FOR_EACH_VALUE (const struct clause, clause, when) {
        if (!referent(diagnosis, subject, clause->reference.scope))
            return TRI_NO;
        struct value value = lookup_value(diagnosis, subject, clause->reference);
        if (!value.known && all == TRI_YES)
            *reason = value.text ?: "a fact that it needs is unknown";
        if (!value.known)
            all = TRI_UNKNOWN;
        else if (clause->is ? !text_matches_any(clause->is, value.text)
                            : value.number < clause->min || value.number > clause->max)
            return TRI_NO;
    }
    return all;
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
