/* Reads the stack of a thread that nothing stops, and never one that it did not have. */
#include <sys/syscall.h>

#include "runtime/cpython/reading.h"
#include "target/sweep.h"

enum {
    /* Two batches hold fewer than 64 descriptors: with two threads, growing that table is slow. */
    BATCH_THREADS = 24,
    RESTING_TRIES = 2,
    /*
     * A torn walk pairs a caller from one moment with a callee from the next. That happens to at
     * most one walk in four, and would have to happen to this many in a row in the same way.
     */
    AGREEING_WALKS = 14,
    MOST_WALKS = 600,
    MOST_STRAY_WALKS = 60,
};

/* A state that has been freed may be another thread's by now, so each walk checks whose it is. */
static enum walk_end walk(struct objects *objects, const struct python_thread *thread,
                          GArray *frames)
{
    enum walk_end end = WALK_WHOLE;
    g_array_set_size(frames, 0);
    FOR_EACH_VALUE (const remote_addr, state, thread->states)
        if (end <= WALK_DOUBTFUL &&
            word_of(objects, *state, objects->layout->thread_ident) == thread->ident)
            end = frames_walk(objects, *state, frames);
    return end;
}

static void publish(struct cpython *python, struct python_thread *thread)
{
    unsigned count = 0;
    FOR_EACH_VALUE (const struct python_frame, frame, thread->frames)
        if (frame->named)
            *frame_at(thread, count++) = *frame;
    g_array_set_size(thread->frames, count);
    g_autofree const struct frame **named = g_new(const struct frame *, count + 1);
    for (unsigned at = 0; at < count; at++)
        named[at] = frame_at(thread, at)->named;
    thread->stack = names_stack(python->names, named, MIN(count, MAX_STACK_DEPTH),
                                count > MAX_STACK_DEPTH ? STACK_TOO_DEEP : thread->end);
}

/* Returns false if the thread runs. Without the right to see its call, its state must do. */
static bool read_call(struct cpython *python, struct python_thread *thread)
{
    struct capture capture;
    enum blocked_capture result = blocked_capture(python->target, thread->tid, &capture);
    thread->call = result == CAPTURED ? capture.call : NO_CALL;
    // A timed wait that a stop interrupted goes on as restart_syscall, with its arguments intact.
    bool futex = thread->call == SYS_futex || thread->call == SYS_restart_syscall;
    thread->futex = futex ? capture.di : 0;
    thread->timed = futex ? capture.r10 != 0 || thread->call == SYS_restart_syscall
                          : is_sleep_call(thread->call);
    thread->gone = result == CAPTURE_GONE;
    thread->running = result == CAPTURE_RUNNING ||
                      (result == CAPTURE_DENIED && task_state(python->target, thread->tid) == 'R');
    return !thread->running;
}

static enum stack_end name_as_it_stands(struct cpython *python, struct python_thread *thread,
                                        enum walk_end end)
{
    // Naming stops at the outermost frame that makes no sense. What it called is still worth
    // having.
    bool sound = end != WALK_BROKEN;
    for (unsigned left; (left = frames_name(python->codes, python->glimpse, thread->frames)) > 0;) {
        g_array_set_size(thread->frames, sound ? left - 1 : left / 2);
        sound = false;
    }
    return !sound ? STACK_BROKEN : end == WALK_CUT ? STACK_TOO_DEEP : STACK_COMPLETE;
}

/* Loading the last walk's pages in one call brings the moments at which they are read close. */
static bool walk_again(struct cpython *python, const struct python_thread *thread, GArray *frames)
{
    g_autoptr(GArray) pages = memory_take_used_pages(python->glimpse->memory);
    struct objects *objects = glimpse_anew(python);
    memory_prefetch(objects->memory, pages);
    return walk(objects, thread, frames) == WALK_WHOLE;
}

/* How many outermost frames stand in both. The last of them may have moved on to another line. */
static unsigned common_depth(const GArray *frames, const GArray *other)
{
    unsigned depth = 0;
    while (depth < MIN(frames->len, other->len)) {
        const struct python_frame *a =
            &g_array_index(frames, struct python_frame, frames->len - 1 - depth);
        const struct python_frame *b =
            &g_array_index(other, struct python_frame, other->len - 1 - depth);
        if (a->address != b->address || a->code != b->code)
            break;
        depth++;
        if (a->position != b->position)
            break;
    }
    return depth;
}

static void keep_outermost(GArray *frames, unsigned depth)
{
    if (depth < frames->len)
        g_array_remove_range(frames, 0, frames->len - depth);
}

/*
 * No single read of a running thread can be trusted. The frames that many walks agree on were all
 * there at once, so they are a stack that it had: only calls that ended meanwhile are left out.
 */
static bool read_by_agreement(struct cpython *python, struct python_thread *thread)
{
    GArray *frames = thread->frames;
    g_autoptr(GArray) other = ARRAY_OF(struct python_frame);
    unsigned agreeing = 0;
    unsigned strays = 0;
    for (unsigned walks = 0; agreeing < AGREEING_WALKS && walks < MOST_WALKS; walks++) {
        if (!walk_again(python, thread, agreeing ? other : frames))
            continue;
        if (!agreeing) {
            g_autoptr(GArray) codes = ARRAY_OF(remote_addr);
            frames_list_codes(frames, codes);
            codes_prepare(python->codes, python->glimpse, codes);
        }
        unsigned depth = agreeing
                             ? common_depth(frames, other)
                             : frames->len - frames_name(python->codes, python->glimpse, frames);
        if (depth > 0 || frames->len + (agreeing ? other->len : 0) == 0) {
            keep_outermost(frames, depth);
            agreeing++;
        } else if (frames->len == 0 || ++strays > MOST_STRAY_WALKS) {
            agreeing = strays = 0;
        }
    }
    return agreeing == AGREEING_WALKS;
}

static bool is_unchanged(struct cpython *python, const struct progress_meter *meter,
                         const struct python_thread *thread)
{
    return target_is_core(python->target) || progress_unchanged(meter, &thread->progress);
}

bool python_thread_rests(struct cpython *python, const struct python_thread *thread)
{
    g_auto(ProgressMeter) meter = progress_meter_open(python->target, thread->tid);
    return thread->at_rest && is_unchanged(python, &meter, thread);
}

/* A thread that was off the CPU, from one reading of its progress to the next. */
struct bracket {
    struct python_thread *thread;
    struct progress_meter meter;
    enum walk_end walk_end;
};

/* Returns whether the thread needs reading, and is off the CPU. */
static bool open_bracket(struct cpython *python, struct bracket *bracket)
{
    struct python_thread *thread = bracket->thread;
    if (thread->at_rest && is_unchanged(python, &bracket->meter, thread))
        return false;
    thread->at_rest = false;
    thread->found = (struct frame_findings){};
    if (!progress_read(&bracket->meter, &thread->progress))
        thread->progress = (struct task_progress){UNKNOWN, UNKNOWN, UNKNOWN};
    return read_call(python, thread) && !thread->gone;
}

/* The threads share one view of the memory, which is newer than the start of each bracket. */
static void walk_together(struct cpython *python, GArray *brackets)
{
    g_autoptr(GArray) states = ARRAY_OF(remote_addr);
    g_autoptr(GArray) codes = ARRAY_OF(remote_addr);
    struct objects *objects = glimpse_anew(python);
    FOR_EACH_VALUE (const struct bracket, bracket, brackets)
        g_array_append_vals(states, bracket->thread->states->data, bracket->thread->states->len);
    frames_prefetch(objects, states);
    FOR_EACH_VALUE (struct bracket, bracket, brackets) {
        bracket->walk_end = walk(objects, bracket->thread, bracket->thread->frames);
        frames_list_codes(bracket->thread->frames, codes);
    }
    codes_prepare(python->codes, objects, codes);
    FOR_EACH_VALUE (struct bracket, bracket, brackets)
        bracket->thread->end = name_as_it_stands(python, bracket->thread, bracket->walk_end);
}

/* Reads those of up to BATCH_THREADS @threads that rest throughout. */
static void read_resting(struct cpython *python, struct python_thread *const *threads, size_t count)
{
    g_autoptr(GArray) brackets = ARRAY_OF(struct bracket);
    for (size_t i = 0; i < count; i++) {
        struct bracket bracket = {.thread = threads[i],
                                  .meter = progress_meter_open(python->target, threads[i]->tid)};
        if (open_bracket(python, &bracket))
            g_array_append_val(brackets, bracket);
        else
            progress_meter_close(&bracket.meter);
    }
    if (brackets->len == 0)
        return;
    pthread_mutex_lock(&python->lock);
    walk_together(python, brackets);
    pthread_mutex_unlock(&python->lock);
    FOR_EACH_VALUE (struct bracket, bracket, brackets) {
        struct python_thread *thread = bracket->thread;
        thread->at_rest = is_unchanged(python, &bracket->meter, thread);
        progress_meter_close(&bracket->meter);
        thread->running = target_is_core(python->target) && thread->call == NO_CALL;
        thread->stack = nullptr;
    }
}

static void read_restless(struct cpython *python, struct python_thread *thread)
{
    for (unsigned tries = 0; tries < RESTING_TRIES; tries++) {
        read_resting(python, &thread, 1);
        if (thread->at_rest || thread->gone)
            return;
    }
    thread->running = true;
    thread->call = NO_CALL;
    thread->futex = 0;
    bool agreed = read_by_agreement(python, thread);
    if (!agreed)
        g_array_set_size(thread->frames, 0);
    thread->gone = !agreed && !task_state(python->target, thread->tid);
    thread->end = agreed ? STACK_COMPLETE : STACK_NOT_SAMPLED;
    thread->stack = nullptr;
}

struct all_threads {
    struct cpython *python;
    const GPtrArray *threads;
};

static void read_batch(void *context, size_t first, size_t count)
{
    const struct all_threads *all = context;
    read_resting(all->python, (struct python_thread *const *)all->threads->pdata + first, count);
}

void python_read_stacks(struct cpython *python, const GPtrArray *threads)
{
    sweep_threads(python->target, threads->len, BATCH_THREADS, read_batch,
                  &(struct all_threads){python, threads});
    FOR_EACH (struct python_thread, thread, threads) {
        if (!thread->at_rest && !thread->gone)
            read_restless(python, thread);
        if (!thread->stack && !thread->gone)
            publish(python, thread);
    }
}

GArray *python_stack_addresses(const struct python_thread *thread)
{
    GArray *addresses = ARRAY_OF(uint64_t);
    for (unsigned at = 0; at < thread->stack->depth; at++)
        g_array_append_val(addresses, frame_at(thread, at)->stack_address);
    return addresses;
}
