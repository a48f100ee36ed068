#include "analysis/subject.h"

#include <math.h>

struct subject *subject_new(struct diagnosis *diagnosis, enum scope scope, uint64_t key,
                            const char *name)
{
    struct subject *subject = arena_alloc(diagnosis->arena, sizeof *subject);
    size_t facts = fact_first(scope + 1) - fact_first(scope);
    subject->scope = scope;
    subject->key = key;
    subject->name = name;
    subject->values = arena_alloc(diagnosis->arena, facts * sizeof *subject->values);
    subject->members = arena_list(diagnosis->arena);
    g_ptr_array_add(diagnosis->subjects[scope], subject);
    return subject;
}

static struct value *slot(struct subject *subject, enum fact fact)
{
    g_assert(fact_table[fact].scope == subject->scope);
    return &subject->values[fact - fact_first(subject->scope)];
}

void set_number(struct subject *subject, enum fact fact, double number, const char *reason)
{
    *slot(subject, fact) = (struct value){!isnan(number), number, reason};
}

double number_of(int64_t count)
{
    if (count == UNLIMITED)
        return INFINITY;
    return count < 0 ? (double)NAN : (double)count;
}

double ratio_of(double part, double whole)
{
    return whole > 0 ? part / whole : (double)NAN;
}

void set_count(struct subject *subject, enum fact fact, int64_t count, const char *reason)
{
    set_number(subject, fact, number_of(count), reason);
}

void set_tristate(struct subject *subject, enum fact fact, enum tristate flag, const char *reason)
{
    set_count(subject, fact, flag == TRI_UNKNOWN ? UNKNOWN : flag == TRI_YES, reason);
}

void set_flag(struct subject *subject, enum fact fact, bool flag)
{
    set_number(subject, fact, flag, nullptr);
}

void set_text(struct subject *subject, enum fact fact, const char *text, const char *reason)
{
    *slot(subject, fact) = (struct value){.known = text != nullptr, .text = text ?: reason};
}

void set_reason(struct subject *subject, enum fact first, enum fact last, const char *reason)
{
    for (enum fact fact = first; fact <= last; fact++)
        if (!slot(subject, fact)->known && !slot(subject, fact)->text)
            slot(subject, fact)->text = reason;
}

void subject_blame(struct diagnosis *diagnosis, struct subject *subject, struct pool *pool)
{
    if (!pool)
        return;
    subject->causes = subject->causes ?: arena_list(diagnosis->arena);
    add_once(subject->causes, pool);
}
