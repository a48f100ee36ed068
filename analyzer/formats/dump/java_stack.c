#include "formats/dump/java_stack.h"

#include "formats/dump/scan.h"

static bool is_jdk_frame(const struct frame *frame)
{
    return scan_past_any(frame->function, (const char *const[]){"java.", "jdk.", "sun.", nullptr});
}

enum java_blocking java_stack_blocking(const struct stack *stack)
{
    static const char *const parks[] = {
        "jdk.internal.misc.Unsafe.park",      "sun.misc.Unsafe.park",
        "java.lang.VirtualThread.park",       "java.util.concurrent.locks.LockSupport.park",
        "jdk.internal.vm.Continuation.yield", nullptr};
    const char *top = stack->depth ? stack->frames[0]->function : "";
    if (scan_past_any(top, parks))
        return JAVA_PARKS;
    if (scan_past(top, "java.lang.Object.wait"))
        return JAVA_OBJECT_WAIT;
    return scan_past(top, "java.lang.Thread.sleep") ? JAVA_SLEEPS : JAVA_NOT_BLOCKING;
}

static unsigned count_waiting_frames(const struct stack *stack, const char *suffix)
{
    unsigned count = 0;
    for (unsigned i = 0; i < stack->depth && is_jdk_frame(stack->frames[i]); i++)
        count += g_str_has_suffix(stack->frames[i]->function, suffix) ? 1 : 0;
    return count;
}

bool java_stack_waits_in(const struct stack *stack, const char *suffix)
{
    return count_waiting_frames(stack, suffix) > 0;
}

/** Each method that waits without a timeout calls the one of the same name that takes one. */
static bool waits_without_timeout(const struct stack *stack)
{
    return count_waiting_frames(stack, ".Object.wait") > 1 ||
           count_waiting_frames(stack, ".Thread.join") > 1 ||
           count_waiting_frames(stack, ".ReferenceQueue.remove") > 1;
}

enum thread_state java_stack_state(const struct stack *stack)
{
    switch (java_stack_blocking(stack)) {
    case JAVA_PARKS:
        return java_stack_waits_in(stack, ".parkNanos") || java_stack_waits_in(stack, ".parkUntil")
                   ? THREAD_TIMED_WAITING
                   : THREAD_WAITING;
    case JAVA_OBJECT_WAIT:
        return waits_without_timeout(stack) ? THREAD_WAITING : THREAD_TIMED_WAITING;
    case JAVA_SLEEPS:
        return THREAD_TIMED_WAITING;
    default:
        return THREAD_UNKNOWN;
    }
}

bool java_stack_carries(const struct stack *stack)
{
    return stack->depth &&
           scan_past(stack->frames[0]->function, "jdk.internal.vm.Continuation.run");
}

enum pin java_stack_pin(const struct stack *stack, const struct frame **frame)
{
    if (!java_stack_waits_in(stack, ".VirtualThread.parkOnCarrierThread"))
        return PIN_NONE;
    for (unsigned i = 1; i < stack->depth; i++) {
        bool initialiser = g_str_has_suffix(stack->frames[i]->function, ".<clinit>");
        if (initialiser || stack->frames[i]->line == LINE_NATIVE) {
            *frame = stack->frames[i];
            return initialiser ? PIN_CLASS_INIT : PIN_NATIVE_FRAME;
        }
    }
    return PIN_MONITOR;
}
