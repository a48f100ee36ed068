/* A subject for each thread that has a kernel thread to itself. */
#include "analysis/state.h"

static void add_thread(struct analysis *analysis, struct diagnosis *diagnosis,
                       struct member *member)
{
    const struct thread *thread = member->thread;
    const struct frame *frame = member_frame(member);
    const char *no_time = analysis->no_time ?: "the source shows no CPU time";
    struct pool *rejecting =
        thread->rejected_by ? diagnosis->pool_of[thread->rejected_by->index] : nullptr;
    struct subject *subject = subject_of_thread(diagnosis, member);
    subject_blame(diagnosis, subject, rejecting);
    set_text(subject, FACT_THREAD_NAME, subject->name, nullptr);
    set_text(subject, FACT_THREAD_STATE, thread->state ? thread_state_name(thread->state) : nullptr,
             "the source shows no states");
    set_text(subject, FACT_THREAD_ACTIVITY, activity_names[member->activity], nullptr);
    set_flag(subject, FACT_THREAD_BUSY, member_is_busy(member));
    set_flag(subject, FACT_THREAD_BLOCKED,
             member_is_busy(member) && member->activity != ACTIVITY_RUNNING);
    set_flag(subject, FACT_THREAD_STANDING, member->standing);
    set_text(subject, FACT_THREAD_ROLE, member_role(member), nullptr);
    set_text(subject, FACT_THREAD_HOME, member->pool ? member->pool->name : subject->name, nullptr);
    set_text(subject, FACT_THREAD_FUNCTION, frame ? frame_short_name(frame) : nullptr,
             "a stack is unread");
    set_flag(subject, FACT_THREAD_CALLER_RUNS,
             member_has_tag(member, TAG_CALLER_RUNS) ||
                 (rejecting && thread->rejected_by->policy == POLICY_CALLER_RUNS));
    set_text(subject, FACT_THREAD_REJECTED_BY, rejecting ? rejecting->name : nullptr,
             "the rejecting pool is unseen");
    set_tristate(subject, FACT_THREAD_MOTIONLESS, member->motionless, no_time);
    set_tristate(subject, FACT_THREAD_SPINNING, member->spinning,
                 analysis->no_time ?: "some executors do not count their tasks");
    set_number(subject, FACT_THREAD_CPU_CORES, member->cpu_cores, no_time);
    set_number(subject, FACT_THREAD_MOTIONLESS_S,
               member->motionless == TRI_UNKNOWN ? NAN : member->motionless_s, no_time);
}

void thread_facts_derive(struct analysis *analysis, struct diagnosis *diagnosis)
{
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads)
        if (!thread->internal && (!thread->is_virtual || thread->carrier))
            add_thread(analysis, diagnosis, member_of(diagnosis, thread));
}
