/* `stacks --format json`, written an element at a time, as there can be a million. */
#include "report/json.h"
#include "report/stacks.h"

static json_t *json_of_thread(const struct member *member, json_int_t stack)
{
    const struct thread *thread = member->thread;
    json_t *object = json_pack(
        "{so ss ss? ss? sb sI ss}", "tid", thread->tid ? json_integer(thread->tid) : json_null(),
        "name", thread->name, "pool", member->pool ? member->pool->id : nullptr, "state",
        thread->state ? thread_state_name(thread->state) : nullptr, "virtual", thread->is_virtual,
        "stack", stack, "activity", activity_names[member->activity]);
    if (thread->carrier)
        json_object_set_new(object, "carrier", json_string(thread->carrier->name));
    if (thread->global_lock == GLOBAL_LOCK_HELD)
        json_object_set_new(object, "holds_global_lock", json_true());
    return object;
}

static json_t *json_of_stack(const struct stack *stack, GHashTable *by_frame)
{
    json_t *frames = json_array();
    for (unsigned at = 0; at < stack->depth; at++) {
        const struct frame *frame = stack->frames[at];
        json_t *object = g_hash_table_lookup(by_frame, frame);
        if (!object) {
            object = json_pack("{ss ss? so ss*}", "function", frame->function, "file", frame->file,
                               "line", frame->line > 0 ? json_integer(frame->line) : json_null(),
                               "module", frame->module);
            g_hash_table_insert(by_frame, (gpointer)frame, object);
        }
        json_array_append(frames, object);
    }
    return json_pack("{sb ss* so}", "complete", stack_is_whole(stack), "reason",
                     stack_end_reason(stack->end), "frames", frames);
}

static void json_release(void *json)
{
    json_decref(json);
}

void report_stacks_json(FILE *out, const struct diagnosis *diagnosis)
{
    g_autoptr(GHashTable) positions = address_table_new(nullptr);
    g_autoptr(GHashTable) by_frame = address_table_new(json_release);
    g_autoptr(GPtrArray) stacks = g_ptr_array_new();
    fprintf(out, "{\"schema\":%d,\"source\":", JSON_SCHEMA);
    json_write(out, json_of_source(diagnosis), false);
    fputs(",\n\"pools\":[", out);
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        fputs(pool_at ? ",\n" : "\n", out);
        json_write(out,
                   json_pack("{ss ss si}", "id", pool->id, "name", pool->name, "threads",
                             (int)pool->members->len),
                   false);
    }
    fputs("],\n\"threads\":[", out);
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads) {
        if (!member_is_shown(diagnosis, member_of(diagnosis, thread)))
            continue;
        fputs(stacks->len ? ",\n" : "\n", out);
        uint64_t position = from_key(g_hash_table_lookup(positions, thread->stack));
        if (!position) {
            g_ptr_array_add(stacks, (gpointer)thread->stack);
            position = stacks->len;
            g_hash_table_insert(positions, (gpointer)thread->stack, as_key(position));
        }
        json_write(out, json_of_thread(member_of(diagnosis, thread), (json_int_t)position - 1),
                   false);
    }
    fputs("],\n\"stacks\":[", out);
    FOR_EACH (const struct stack, stack, stacks) {
        fputs(stack_at ? ",\n" : "\n", out);
        json_write(out, json_of_stack(stack, by_frame), false);
    }
    fputs("]}\n", out);
}
