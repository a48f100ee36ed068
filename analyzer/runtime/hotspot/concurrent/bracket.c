#include "runtime/hotspot/concurrent/bracket.h"

#include "runtime/hotspot/concurrent/lore.h"
#include "runtime/hotspot/concurrent/paths.h"
#include "runtime/hotspot/concurrent/workers.h"

static bool counts_tasks(const struct thread *thread)
{
    return thread->busy != TRI_UNKNOWN && thread->completed != UNKNOWN;
}

static bool looks_idle(const struct survey *survey, const struct thread *thread)
{
    const struct shape *shape = thread_shape(survey, thread);
    return shape_is_idle(shape) ||
           (shape_awaits_work(shape) && !tag_set_has(&shape->tags, TAG_REQUEST));
}

uint64_t bracket_mark(const struct survey *survey, const struct thread *thread)
{
    struct task_progress progress;
    if (counts_tasks(thread))
        return hash_mix(hash_mix(thread->id, (uint64_t)thread->completed), thread->busy);
    if (thread->is_virtual || thread->state == THREAD_BLOCKED || !looks_idle(survey, thread) ||
        !task_progress(survey->heap->vm->target, thread->tid, &progress))
        return 0;
    return hash_mix(hash_mix(thread->id, (uint64_t)progress.cpu_ns), (uint64_t)progress.slices);
}

static bool is_where_it_was(const struct vm *vm, const struct vm_thread *thread)
{
    remote_addr sp = 0;
    return !thread->captured &&
           target_read(vm->target, thread->address + vm->anchor.at + vm->anchor_sp.at, &sp,
                       sizeof sp) &&
           sp == thread->anchor.sp;
}

/* The worker's count of tasks; UNKNOWN while it runs one. */
static int64_t idle_count(const struct survey *survey, const struct bracket *bracket)
{
    const struct worker_entry *entry = &survey_pool(survey, bracket->thread->thread)->entry->worker;
    return path_number(survey->heap, bracket->worker, entry->busy, true)
               ? UNKNOWN
               : path_number(survey->heap, bracket->worker, entry->completed, UNKNOWN);
}

static void reread_workers(struct heap *heap, const struct bracket *brackets, unsigned count)
{
    memory_forget(heap->memory);
    heap_prefetch(heap, &brackets->worker, count, sizeof *brackets);
}

static bool any_off_task(const struct bracket *brackets, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (brackets[i].off_task)
            return true;
    return false;
}

void brackets_open(const struct survey *survey, struct bracket *brackets, unsigned count)
{
    const struct vm *vm = survey->heap->vm;
    for (struct bracket *bracket = brackets; bracket != brackets + count; bracket++) {
        const struct thread *thread = bracket->thread->thread;
        bracket->off_task =
            !thread->is_virtual && (thread->busy == TRI_NO || looks_idle(survey, thread));
        bracket->worker = bracket->off_task && counts_tasks(thread)
                              ? worker_find(survey, bracket->thread).object
                              : 0;
    }
    if (!any_off_task(brackets, count))
        return;
    reread_workers(survey->heap, brackets, count);
    for (struct bracket *bracket = brackets; bracket != brackets + count; bracket++) {
        if (bracket->worker) {
            bracket->completed = idle_count(survey, bracket);
            bracket->off_task = bracket->completed != UNKNOWN;
        } else if (bracket->off_task && !target_is_core(vm->target)) {
            bracket->off_task =
                task_progress(vm->target, bracket->thread->thread->tid, &bracket->progress) &&
                is_where_it_was(vm, bracket->thread->platform);
        }
    }
    memory_forget(survey->heap->memory);
}

void brackets_close(const struct survey *survey, struct bracket *brackets, unsigned count)
{
    struct target *target = survey->heap->vm->target;
    if (!any_off_task(brackets, count) || target_is_core(target))
        return;
    reread_workers(survey->heap, brackets, count);
    for (struct bracket *bracket = brackets; bracket != brackets + count; bracket++)
        bracket->off_task =
            bracket->off_task &&
            (bracket->worker
                 ? idle_count(survey, bracket) == bracket->completed
                 : task_stood_still(target, bracket->thread->thread->tid, &bracket->progress));
}
