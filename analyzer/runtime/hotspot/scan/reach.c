#include "runtime/hotspot/scan/reach.h"

#include "runtime/hotspot/concurrent/executors.h"
#include "runtime/hotspot/concurrent/frames.h"
#include "runtime/hotspot/concurrent/lore.h"

enum {
    BATCH_OBJECTS = 1024,
    /* A longer array is data, and waits until all else has been searched. */
    BULK_ELEMENTS = 8192,
    ELEMENTS_PER_OBJECT = 16, /* of the budget, which empty slots must use up too */
    MARK_BYTES = PAGE_BYTES / WORD_BYTES / 8,
};

struct step {
    oop object;
    const struct klass *holder; /* with field, where the name comes from; or nullptr */
    const struct field *field;
};

struct search {
    struct survey *survey;
    struct heap *heap;
    GHashTable *marks; /* by page, a bit for each word */
    GArray *next;      /* struct step */
    GArray *bulk;
    GArray *found;
    uint64_t budget;
};

static bool mark(struct search *search, oop object)
{
    gpointer page = as_key(object / PAGE_BYTES);
    uint8_t *bits = g_hash_table_lookup(search->marks, page);
    if (!bits) {
        bits = g_malloc0(MARK_BYTES);
        g_hash_table_insert(search->marks, page, bits);
    }
    size_t word = object % PAGE_BYTES / WORD_BYTES;
    bool fresh = !(bits[word / 8] >> word % 8 & 1);
    bits[word / 8] |= (uint8_t)(1 << word % 8);
    return fresh;
}

static void reach(struct search *search, oop object, struct step from)
{
    from.object = object;
    if (object && search->budget > 0 && mark(search, object)) {
        search->budget--;
        g_array_append_val(search->next, from);
    }
}

static void follow_fields(struct search *search, struct klass *klass, struct step from,
                          bool statics)
{
    bool names = !class_roles(search->survey, klass)->is_library || (statics && !from.holder);
    const GArray *fields = klass_fields(search->heap->classes, klass);
    oop object = from.object;
    FOR_EACH_VALUE (const struct field, field, fields)
        if (field->width == 0 && field->is_static == statics)
            reach(search, heap_load(search->heap, object + field->offset),
                  names ? (struct step){0, klass, field} : from);
}

static void follow_elements(struct search *search, struct step from)
{
    struct heap *heap = search->heap;
    remote_addr slots = heap_slot(heap, from.object, 0);
    uint64_t length = heap_length(heap, from.object);
    for (uint64_t i = 0; i < length && search->budget > 0 && !heap_raced(heap); i++) {
        search->budget -= i % ELEMENTS_PER_OBJECT == ELEMENTS_PER_OBJECT - 1;
        reach(search, heap_load(heap, slots + i * heap->reference_bytes), from);
    }
}

static void note_executor(struct search *search, struct step step)
{
    struct reached reached = {step.object, nullptr};
    if (executors_find(search->survey, step.object))
        return;
    if (step.holder)
        reached.name =
            names_take(search->heap->vm->names, g_strconcat(type_short_name(step.holder->type), ".",
                                                            step.field->name, nullptr));
    g_array_append_val(search->found, reached);
}

static void expand(struct search *search, struct step step)
{
    struct klass *klass = heap_class(search->heap, step.object);
    if (!klass || klass->traits & TRAIT(IS_STRING) || (klass->is_array && !klass->holds_references))
        return;
    if (klass->is_array) {
        if (heap_length(search->heap, step.object) > BULK_ELEMENTS)
            g_array_append_val(search->bulk, step);
        else
            follow_elements(search, step);
        return;
    }
    if (class_roles(search->survey, klass)->executor)
        note_executor(search, step);
    // Reference's own fields are its referent and the collector's lists.
    for (struct klass *owner = klass; owner->super; owner = owner->super)
        if (!(owner->traits & ~owner->super->traits & TRAIT(IS_REFERENCE)))
            follow_fields(search, owner, step, false);
}

static void reach_statics(struct search *search, const GPtrArray *classes)
{
    FOR_EACH (struct klass, klass, classes) {
        oop mirror = klass->is_array ? 0 : heap_mirror(search->heap, klass->address);
        if (mirror)
            follow_fields(search, klass, (struct step){.object = mirror}, true);
    }
}

static void reach_threads(struct search *search)
{
    const struct reading *reading = search->survey->reading;
    FOR_EACH_VALUE (struct java_thread, thread, reading->threads) {
        if (!thread->platform)
            continue;
        reach(search, thread_object(reading, thread), (struct step){});
        for (struct frames frames = frames_of(reading, thread); frames_next(&frames);) {
            oop locals[FRAME_LOCALS];
            for (unsigned count = frames_locals(&frames, locals); count > 0; count--)
                reach(search, locals[count - 1], (struct step){});
        }
    }
}

static void expand_level(struct search *search)
{
    g_autoptr(GArray) level = g_steal_pointer(&search->next);
    search->next = ARRAY_OF(struct step);
    for (guint i = 0; i < level->len && !heap_raced(search->heap); i++) {
        const struct step *step = &g_array_index(level, struct step, i);
        if (i % BATCH_OBJECTS == 0)
            heap_prefetch(search->heap, &step->object, MIN(level->len - i, BATCH_OBJECTS),
                          sizeof *step);
        expand(search, *step);
    }
}

bool reach_executors(struct survey *survey, const GPtrArray *classes, unsigned wanted,
                     uint64_t budget, GArray *found)
{
    g_autoptr(GHashTable) marks = address_table_new(g_free);
    g_autoptr(GArray) bulk = ARRAY_OF(struct step);
    struct search search = {survey, survey->heap, marks, ARRAY_OF(struct step),
                            bulk,   found,        budget};
    reach_statics(&search, classes);
    reach_threads(&search);
    for (guint taken = 0; found->len < wanted && (search.next->len > 0 || taken < bulk->len);) {
        if (search.next->len > 0)
            expand_level(&search);
        else
            follow_elements(&search, g_array_index(bulk, struct step, taken++));
    }
    g_array_unref(search.next);
    return search.budget > 0 || found->len >= wanted;
}
