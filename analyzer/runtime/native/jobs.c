/* Tells a wait inside a task from a wait for one, where no library's worker loop shows it. */
#include <string.h>

#include "runtime/native/futex.h"
#include "symbols/code_walk.h"
#include "symbols/instruction.h"

static bool is_library_sleep(const struct native_reading *reading, struct site *site)
{
    const GPtrArray *frames = native_frames_at(reading, site);
    const struct frame *frame = frames->pdata[frames->len - 1];
    return g_strstr_len(frame->function, (gssize)strcspn(frame->function, "<"), "sleep") &&
           catalog_is_library_frame(reading->native->catalog, frame);
}

/* Nobody calls sleep through a pointer, so such a call was a task's. */
static bool called_a_pointer(const struct native_reading *reading, const struct site *caller,
                             const struct site *sleep)
{
    struct code_map *code = reading->native->code;
    uint8_t bytes[INSTRUCTION_BYTES];
    if (!target_read(reading->native->target, caller->pc - sizeof bytes, bytes, sizeof bytes))
        return false;
    enum call_form form = instruction_call_form(bytes);
    remote_addr callee = code_map_callee_before(code, caller->pc);
    // A linkage table's slot would hold the sleep itself.
    if (callee != UNKNOWN_CALLEE)
        return form == CALL_OF_SLOT &&
               !is_library_sleep(reading, code_map_site(code, callee, false));
    // Rust keeps the address of a function of its own module in a register for a loop.
    return caller->module != sleep->module || form != CALL_OF_REGISTER;
}

static bool sleeps_in_task(const struct native_reading *reading)
{
    const struct site *sleep = nullptr;
    FOR_EACH_VALUE (const struct unwound_frame, unwound, reading->native->unwinding.frames) {
        if (is_library_sleep(reading, unwound->site))
            sleep = unwound->site;
        else if (sleep)
            return called_a_pointer(reading, unwound->site, sleep);
    }
    return false;
}

/*
 * One boxed closure starts each thread. A second one is a job if the application calls it, and
 * without DWARF the application's loop may be inlined in any frame.
 */
bool native_is_in_boxed_job(const struct native *native, const struct stack *stack)
{
    bool boxed = false;
    bool called = false;
    for (unsigned at = 0; at < stack->depth; at++) {
        const struct frame_role *role = native_role_of(native, stack->frames[at]);
        if (role->boxed_call && called)
            return true;
        called |= boxed && (!role->library || !stack->frames[at]->file);
        boxed |= role->boxed_call;
    }
    return false;
}

/* What the catalogue says of the functions at one site, the inlined ones among them. */
struct site_role {
    bool own;
    bool dispatcher;
    bool boxed_call;
    bool inlined_boxed_call; /* so the call that is made here is that of a job */
};

static struct site_role role_at(const struct native_reading *reading, struct site *site)
{
    struct site_role all = {};
    FOR_EACH (const struct frame, frame, native_frames_at(reading, site)) {
        const struct frame_role *role = native_role_of(reading->native, frame);
        all.inlined_boxed_call = all.boxed_call;
        all.own |= !role->library || role->hides_task;
        all.dispatcher |= role->dispatcher;
        all.boxed_call |= role->boxed_call;
    }
    return all;
}

/*
 * A boxed closure may be a job or the body of a thread, and may wait for a result or for its next
 * message. It is a job that waits for a result if the innermost loop that does more than wait is
 * outside it, and the application's.
 */
static bool waits_once_in_job(const struct native_reading *reading)
{
    struct native *native = reading->native;
    const GArray *frames = native->unwinding.frames;
    bool boxed = false;
    // Most stacks have no closure, and their code need not be looked at.
    FOR_EACH_VALUE (const struct unwound_frame, unwound, frames)
        boxed |= role_at(reading, unwound->site).boxed_call;
    if (!boxed)
        return false;
    bool past_libraries = boxed = false;
    FOR_EACH_VALUE (const struct unwound_frame, unwound, frames) {
        struct site_role role = role_at(reading, unwound->site);
        past_libraries |= role.own || role.boxed_call;
        if (role.dispatcher)
            return false;
        if (past_libraries && site_is_in_working_loop(native->code, unwound->site))
            return role.own && (boxed || role.inlined_boxed_call);
        boxed |= role.boxed_call;
    }
    return false;
}

bool native_waits_in_job(const struct native_reading *reading, const struct call *call)
{
    return is_sleep_call(call->number) ? sleeps_in_task(reading)
                                       : futex_is_wait(call) && waits_once_in_job(reading);
}
