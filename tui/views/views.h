/* The views, one to a file, and the links that lead to them. */
#pragma once

#include "tui/page.h"

/* Those with a tab. */
extern const struct view pools_view;
extern const struct view findings_view;
extern const struct view chain_view;
extern const struct view threads_view;
extern const struct view locals_view;
extern const struct view timeline_view;
extern const struct view cpu_view;

extern const struct view pool_view;
extern const struct view finding_view;
extern const struct view thread_view;
extern const struct view stack_view; /* key: the stack's address; within: its pool's key, or 0 */
extern const struct view group_view; /* key: a link of the chain; within: the episode's key */
extern const struct view local_view;
extern const struct view help_view;
extern const struct view picker_view; /* its rows link to it, with a pid as the key */

static inline struct link link_to_pool(const struct pool *pool)
{
    return pool ? (struct link){&pool_view, pool->subject->key, 0} : NO_LINK;
}

static inline struct link link_to_thread(const struct thread *thread)
{
    return (struct link){&thread_view, thread->id, 0};
}

static inline struct link link_to_episode(const struct episode *episode)
{
    return (struct link){&finding_view, episode_key(episode), 0};
}
