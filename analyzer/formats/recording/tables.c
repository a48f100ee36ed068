/*
 * A field's place in its table is its number in the file, and an enum's values are saved as they
 * are. So add fields and values at the end only, and never remove one (test: recording_test).
 */
#include "formats/recording/tables.h"

#include "base/limits.h"
#include "base/tally.h"

// clang-format off
#define FIELD(member, ...) {#member, offsetof(ROW, member), sizeof(((ROW *)0)->member), __VA_ARGS__}
#define RANGE(member, low, high) FIELD(member, .type = FIELD_NUMBER, .least = (low), .most = (high))
#define FLAG(member) RANGE(member, 0, 1)
#define CHOICE(member, last) RANGE(member, 0, last)
#define COUNT(member) RANGE(member, 0, INT32_MAX)
#define BITS(member) RANGE(member, INT64_MIN, INT64_MAX)
#define FIGURE(member) FIELD(member, .least = UNKNOWN, .most = UNLIMITED, .blank = UNKNOWN)
#define OPTIONAL(member, what) FIELD(member, .type = FIELD_##what)
#define REQUIRED(member, what) FIELD(member, .type = FIELD_##what, .required = true)
#define LIST(member, table) FIELD(member, .type = FIELD_LIST, .items = &(table))
#define TABLE(name, fields, most, keyed) {name, sizeof(ROW), fields, G_N_ELEMENTS(fields), most, keyed}

// NOLINTBEGIN(bugprone-sizeof-expression): some members are pointers

#define ROW struct frame
static const struct field frame_fields[] = {
    REQUIRED(function, TEXT),
    OPTIONAL(file, TEXT),
    RANGE(line, INT32_MIN, INT32_MAX),
    OPTIONAL(module, TEXT),
};
const struct table frame_table = TABLE("frame", frame_fields, 0, false);
#undef ROW

#define ROW struct tally_entry
static const struct field queued_type_fields[] = {
    REQUIRED(item, TEXT),
    COUNT(count),
};
static const struct table queued_type_table =
    TABLE("tally_entry", queued_type_fields, MAX_QUEUE_TASKS, false);
#undef ROW

#define ROW struct executor
static const struct field executor_fields[] = {
    REQUIRED(kind, TEXT),
    OPTIONAL(type, TEXT),
    OPTIONAL(name, TEXT),
    OPTIONAL(queue_type, TEXT),
    OPTIONAL(policy_type, TEXT),
    CHOICE(growth, GROWTH_FIXED),
    CHOICE(policy, POLICY_CALLER_RUNS),
    CHOICE(role, ROLE_EVENT_LOOP),
    CHOICE(shut_down, TRI_YES),
    CHOICE(core_times_out, TRI_YES),
    FLAG(carries_virtual),
    FLAG(workers_gone),
    FIGURE(core),
    FIGURE(max),
    FIGURE(keep_alive_ns),
    FIGURE(completed),
    FIGURE(rejected),
    FIGURE(queued),
    FIGURE(deferred),
    FIGURE(queue_capacity),
    LIST(queued_types, queued_type_table),
    FLAG(counted_by_queue),
};
const struct table executor_table = TABLE("executor", executor_fields, MAX_THREADS, false);
#undef ROW

#define ROW struct wait_edge
static const struct field edge_fields[] = {
    OPTIONAL(thread, THREAD),
    OPTIONAL(executor, EXECUTOR),
    OPTIONAL(wait, WAIT),
    OPTIONAL(task, TEXT),
    FLAG(certain),
    OPTIONAL(worker, THREAD),
};
const struct table edge_table = TABLE("wait_edge", edge_fields, MAX_THREADS, false);
#undef ROW

#define ROW struct wait
static const struct field wait_fields[] = {
    CHOICE(kind, WAIT_DISK),
    REQUIRED(type, TEXT),
    OPTIONAL(name, TEXT),
    LIST(edges, edge_table),
    FLAG(needs_all),
    FLAG(has_timeout),
    FLAG(owner_died),
    FLAG(unread_by_own_process),
    FIGURE(size),
    FIGURE(free),
    FIGURE(leased),
    FIGURE(leased_and_held),
};
const struct table wait_table = TABLE("wait", wait_fields, MAX_THREADS, false);
#undef ROW

#define ROW struct local_values
static const struct field local_fields[] = {
    OPTIONAL(field, TEXT),
    REQUIRED(type, TEXT),
    COUNT(count),
    FLAG(key_collected),
    FLAG(inheritable),
    FLAG(empty),
    FLAG(size_cut),
    FIGURE(bytes),
    RANGE(fingerprint, 0, UINT32_MAX),
};
static const struct table local_table =
    TABLE("local_values", local_fields, MAX_THREAD_LOCAL_SLOTS, false);
#undef ROW

#define ROW struct thread
static const struct field thread_fields[] = {
    BITS(id),
    COUNT(tid),
    REQUIRED(name, TEXT),
    CHOICE(state, THREAD_TIMED_WAITING),
    FLAG(daemon),
    FLAG(unnamed),
    FLAG(internal),
    FLAG(in_kernel),
    CHOICE(global_lock, GLOBAL_LOCK_WANTED),
    REQUIRED(stack, STACK),
    FLAG(is_virtual),
    CHOICE(pin, PIN_CLASS_INIT),
    OPTIONAL(pin_frame, FRAME),
    OPTIONAL(group, TEXT),
    OPTIONAL(carrier, THREAD),
    OPTIONAL(executor, EXECUTOR),
    OPTIONAL(rejected_by, EXECUTOR),
    CHOICE(busy, TRI_YES),
    FIGURE(completed),
    OPTIONAL(task, TEXT),
    OPTIONAL(wait, WAIT),
    FLAG(wait_timed),
    FLAG(still),
    FIGURE(cpu_ns),
    FIGURE(run_queue_ns),
    LIST(locals, local_table),
    FLAG(locals_off_task),
};
const struct table thread_table = TABLE("thread", thread_fields, MAX_THREADS, true);
#undef ROW

#define ROW struct listener
static const struct field listener_fields[] = {
    REQUIRED(address, TEXT),
    FIGURE(backlog),
    FIGURE(unread),
    FIGURE(unread_own),
    BITS(unread_identity),
};
static const struct table listener_table = TABLE("listener", listener_fields, MAX_THREADS, false);
#undef ROW

#define ROW struct failed_task
static const struct field failed_task_fields[] = {
    OPTIONAL(task, TEXT),
    REQUIRED(exception, TEXT),
    OPTIONAL(thrown_at, STACK),
    FLAG(periodic),
    COUNT(count),
};
static const struct table failed_task_table =
    TABLE("failed_task", failed_task_fields, MAX_THREADS, false);
#undef ROW

struct note {
    const char *text;
};

#define ROW struct note
static const struct field note_fields[] = {
    REQUIRED(text, TEXT),
};
static const struct table note_table = TABLE("note", note_fields, MAX_TABLE_ENTRIES, false);
#undef ROW

#define ROW struct flat
static const struct field flat_fields[] = {
    FIGURE(head.time_ns),
    FIGURE(head.wall_time_ns),
    COUNT(head.pid),
    OPTIONAL(head.program, TEXT),
    REQUIRED(head.runtime, TEXT),
    OPTIONAL(head.product, TEXT),
    OPTIONAL(head.version, TEXT),
    OPTIONAL(head.halted, TEXT),
    OPTIONAL(head.fatal_signal, TEXT),
    OPTIONAL(head.fatal_thread, THREAD),
    OPTIONAL(head.executors_unread, TEXT),
    OPTIONAL(head.waits_unread, TEXT),
    OPTIONAL(head.locals_unread, TEXT),
    OPTIONAL(head.incomplete, TEXT),
    LIST(notes, note_table),
    FIGURE(head.capacity.affinity_cores),
    FIGURE(head.capacity.quota_millicores),
    FIGURE(head.capacity.throttled_ns),
    FIGURE(head.capacity.free_memory_bytes),
    FIGURE(head.capacity.free_descriptors),
    FIGURE(head.capacity.free_pids),
    FIGURE(head.gc_ns),
    FIGURE(head.gc_count),
    LIST(threads, thread_table),
    LIST(executors, executor_table),
    LIST(waits, wait_table),
    LIST(head.listeners, listener_table),
    LIST(head.failed_tasks, failed_task_table),
};
const struct table flat_table = TABLE("snapshot", flat_fields, 1, false);
#undef ROW

// NOLINTEND(bugprone-sizeof-expression)
// clang-format on

void table_blank_row(const struct table *table, void *row)
{
    memset(row, 0, table->row_size);
    FOR_EACH_FIELD (field, table)
        if (field->blank)
            field_set(field, row, (uint64_t)field->blank);
}

void table_clear_row(const struct table *table, void *row)
{
    FOR_EACH_FIELD (field, table)
        if (field->type == FIELD_LIST)
            table_free_list(field->items, g_steal_pointer(field_list(field, row)));
}

void table_free_list(const struct table *table, GArray *list)
{
    if (!list)
        return;
    FOR_EACH_FIELD (field, table) {
        for (size_t i = 0; field->type == FIELD_LIST && i < list->len; i++)
            table_free_list(field->items, *field_list(field, table_row(table, list, i)));
    }
    g_array_unref(list);
}
