#include "runtime/hotspot/concurrent/queues.h"

#include "base/limits.h"
#include "runtime/hotspot/concurrent/lore.h"
#include "runtime/hotspot/concurrent/paths.h"
#include "runtime/hotspot/concurrent/tasks.h"

enum {
    /* Queues say "no limit" with Integer.MAX_VALUE, or with a little less. */
    NO_CAPACITY = 1 << 30,
    MAX_QUEUE_WRAPPERS = 3,
    RESTARTS = 4,
    MIN_EFFORT = 1024,
    DUE_BATCH = 1 << 18,
};

enum walk_end {
    WALK_COMPLETE,
    WALK_CUT,
    WALK_OVERTAKEN, /* by the workers, which unlink the nodes that they take */
};

struct queue {
    const struct survey *survey;
    const struct queue_entry *entry;
    oop object;
};

uint64_t queues_effort(unsigned attempt)
{
    return MAX((uint64_t)MAX_QUEUE_TASKS >> MIN(2 * attempt, 32), MIN_EFFORT);
}

/* Applications copy a queue's source to make it resizable. Such a copy is known by its fields. */
static const struct queue_entry *entry_of(const struct survey *survey, oop queue)
{
    struct heap *heap = survey->heap;
    const struct queue_entry *known = object_roles(survey, queue)->queue;
    if (known || !heap_is(heap, queue, IS_COLLECTION))
        return known;
    FOR_EACH (const struct queue_entry, entry, survey->reading->catalog->queues)
        if (path_exists(heap, queue, entry->length) && path_exists(heap, queue, entry->capacity) &&
            path_exists(heap, queue, entry->first ?: entry->array))
            return entry;
    return nullptr;
}

static oop only_inner_queue(const struct survey *survey, oop queue)
{
    struct klass *klass = heap_class(survey->heap, queue);
    if (!klass)
        return 0;
    const GArray *offsets = klass_references(survey->heap->classes, klass);
    oop found = 0;
    FOR_EACH_VALUE (const uint32_t, offset, offsets) {
        oop inner = heap_load(survey->heap, queue + *offset);
        if (inner == found || !object_roles(survey, inner)->queue)
            continue;
        if (found)
            return 0;
        found = inner;
    }
    return found;
}

oop queue_storage(const struct survey *survey, oop queue)
{
    for (unsigned depth = 0; queue && depth < MAX_QUEUE_WRAPPERS; depth++) {
        const struct queue_entry *entry = entry_of(survey, queue);
        if (entry && (entry->first || entry->array))
            return queue;
        queue = only_inner_queue(survey, queue);
    }
    return 0;
}

static struct queue storage_of(const struct survey *survey, oop queue)
{
    oop storage = queue_storage(survey, queue);
    return (struct queue){survey, entry_of(survey, storage), storage};
}

static int64_t length_of(const struct queue *queue)
{
    int64_t length =
        path_number(queue->survey->heap, queue->object, queue->entry->length, INT64_MIN);
    // Its two ends are not read at one instant.
    return length == INT64_MIN ? UNKNOWN : MAX(length, 0);
}

static bool is_deferred(const struct queue *queue, oop task)
{
    const struct survey *survey = queue->survey;
    return queue->entry->due_ns &&
           path_number(survey->heap, task, queue->entry->due_ns, INT64_MIN) > survey->now_ns;
}

static enum walk_end walk_nodes(const struct queue *queue, uint64_t limit, task_visitor visit,
                                void *context)
{
    struct heap *heap = queue->survey->heap;
    const struct queue_entry *entry = queue->entry;
    const struct klass *last = nullptr;
    bool holds_task = true;
    oop node = path_object(heap, queue->object, entry->first);
    for (uint64_t seen = 0; node; seen++) {
        const struct klass *klass = heap_class(heap, node);
        // A node that is newer than the copy of its page was added since the walk began.
        if (!klass)
            return seen > 0 ? WALK_COMPLETE : WALK_OVERTAKEN;
        if (seen == limit)
            return WALK_CUT;
        if (entry->node && klass != last)
            holds_task = patterns_match(entry->node, klass->type);
        last = klass;
        oop task = holds_task ? path_object(heap, node, entry->item) : 0;
        if (task && task != node && !visit(context, task, is_deferred(queue, task)))
            return WALK_CUT;
        oop next = path_object(heap, node, entry->next);
        if (next == node)
            return WALK_OVERTAKEN;
        node = next;
    }
    return WALK_COMPLETE;
}

static enum walk_end walk_array(const struct queue *queue, uint64_t limit, task_visitor visit,
                                void *context)
{
    struct heap *heap = queue->survey->heap;
    oop array = path_object(heap, queue->object, queue->entry->array);
    uint64_t slots = heap_length(heap, array);
    uint64_t start = (uint64_t)path_number(heap, queue->object, queue->entry->start, 0);
    int64_t length = length_of(queue);
    uint64_t left = length == UNKNOWN ? slots : (uint64_t)length;
    if (queue->entry->start)
        left = MIN(left, slots);
    uint64_t span = queue->entry->start ? left : MIN(slots, MAX_QUEUE_TASKS);
    for (uint64_t i = 0; i < span && left > 0; i++) {
        oop task = heap_element(heap, array, (start + i) % slots);
        const struct klass *klass = heap_class(heap, task);
        // Chunked queues keep links and markers among their tasks.
        if (!klass || klass->is_array || !klass->super)
            continue;
        left--;
        if (limit-- == 0 || !visit(context, task, is_deferred(queue, task)))
            return WALK_CUT;
    }
    return WALK_COMPLETE;
}

static enum walk_end walk(const struct queue *queue, uint64_t limit, task_visitor visit,
                          void *context)
{
    if (!queue->entry)
        return WALK_COMPLETE;
    return (queue->entry->first ? walk_nodes : walk_array)(queue, limit, visit, context);
}

static uint32_t queue_count(struct heap *heap, oop queues)
{
    const struct klass *klass = heap_class(heap, queues);
    return klass && klass->is_array ? MIN(heap_length(heap, queues), MAX_QUEUES) : klass != nullptr;
}

static oop queue_at(struct heap *heap, oop queues, uint32_t index)
{
    return heap_length(heap, queues) ? heap_element(heap, queues, index) : queues;
}

bool queues_visit(const struct survey *survey, oop queues, uint64_t limit, task_visitor visit,
                  void *context)
{
    bool complete = true;
    for (uint32_t i = 0, count = queue_count(survey->heap, queues); i < count; i++) {
        struct queue queue = storage_of(survey, queue_at(survey->heap, queues, i));
        complete &= walk(&queue, limit, visit, context) != WALK_CUT;
    }
    return complete;
}

static bool count_task(void *context, oop, bool)
{
    ++*(int64_t *)context;
    return true;
}

static int64_t count_by_walking(const struct queue *queue, uint64_t effort, bool *too_long)
{
    for (unsigned i = 0; queue->entry && i < RESTARTS; i++) {
        int64_t count = 0;
        enum walk_end end = walk(queue, effort, count_task, &count);
        *too_long |= end == WALK_CUT && effort > 0;
        if (end != WALK_OVERTAKEN)
            return end == WALK_COMPLETE ? count : UNKNOWN;
        memory_forget(queue->survey->heap->memory);
    }
    return UNKNOWN;
}

static int by_address(const void *left, const void *right)
{
    oop a = *(const oop *)left;
    oop b = *(const oop *)right;
    return (a > b) - (a < b);
}

/*
 * The array is a binary heap, so it is read level by level down to the first without a due task.
 * Tasks are read in the order of their addresses, which visits each page once.
 */
static int64_t count_due(const struct queue *queue, uint64_t length, uint64_t effort)
{
    struct heap *heap = queue->survey->heap;
    oop array = path_object(heap, queue->object, queue->entry->array);
    length = MIN(length, heap_length(heap, array));
    g_autoptr(GArray) tasks = ARRAY_OF(oop);
    int64_t due = 0;
    int64_t due_above = -1;
    for (uint64_t at = 0; at < length && due > due_above && !heap_raced(heap);) {
        uint64_t level_end = MIN(2 * at + 1, length);
        if (level_end > effort)
            return UNKNOWN;
        due_above = due;
        while (at < level_end) {
            g_array_set_size(tasks, (guint)MIN(level_end - at, DUE_BATCH));
            FOR_EACH_VALUE (oop, task, tasks)
                *task = heap_element(heap, array, at++);
            g_array_sort(tasks, by_address);
            FOR_EACH_VALUE (const oop, task, tasks)
                due += *task && !is_deferred(queue, *task);
        }
    }
    return due;
}

struct census {
    const struct survey *survey;
    struct tally *types;
    bool owned;
    int64_t submitted;
    int64_t forked;
};

/*
 * Whether a task is a part of one that is running. A thread that is no worker forks into the queues
 * of submissions, and a stream's root task forks itself.
 */
static bool is_forked(const struct census *census, oop task)
{
    struct heap *heap = census->survey->heap;
    if (!heap_is(heap, task, IS_FORK_JOIN_TASK) || object_roles(census->survey, task)->is_wrapper)
        return false;
    return census->owned || census->survey->forks_from_outside ||
           (heap_is(heap, task, IS_COUNTED_COMPLETER) &&
            (heap_ref(heap, task, "completer") || heap_int(heap, task, "pending", 0)));
}

static bool name_task(void *context, oop task, bool deferred)
{
    struct census *census = context;
    const struct survey *survey = census->survey;
    if (is_forked(census, task)) {
        census->forked++;
        return true;
    }
    const char *type = deferred && survey->now_ns >= 0 ? nullptr : task_type(survey, task);
    if (type)
        tally_add(census->types, type, 1);
    census->submitted++;
    return true;
}

static void add_count(int64_t *sum, int64_t count)
{
    *sum = *sum == UNKNOWN || count == UNKNOWN ? UNKNOWN : *sum + MIN(count, INT32_MAX);
}

static void add_capacity(struct backlog *backlog, const struct queue *queue)
{
    const struct queue_entry *entry = queue->entry;
    int64_t capacity = UNKNOWN;
    if (entry)
        capacity = entry->capacity
                       ? path_number(queue->survey->heap, queue->object, entry->capacity, UNKNOWN)
                       : UNLIMITED;
    if (capacity >= NO_CAPACITY || backlog->capacity == UNLIMITED)
        backlog->capacity = UNLIMITED;
    else
        add_count(&backlog->capacity, MAX(capacity, UNKNOWN));
}

static void measure(const struct survey *survey, oop object, uint64_t effort,
                    struct backlog *backlog)
{
    const struct roles *roles = object_roles(survey, object);
    struct queue outer = {survey, entry_of(survey, object), object};
    struct queue queue = storage_of(survey, object);
    backlog->type = heap_type(survey->heap, object);
    backlog->own_rules |= roles->own_offer || !roles->queue;
    add_capacity(backlog, &outer);
    int64_t length = outer.entry ? length_of(&outer) : UNKNOWN;
    if (length == UNKNOWN && queue.entry)
        length = length_of(&queue);
    if (length == UNKNOWN)
        length = count_by_walking(&queue, effort, &backlog->too_long);

    struct census census = {.survey = survey, .types = backlog->types};
    census.owned = queue.entry && path_object(survey->heap, queue.object, queue.entry->owner);
    if (length != 0 && effort > 0)
        walk(&queue, MIN(effort, MAX_QUEUE_TASKS_NAMED), name_task, &census);
    if (length > 0 && census.forked > 0)
        length = census.owned ? census.submitted : MAX(length - census.forked, 0);
    int64_t due = length;
    if (length > 0 && queue.entry && queue.entry->due_ns)
        due = survey->now_ns < 0 ? UNKNOWN : count_due(&queue, (uint64_t)length, effort);
    backlog->too_long |= length > 0 && due == UNKNOWN && effort > 0 && survey->now_ns >= 0;
    add_count(&backlog->queued, due);
    add_count(&backlog->deferred, due == UNKNOWN ? UNKNOWN : length - due);
}

void queues_measure(const struct survey *survey, oop queues, uint64_t effort,
                    struct backlog *backlog)
{
    for (uint32_t i = 0, count = queue_count(survey->heap, queues); i < count; i++) {
        oop queue = queue_at(survey->heap, queues, i);
        if (queue)
            measure(survey, queue, effort, backlog);
    }
}
