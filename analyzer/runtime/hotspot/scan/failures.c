#include "runtime/hotspot/scan/failures.h"

#include <string.h>

#include "runtime/hotspot/heap/backtrace.h"

#define CONCURRENT "java.util.concurrent."

enum {
    FUTURE_TASK_EXCEPTIONAL = 3,
    MAX_CAUSES = 8,
};

/* Each has the exception in its field ex. */
static const char *const holders[] = {CONCURRENT "CompletableFuture$AltResult",
                                      CONCURRENT "ForkJoinTask$Aux",
                                      CONCURRENT "ForkJoinTask$ExceptionNode", nullptr};

bool failure_can_lie_in(const struct klass *klass)
{
    return klass->traits & TRAIT(IS_FUTURE_TASK) || g_strv_contains(holders, klass->name);
}

static bool is_type(struct heap *heap, oop object, const char *type)
{
    return g_strcmp0(heap_type(heap, object), type) == 0;
}

static oop exception_in(struct heap *heap, oop object)
{
    oop exception = heap_ref(heap, object, "ex");
    if (heap_is(heap, object, IS_FUTURE_TASK)) {
        bool failed = heap_int(heap, object, "state", 0) == FUTURE_TASK_EXCEPTIONAL;
        exception = failed ? heap_ref(heap, object, "outcome") : 0;
    }
    // These only carry another stage's or task's exception along.
    for (unsigned i = 0;
         i < MAX_CAUSES && (is_type(heap, exception, CONCURRENT "CompletionException") ||
                            is_type(heap, exception, CONCURRENT "ExecutionException"));
         i++)
        exception = heap_ref(heap, exception, "cause") ?: exception;
    bool cancelled = is_type(heap, exception, CONCURRENT "CancellationException");
    return !cancelled && heap_is(heap, exception, IS_THROWABLE) ? exception : 0;
}

/* A future forgets its task when it ends, but the exception went through the task's frame. */
static const char *task_in(const struct reading *reading, const struct stack *stack)
{
    const char *function = nullptr;
    for (unsigned i = 0; stack && i < stack->depth; i++) {
        const struct frame *frame = stack->frames[i];
        if (g_str_has_prefix(frame->function, CONCURRENT "FutureTask.run") ||
            g_str_has_prefix(frame->function, CONCURRENT "ForkJoinTask.doExec"))
            break;
        if (!catalog_is_library_frame(reading->catalog, frame))
            function = frame->function;
    }
    const char *method = function ? strrchr(function, '.') : nullptr;
    return method ? names_take(reading->vm->names, g_strndup(function, (size_t)(method - function)))
                  : nullptr;
}

struct failure failure_in(const struct reading *reading, oop object)
{
    struct heap *heap = reading->heap;
    oop exception = exception_in(heap, object);
    if (!exception)
        return (struct failure){};
    const struct stack *stack = backtrace_of(heap, exception);
    return (struct failure){
        exception,
        {
            .task = task_in(reading, stack),
            .exception = heap_type(heap, exception),
            .thrown_at = stack,
            .periodic = heap_int(heap, object, "period", 0) != 0,
            .count = 1,
        },
    };
}
