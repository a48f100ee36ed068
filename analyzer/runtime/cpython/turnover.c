#include "runtime/cpython/turnover.h"

#include "base/limits.h"
#include "model/snapshot.h"
#include "runtime/cpython/containers.h"

enum {
    MARKED_PARTS = 8,
    DOUBTFUL_MARKS = 8,
    CONVINCING_MARKS = 4,
};

struct watched_queue {
    GArray *marks; /* uint64_t, of its first tasks */
    int64_t count;
};

struct turnover {
    GHashTable *before; /* struct watched_queue, by address */
    GHashTable *now;
};

static void watched_queue_free(void *pointer)
{
    struct watched_queue *queue = pointer;
    g_array_unref(queue->marks);
    g_free(queue);
}

struct turnover *turnover_new(void)
{
    struct turnover *turnover = g_new(struct turnover, 1);
    *turnover = (struct turnover){address_table_new(watched_queue_free),
                                  address_table_new(watched_queue_free)};
    return turnover;
}

void turnover_free(struct turnover *turnover)
{
    g_hash_table_unref(turnover->before);
    g_hash_table_unref(turnover->now);
    g_free(turnover);
}

void turnover_next_sample(struct turnover *turnover)
{
    g_hash_table_remove_all(turnover->before);
    *turnover = (struct turnover){turnover->now, turnover->before};
}

/* Up to 3.13 no two dicts have the same version tag, which follows their length. */
static uint64_t mark_part(struct objects *objects, uint64_t mark, remote_addr part)
{
    mark = hash_mix(mark, part);
    return shape_of(objects, part) == SHAPE_DICT
               ? hash_mix(mark, word_of(objects, part, objects->layout->dict_used + WORD))
               : mark;
}

/* A new task often has the address of one that has just ended, but seldom all of its parts' too. */
static uint64_t mark_of(struct objects *objects, remote_addr task)
{
    uint64_t mark = task;
    struct entries attributes = attribute_entries(objects, task);
    for (unsigned i = 0; i < MARKED_PARTS && entries_next(objects, &attributes); i++) {
        mark = mark_part(objects, mark, attributes.value);
        for (unsigned at = 0; shape_of(objects, attributes.value) == SHAPE_TUPLE && at < 3; at++)
            mark = mark_part(objects, mark, item_at(objects, attributes.value, at));
    }
    for (unsigned at = 0; at < MARKED_PARTS; at++)
        mark = mark_part(objects, mark, item_at(objects, task, at));
    return mark;
}

/* Tasks near the head may have ended while they were read, so the match is made from the tail. */
static guint count_kept(const uint64_t *old, guint length, const GArray *now)
{
    const uint64_t *new = (const void *)now->data;
    guint kept = MIN(length, now->len);
    while (kept > 0 && new[kept - 1] != old[length - 1])
        kept--;
    for (guint back = 1; back <= MIN(kept, kept / 2 + 1); back++)
        if (new[kept - back] != old[length - back])
            return 0;
    return kept;
}

/* The last tasks may have been newer than the pages that their marks were made from. */
int64_t turnover_gone(const GArray *before, const GArray *now)
{
    for (guint doubted = 0; doubted <= DOUBTFUL_MARKS && doubted < before->len; doubted++) {
        guint length = before->len - doubted;
        guint kept = count_kept((const void *)before->data, length, now);
        if (kept >= (doubted ? CONVINCING_MARKS : 1))
            return length - kept;
    }
    return UNKNOWN;
}

int64_t turnover_count(struct turnover *turnover, struct objects *objects, remote_addr queue,
                       const GArray *tasks)
{
    const struct watched_queue *before = g_hash_table_lookup(turnover->before, as_key(queue));
    struct watched_queue *now = g_new(struct watched_queue, 1);
    *now = (struct watched_queue){ARRAY_OF(uint64_t), 0};
    g_hash_table_insert(turnover->now, as_key(queue), now);
    for (guint i = 0; i < MIN(tasks->len, MAX_QUEUE_TASKS_NAMED); i++) {
        remote_addr task = g_array_index(tasks, remote_addr, i);
        if (shape_of(objects, task) == SHAPE_NONE)
            break;
        uint64_t mark = mark_of(objects, task);
        g_array_append_val(now->marks, mark);
    }
    if (!before)
        return now->marks->len > 0 ? 0 : UNKNOWN;
    int64_t gone = turnover_gone(before->marks, now->marks);
    now->count = gone == UNKNOWN ? 0 : before->count + gone;
    return gone == UNKNOWN ? UNKNOWN : now->count;
}
