#include "runtime/hotspot/virtual/pinning.h"

#include "target/tasks.h"

/* The innermost of the frames offered, but the application's before a library's. */
struct choice {
    const struct frame *frame;
    bool own;
};

struct suspects {
    struct choice innermost;
    struct choice initialiser;
    struct choice native_caller;
    struct choice holder;
};

static void offer(const struct reading *reading, struct choice *choice, const struct scope *scope)
{
    bool own = !catalog_is_library_frame(reading->catalog, scope->frame);
    if (!scope->method->is_hidden && (!choice->frame || (own && !choice->own)))
        *choice = (struct choice){scope->frame, own};
}

static struct suspects find_suspects(const struct reading *reading, const struct vm_thread *carrier)
{
    struct suspects suspects = {};
    for (unsigned at = carrier->first_frame; at < carrier->carrier_frame; at++) {
        const struct activation *frame =
            &g_array_index(reading->platform.frames, struct activation, at);
        bool holds = frame->site->kind == SITE_INTERPRETED &&
                     interpreted_holds_monitor(reading->vm, reading->heap->memory, frame);
        for (unsigned i = 0; i < frame->site->count; i++) {
            const struct scope *scope = &frame->site->scopes[i];
            offer(reading, &suspects.innermost, scope);
            if (g_str_has_suffix(scope->frame->function, ".<clinit>"))
                offer(reading, &suspects.initialiser, scope);
            if (carrier->native_caller && at >= carrier->native_caller)
                offer(reading, &suspects.native_caller, scope);
            if (holds || scope->holds_monitor)
                offer(reading, &suspects.holder, scope);
        }
    }
    return suspects;
}

static bool sleeps_in_native_code(const struct reading *reading, const struct java_thread *carrier)
{
    if (carrier->platform->state != reading->vm->in_native)
        return false;
    char state = task_state(reading->vm->target, carrier->thread->tid);
    return state == 'S' || state == 'D';
}

struct pinning pinning_of(const struct reading *reading, const struct java_thread *carrier,
                          enum standing standing, bool monitors_pin)
{
    bool parked = carrier->pause == PAUSE_PARK && standing == STANDING_PINNED;
    bool at_monitor = carrier->pause == PAUSE_MONITOR_ENTER || carrier->pause == PAUSE_MONITOR_WAIT;
    bool in_call = !parked && !at_monitor && sleeps_in_native_code(reading, carrier);
    if (!parked && !at_monitor && !in_call)
        return (struct pinning){PIN_NONE, nullptr};
    struct suspects suspects = find_suspects(reading, carrier->platform);
    if (in_call)
        return (struct pinning){PIN_NATIVE_FRAME, suspects.innermost.frame};
    if (suspects.initialiser.frame)
        return (struct pinning){PIN_CLASS_INIT, suspects.initialiser.frame};
    // Only a thread that waits for another's initialiser is at a monitor and yet RUNNABLE.
    if (at_monitor && carrier->thread->state == THREAD_RUNNABLE)
        return (struct pinning){PIN_CLASS_INIT, suspects.innermost.frame};
    if (suspects.native_caller.frame)
        return (struct pinning){PIN_NATIVE_FRAME, suspects.native_caller.frame};
    if (monitors_pin)
        return (struct pinning){PIN_MONITOR, suspects.holder.frame ?: suspects.innermost.frame};
    // The JDK holds a thread on its carrier through some short steps of its own.
    return (struct pinning){PIN_NONE, nullptr};
}
