/* Turns an unwound stack into named frames. */
#include <string.h>
#include <sys/syscall.h>

#include "runtime/native/reading.h"
#include "symbols/code_walk.h"
#include "symbols/instruction.h"
#include "target/core.h"

static GPtrArray *describe(const struct native_reading *reading, const struct site *site)
{
    struct names *names = reading->native->names;
    GPtrArray *frames = g_ptr_array_new();
    if (!site->module) {
        g_ptr_array_add(
            frames, (gpointer)names_native_frame(names, names_string(names, "[generated code]"),
                                                 nullptr, LINE_UNKNOWN, names_string(names, "")));
        return frames;
    }
    const char *module = names_string(names, module_name(site->module));
    // Unpacking the DWARF of the C library takes longer than reading thousands of threads.
    bool with_dwarf =
        !catalog_is_native_library(reading->native->catalog, module) || reading->plan->native;
    g_autoptr(GArray) sources = module_describe(site->module, site->address, with_dwarf);
    FOR_EACH_VALUE (const struct source_frame, source, sources) {
        const char *file = source->file ? names_string(names, source->file) : nullptr;
        g_ptr_array_add(frames,
                        (gpointer)names_native_frame(names, names_string(names, source->function),
                                                     file, source->line, module));
    }
    return frames;
}

static enum stack_end end_of(const struct native *native)
{
    switch (native->unwinding.end) {
    case UNWIND_OUTERMOST:
    case UNWIND_GENERATED:
        return native->unwinding.inferred ? STACK_INFERRED : STACK_COMPLETE;
    case UNWIND_TOO_DEEP:
        return STACK_TOO_DEEP;
    case UNWIND_NO_RULE:
        return STACK_NO_UNWIND_INFO;
    case UNWIND_FILE_MISSING:
        return target_incomplete(native->target) ? STACK_CUT_OFF : STACK_FILE_MISSING;
    default:
        return target_incomplete(native->target) ? STACK_CUT_OFF : STACK_BROKEN;
    }
}

static const GPtrArray *frames_at(const struct native_reading *reading, struct site *site)
{
    return site->memo = site->memo ?: describe(reading, site);
}

static bool is_library_sleep(const struct native_reading *reading, struct site *site)
{
    const GPtrArray *frames = frames_at(reading, site);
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

void native_unwind(const struct native_reading *reading, const struct capture *capture,
                   struct task *task)
{
    struct native *native = reading->native;
    GPtrArray *frames = native->frames;
    unwind(native->code, capture, &native->unwinding);
    g_ptr_array_set_size(frames, 0);
    g_clear_pointer(&task->frame_addresses, g_array_unref);
    if (reading->plan->native)
        task->frame_addresses = ARRAY_OF(uint64_t);
    enum stack_end end = end_of(native);
    FOR_EACH_VALUE (const struct unwound_frame, unwound, native->unwinding.frames) {
        const GPtrArray *described = frames_at(reading, unwound->site);
        if (frames->len + described->len > MAX_STACK_DEPTH) {
            end = STACK_TOO_DEEP;
            break;
        }
        FOR_EACH (struct frame, frame, described) {
            g_ptr_array_add(frames, frame);
            if (task->frame_addresses)
                g_array_append_val(task->frame_addresses, unwound->sp);
        }
    }
    task->sleeps_in_task =
        (task->call.number == SYS_nanosleep || task->call.number == SYS_clock_nanosleep) &&
        !native->unwinding.moving && sleeps_in_task(reading);
    task->stack =
        names_stack(native->names, (const struct frame *const *)frames->pdata, frames->len, end);
}
