#include "runtime/hotspot/scan/scan.h"

#include "base/clock.h"
#include "runtime/hotspot/concurrent/executors.h"
#include "runtime/hotspot/concurrent/lore.h"
#include "runtime/hotspot/concurrent/paths.h"
#include "runtime/hotspot/heap/instances.h"
#include "runtime/hotspot/scan/failures.h"
#include "runtime/hotspot/scan/reach.h"

enum {
    /* A scan serves later samples until this many times its own duration has passed. */
    REUSE_FACTOR = 10,
    /* Each attempt that a collection cuts short leaves the next a quarter of the objects. */
    EFFORT_SHIFT = 2,
    MOST_SEARCHES = 8,
};

/* A search that a collection overlapped is repeated, if the searches so far were this quick. */
static constexpr int64_t REPEAT_WITHIN_NS = 500 * NS_PER_MS;

struct scan {
    int64_t expires_ns;
    GArray *failed;     /* struct failed_task */
    GArray *executors;  /* struct reached, as of the stamp */
    uint64_t stamp;     /* see heap_stamp() */
    const char *unread; /* why part of the heap was left out; or nullptr */
    bool unproven;      /* some of those executors may be garbage */
};

struct pass {
    struct scan *scan;
    struct survey *survey;
    GPtrArray *classes;
    GArray *failures;   /* struct failure, of the piece being read */
    GArray *candidates; /* oop of what look like executors */
    guint candidates_kept;
    GHashTable *exceptions;
    GHashTable *kinds; /* from a hash of a failed_task to its position plus one */
    unsigned first_epoch;
    guint known_kinds; /* those that an earlier search has counted */
};

struct scan *scan_new(void)
{
    struct scan *scan = g_new0(struct scan, 1);
    scan->failed = ARRAY_OF(struct failed_task);
    scan->executors = ARRAY_OF(struct reached);
    return scan;
}

void scan_free(struct scan *scan)
{
    g_array_unref(scan->executors);
    g_array_unref(scan->failed);
    g_free(scan);
}

/* Data can look like a header, but hardly like a whole object. */
static bool is_coherent(struct heap *heap, oop object, struct klass *klass)
{
    const GArray *offsets = klass_references(heap->classes, klass);
    unsigned objects = 0;
    FOR_EACH_VALUE (const uint32_t, offset, offsets) {
        oop value = heap_load(heap, object + *offset);
        if (value && !heap_class(heap, value))
            return false;
        objects += value != 0;
    }
    return objects >= 2;
}

static void visit(void *context, oop object, struct klass *klass)
{
    struct pass *pass = context;
    if (class_roles(pass->survey, klass)->executor) {
        if (is_coherent(pass->survey->heap, object, klass))
            g_array_append_val(pass->candidates, object);
        return;
    }
    struct failure failure = failure_in(pass->survey->reading, object);
    if (failure.exception)
        g_array_append_val(pass->failures, failure);
}

static void count_failure(struct pass *pass, const struct failure *failure)
{
    const struct failed_task *task = &failure->task;
    GArray *failed = pass->scan->failed;
    // The stages that depend on a failed one all hold its exception.
    if (!g_hash_table_add(pass->exceptions, as_key(failure->exception)) && !task->periodic)
        return;
    gpointer kind = as_key(
        hash_mix(hash_mix(task->periodic, from_key(task->exception)), from_key(task->thrown_at)));
    uint64_t position = from_key(g_hash_table_lookup(pass->kinds, kind));
    if (position) {
        g_array_index(failed, struct failed_task, position - 1).count +=
            position > pass->known_kinds;
    } else if (failed->len < MAX_FAILURE_KINDS || task->periodic) {
        g_array_append_vals(failed, task, 1);
        g_hash_table_insert(pass->kinds, kind, as_key(failed->len));
    }
}

static void end_piece(void *context, bool valid)
{
    struct pass *pass = context;
    if (valid) {
        FOR_EACH_VALUE (const struct failure, failure, pass->failures)
            count_failure(pass, failure);
        pass->candidates_kept = pass->candidates->len;
    }
    g_array_set_size(pass->candidates, pass->candidates_kept);
    g_array_set_size(pass->failures, 0);
}

static void add_unreached(struct pass *pass, const GArray *strangers)
{
    GArray *executors = pass->scan->executors;
    g_autoptr(GHashTable) reached = address_table_new(nullptr);
    FOR_EACH_VALUE (const struct reached, executor, executors)
        g_hash_table_add(reached, as_key(executor->object));
    FOR_EACH_VALUE (const oop, object, strangers)
        if (!g_hash_table_contains(reached, as_key(*object)))
            g_array_append_vals(executors, &(struct reached){*object, nullptr}, 1);
}

/* The heap holds garbage too, and a pool that the application has dropped is none of its own. */
static void find_live_executors(void *context, unsigned attempt)
{
    struct pass *pass = context;
    struct scan *scan = pass->scan;
    struct heap *heap = pass->survey->heap;
    g_autoptr(GArray) strangers = ARRAY_OF(oop);
    bool unmoved = heap->epoch == pass->first_epoch;
    FOR_EACH_VALUE (const oop, object, pass->candidates)
        if (unmoved && !executors_find(pass->survey, *object))
            g_array_append_vals(strangers, object, 1);
    uint64_t budget = (uint64_t)MAX_REACHED_OBJECTS >> MIN(attempt, 3) * EFFORT_SHIFT;
    g_array_set_size(scan->executors, 0);
    scan->stamp = heap_stamp(heap);
    scan->unproven =
        (!unmoved || strangers->len > 0) &&
        !reach_executors(pass->survey, pass->classes, unmoved ? strangers->len : G_MAXUINT, budget,
                         scan->executors);
    if (scan->unproven)
        add_unreached(pass, strangers);
}

/* An object that moves to a part of the heap that has been searched already is missed. */
static const char *search_until_calm(struct pass *pass, const GPtrArray *wanted)
{
    struct heap *heap = pass->survey->heap;
    int64_t deadline_ns = clock_now_ns() + REPEAT_WITHIN_NS;
    // Some collectors move objects within an epoch too, but hardly the same ones twice.
    unsigned calm_needed = heap->forwarding && !target_is_core(heap->vm->target) ? 2 : 1;
    unsigned calm = 0;
    for (unsigned search = 0;
         search < MOST_SEARCHES && calm < calm_needed && clock_now_ns() < deadline_ns; search++) {
        pass->first_epoch = heap->epoch;
        pass->known_kinds = pass->scan->failed->len;
        pass->candidates_kept = 0;
        g_array_set_size(pass->candidates, 0);
        g_hash_table_remove_all(pass->exceptions);
        const char *unread =
            instances_find(heap, wanted, &(struct instance_visitor){visit, end_piece, pass});
        if (unread)
            return unread;
        calm += heap->epoch == pass->first_epoch;
    }
    return calm > 0 ? nullptr
                    : "collections moved objects meanwhile, so a failed task may be missing";
}

static void run_pass(struct scan *scan, struct survey *survey)
{
    struct heap *heap = survey->heap;
    g_autoptr(GArray) addresses =
        classes_below(heap->classes, vm_static(heap->vm, heap->vm->object_class));
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    FOR_EACH_VALUE (const remote_addr, address, addresses) {
        struct klass *klass = classes_at(heap->classes, *address);
        if (klass)
            g_ptr_array_add(classes, klass);
        if (klass && (failure_can_lie_in(klass) || class_roles(survey, klass)->executor))
            g_ptr_array_add(wanted, klass);
    }
    g_autoptr(GArray) failures = ARRAY_OF(struct failure);
    g_autoptr(GArray) candidates = ARRAY_OF(oop);
    g_autoptr(GHashTable) exceptions = address_table_new(nullptr);
    g_autoptr(GHashTable) kinds = address_table_new(nullptr);
    struct pass pass = {scan, survey,     classes, failures,    candidates,
                        0,    exceptions, kinds,   heap->epoch, 0};
    g_array_set_size(scan->failed, 0);
    scan->unread = search_until_calm(&pass, wanted);
    if (!heap_read_unit(heap, find_live_executors, &pass)) {
        g_array_set_size(scan->executors, 0);
        scan->unread =
            scan->unread ?: "the collector left no time to look for pools without workers";
    }
}

struct addition {
    struct scan *scan;
    struct survey *survey;
    guint done;
};

static bool has_ended(struct survey *survey, oop object)
{
    const struct executor_entry *entry = object_roles(survey, object)->executor;
    return !entry || path_number(survey->heap, object, entry->shut_down, 0);
}

static void add_executors(void *context, unsigned)
{
    struct addition *addition = context;
    struct survey *survey = addition->survey;
    const GArray *executors = addition->scan->executors;
    if (heap_stamp(survey->heap) != addition->scan->stamp)
        return;
    for (; addition->done < executors->len; addition->done++) {
        const struct reached *executor = &g_array_index(executors, struct reached, addition->done);
        if (!has_ended(survey, executor->object))
            executors_add(survey, executor->object, executor->name);
        if (heap_raced(survey->heap))
            return;
    }
}

static bool add_all(struct scan *scan, struct survey *survey)
{
    struct addition addition = {scan, survey, 0};
    return heap_read_unit(survey->heap, add_executors, &addition) &&
           addition.done == scan->executors->len;
}

void scan_heap(struct scan *scan, struct survey *survey)
{
    struct reading *reading = survey->reading;
    int64_t began_ns = clock_now_ns();
    if (began_ns >= scan->expires_ns || !add_all(scan, survey)) {
        run_pass(scan, survey);
        if (!add_all(scan, survey))
            scan->unread = scan->unread ?: "a collection moved some pools without workers";
        scan->expires_ns = clock_now_ns() + REUSE_FACTOR * (clock_now_ns() - began_ns);
    }
    if (!scan->unread || scan->failed->len > 0)
        reading->snapshot->failed_tasks = g_array_copy(scan->failed);
    if (scan->unread) {
        g_autofree char *note = g_strconcat("The heap scan is incomplete: ", scan->unread, nullptr);
        reading_note(reading, note);
    }
    if (scan->unproven)
        reading_note(reading, "The heap has too many objects to follow them all, so a pool without "
                              "workers may be missing, or be garbage");
}
