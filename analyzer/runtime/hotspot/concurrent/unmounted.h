/* What is different in the waits of virtual threads: there can be millions, and no carrier. */
#pragma once

#include "runtime/hotspot/concurrent/monitors.h"

/**
 * The threads (struct java_thread) that wait, those first whose waits say most, since there may be
 * room or time for only some. The caller frees the array.
 */
GPtrArray *waiters_by_rank(const struct survey *survey);

/** The ObjectMonitor that an unmounted thread waits in or for; or 0. */
remote_addr unmounted_monitor(const struct waiting *waiting, struct java_thread *thread);

/** Adds to @by_lock the unmounted threads, by each object that they have locked. */
void unmounted_index_locks(const struct waiting *waiting, GHashTable *by_lock);

/** The wait of a scope's owner for its subtasks; nullptr if it has none. */
struct awaited *scope_await(struct waiting *waiting, struct java_thread *owner);

/*
 * No counter says whether an unmounted thread has run. So its frames are hashed before and after
 * a further read of the waits.
 */

/** Hashes the threads that may be on a cycle of @waiting. nullptr if there are none. */
GArray *suspects_mark(const struct waiting *waiting);
/** Sets `still` on those that have not changed, and frees @suspects. */
void suspects_confirm(const struct survey *survey, GArray *suspects);
