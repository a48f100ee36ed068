/* A subject for each kind of exception that a heap scan found in futures. */
#include "analysis/state.h"

static const char *thrown_at(struct diagnosis *diagnosis, const struct stack *stack)
{
    if (!stack || stack->depth == 0)
        return nullptr;
    unsigned at = 0;
    while (at < stack->depth && catalog_is_library_frame(diagnosis->catalog, stack->frames[at]))
        at++;
    GString *text = g_string_new(nullptr);
    frame_append_short(text, stack->frames[at % stack->depth]);
    return arena_take(diagnosis->arena, text);
}

void failures_derive(struct diagnosis *diagnosis)
{
    const GArray *failures = diagnosis->snapshot->failed_tasks;
    if (!failures) {
        diagnosis->unread[SCOPE_TASK] = "needs --scan-heap, on a JVM or its core";
        return;
    }
    FOR_EACH_VALUE (const struct failed_task, failure, failures) {
        uint64_t key = hash_mix(hash_mix(failure->periodic, from_key(failure->task)),
                                from_key(failure->exception));
        key = hash_mix(key, from_key(failure->thrown_at));
        const char *name = failure->task ? type_short_name(failure->task) : "a task";
        struct subject *subject = subject_new(diagnosis, SCOPE_TASK, key, name);
        set_text(subject, FACT_TASK_NAME, name, nullptr);
        set_text(subject, FACT_TASK_EXCEPTION, failure->exception, nullptr);
        set_text(subject, FACT_TASK_THROWN_AT, thrown_at(diagnosis, failure->thrown_at),
                 "the exception has no stack");
        set_flag(subject, FACT_TASK_PERIODIC, failure->periodic);
        set_count(subject, FACT_TASK_FUTURES, failure->count, nullptr);
    }
}
