#include "analysis/subject.h"

static struct subject *add_subject(struct diagnosis *diagnosis, struct subject subject)
{
    size_t facts = fact_first(subject.scope + 1) - fact_first(subject.scope);
    struct subject *added =
        arena_alloc(diagnosis->arena, sizeof *added + facts * sizeof(struct value));
    *added = subject;
    added->values = (struct value *)(added + 1);
    g_ptr_array_add(diagnosis->subjects[subject.scope], added);
    return added;
}

struct subject *subject_new(struct diagnosis *diagnosis, enum scope scope, uint64_t key,
                            const char *name)
{
    return add_subject(diagnosis,
                       (struct subject){scope, key, name, .members = arena_list(diagnosis->arena)});
}

struct subject *subject_of_thread(struct diagnosis *diagnosis, struct member *member)
{
    const struct thread *thread = member->thread;
    return add_subject(diagnosis,
                       (struct subject){SCOPE_THREAD, thread->id, thread_label(thread),
                                        .pool = member->pool,
                                        .members = arena_list_of_one(diagnosis->arena, member)});
}

void set_reason(struct subject *subject, enum fact first, enum fact last, const char *reason)
{
    for (enum fact fact = first; fact <= last; fact++)
        if (!subject_slot(subject, fact)->known && !subject_slot(subject, fact)->text)
            subject_slot(subject, fact)->text = reason;
}

void subject_blame(struct diagnosis *diagnosis, struct subject *subject, struct pool *pool)
{
    if (!pool)
        return;
    subject->causes = subject->causes ?: arena_list(diagnosis->arena);
    add_once(subject->causes, pool);
}
