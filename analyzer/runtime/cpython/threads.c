/* Lists the threads of each interpreter, and gives them their names and states. */
#include <string.h>
#include <sys/syscall.h>

#include "runtime/cpython/reading.h"

enum {
    LISTING_TRIES = 20,
};

struct listed_state {
    remote_addr address;
    uint64_t ident;
    int own_tid; /* 0 before 3.11 */
};

void python_thread_free(void *pointer)
{
    struct python_thread *thread = pointer;
    g_array_unref(thread->states);
    g_array_unref(thread->frames);
    g_free(thread);
}

/* False if the list changed under the walk. The links back show that. */
static bool list_interpreter(struct objects *objects, remote_addr interpreter, GArray *states)
{
    const struct layout *layout = objects->layout;
    remote_addr previous = 0;
    remote_addr at = word_of(objects, interpreter, layout->interpreter_threads);
    for (; at; previous = at, at = word_of(objects, at, layout->thread_next)) {
        if (word_of(objects, at, layout->thread_interpreter) != interpreter ||
            word_of(objects, at, layout->thread_previous) != previous || states->len == MAX_THREADS)
            return false;
        struct listed_state state = {
            at, word_of(objects, at, layout->thread_ident),
            layout->thread_tid == ABSENT ? 0 : int_of(objects, at, layout->thread_tid)};
        g_array_append_val(states, state);
    }
    return true;
}

static bool list_states(struct python_reading *reading, GArray *states)
{
    struct objects *objects = reading->python->heap;
    const struct layout *layout = objects->layout;
    // A list is read a page at a time, but it is mostly as it was.
    memory_forget(objects->memory);
    memory_prefetch(objects->memory, reading->python->states);
    g_array_set_size(states, 0);
    g_array_set_size(reading->interpreters, 0);
    remote_addr at = word_of(objects, reading->python->runtime, layout->runtime_interpreters);
    for (; at; at = word_of(objects, at, layout->interpreter_next)) {
        g_array_append_val(reading->interpreters, at);
        if (reading->interpreters->len > MAX_INTERPRETERS || !list_interpreter(objects, at, states))
            return false;
    }
    return true;
}

static struct python_thread *thread_of(struct cpython *python, int tid)
{
    return g_hash_table_lookup(python->threads, as_key((uint64_t)tid));
}

/* Before 3.11 a state has no kernel id, and some versions keep the parent's after a fork. */
static struct python_thread *owner_of(struct cpython *python, const struct listed_state *state)
{
    struct target *target = python->target;
    return thread_of(python, target_host_tid(target, state->own_tid))
               ?: thread_of(python,
                            target_host_tid(target, thread_record_tid(target, state->ident)));
}

/* Carries over what is known of the threads that are still there. */
static GPtrArray *renew_threads(struct cpython *python, const GArray *tids)
{
    GPtrArray *threads = g_ptr_array_new();
    g_autoptr(GHashTable) before = python->threads;
    python->threads = address_table_new(python_thread_free);
    FOR_EACH_VALUE (const int, tid, tids) {
        gpointer key = as_key((uint64_t)*tid);
        struct python_thread *thread = g_hash_table_lookup(before, key);
        if (thread_of(python, *tid))
            continue;
        if (!thread) {
            thread = g_new0(struct python_thread, 1);
            thread->tid = *tid;
            thread->states = ARRAY_OF(remote_addr);
            thread->frames =
                g_array_sized_new(FALSE, FALSE, sizeof(struct python_frame), USUAL_DEPTH);
        }
        g_hash_table_steal(before, key);
        g_hash_table_insert(python->threads, key, thread);
        g_array_set_size(thread->states, 0);
        thread->thread = nullptr;
        thread->object = 0;
        g_ptr_array_add(threads, thread);
    }
    return threads;
}

remote_addr python_module(struct objects *objects, remote_addr interpreter, const char *name)
{
    remote_addr modules = word_of(objects, interpreter, objects->layout->interpreter_modules);
    remote_addr module = dict_get(objects, modules, name);
    return shape_of(objects, module) == SHAPE_MODULE ? body_word(objects, module, 0) : 0;
}

static void name_threads(struct python_reading *reading, remote_addr interpreter)
{
    struct objects *objects = reading->python->heap;
    remote_addr globals = python_module(objects, interpreter, "threading");
    struct entries active = dict_entries(objects, dict_get(objects, globals, "_active"));
    active.left = MIN(active.left, MAX_THREADS);
    entries_prefetch(objects, active);
    while (entries_next(objects, &active)) {
        int64_t number = 0;
        int_read(objects, active.key, &number);
        struct python_thread *named =
            g_hash_table_lookup(reading->by_ident, as_key((uint64_t)number));
        char *name =
            named ? text_read(objects, attribute_get(objects, active.value, "_name")) : nullptr;
        if (!name)
            continue;
        named->object = active.value;
        named->thread->name = names_take(reading->python->names, name);
        named->thread->daemon =
            int_read(objects, attribute_get(objects, active.value, "_daemonic"), &number) && number;
    }
}

/* The threading module does not know a thread that C code or _thread started. */
static void name_stranger(struct cpython *python, const struct python_thread *stranger)
{
    struct thread *thread = stranger->thread;
    bool main = stranger->tid == target_pid(python->target) && stranger->states->len > 0;
    thread->unnamed = !main;
    thread->daemon = !main;
    thread->name = names_take(python->names, main ? g_strdup("MainThread")
                                                  : g_strdup_printf("thread %d", stranger->tid));
}

static void add_thread(struct python_reading *reading, struct python_thread *read)
{
    struct thread *thread = read->thread = snapshot_add_thread(reading->snapshot);
    thread->id = (uint64_t)read->tid;
    thread->tid = read->tid;
    thread->stack = read->stack;
    thread->internal = read->states->len == 0;
    thread->state = read->running ? THREAD_RUNNABLE
                    : read->timed ? THREAD_TIMED_WAITING
                                  : THREAD_WAITING;
    thread->in_kernel = !read->running && read->call != NO_CALL && read->call != SYS_futex &&
                        !is_sleep_call(read->call);
    thread->cpu_ns = read->progress.cpu_ns;
    thread->run_queue_ns = read->progress.run_queue_ns;
    if (reading->plan->native)
        thread->frame_addresses = python_stack_addresses(read);
    g_ptr_array_add(reading->threads, read);
    if (!thread->internal)
        g_hash_table_insert(reading->by_ident, as_key(read->ident), read);
}

bool python_read_threads(struct python_reading *reading, GError **error)
{
    struct cpython *python = reading->python;
    // The kernel's list comes first, so that a thread which is born meanwhile is in neither.
    g_autoptr(GArray) tids = target_list_tids(python->target);
    g_autoptr(GArray) states = ARRAY_OF(struct listed_state);
    bool whole = false;
    for (unsigned tries = 0; !whole && tries < LISTING_TRIES; tries++) {
        whole = list_states(reading, states);
        g_array_set_size(python->states, 0);
        FOR_EACH_VALUE (const struct listed_state, state, states)
            g_array_append_val(python->states, state->address);
    }
    if (reading->interpreters->len == 0)
        return fail(error, ERROR_GONE, "the interpreter in this process has ended");
    if (!whole)
        reading->snapshot->incomplete = "the interpreter's list of threads could not be read whole";
    g_autoptr(GPtrArray) threads = renew_threads(python, tids);
    FOR_EACH_VALUE (const struct listed_state, state, states) {
        struct python_thread *thread = owner_of(python, state);
        if (!thread)
            continue;
        thread->at_rest &= thread->ident == state->ident;
        thread->ident = state->ident;
        g_array_append_val(thread->states, state->address);
    }
    python_read_stacks(python, threads);
    FOR_EACH (struct python_thread, thread, threads)
        if (!thread->gone && (whole || thread->states->len > 0))
            add_thread(reading, thread);
    FOR_EACH_VALUE (const remote_addr, interpreter, reading->interpreters)
        python_read_gil(reading, *interpreter);
    memory_forget(python->heap->memory);
    FOR_EACH_VALUE (const remote_addr, interpreter, reading->interpreters)
        name_threads(reading, *interpreter);
    FOR_EACH (const struct python_thread, thread, reading->threads)
        if (!thread->thread->name)
            name_stranger(python, thread);
    return true;
}
