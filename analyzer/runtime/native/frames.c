/* Turns an unwound stack into named frames. */
#include "runtime/native/reading.h"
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

const GPtrArray *native_frames_at(const struct native_reading *reading, struct site *site)
{
    return site->memo = site->memo ?: describe(reading, site);
}

const struct frame_role *native_role_of(const struct native *native, const struct frame *frame)
{
    struct frame_role *role = g_hash_table_lookup(native->frame_roles, frame);
    if (role)
        return role;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    pattern_index_find(native->frame_entries, frame->module, entries);
    pattern_index_find(native->frame_entries, frame->function, entries);
    role = g_new0(struct frame_role, 1);
    role->library = catalog_is_library_frame(native->catalog, frame);
    FOR_EACH (const struct frame_entry, entry, entries) {
        if (entry->tag == TAG_LOCK_WAIT || entry->tag == TAG_FUTURE_WAIT ||
            entry->tag == TAG_QUEUE_TAKE)
            role->wait = entry;
        role->hides_task |= entry->tag == TAG_INLINES_TASK && !frame->file;
        role->boxed_call |= entry->tag == TAG_BOXED_CALL;
        role->dispatcher |= entry->tag == TAG_DISPATCHER;
    }
    g_hash_table_insert(native->frame_roles, (gpointer)frame, role);
    return role;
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
        const GPtrArray *described = native_frames_at(reading, unwound->site);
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
    task->in_job = !native->unwinding.moving && native_waits_in_job(reading, &task->call);
    task->stack =
        names_stack(native->names, (const struct frame *const *)frames->pdata, frames->len, end);
}
