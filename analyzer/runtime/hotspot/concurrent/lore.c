#include "runtime/hotspot/concurrent/lore.h"

#include <string.h>

#include "base/limits.h"

#define CONCURRENT "java.util.concurrent."

/* Frames of the JDK whose locals the reader understands. */
enum mark {
    MARK_JOIN = 1,
    MARK_CONDITION,
    MARK_PUT,
    MARK_FORK_JOIN_LOOP,
    MARK_RUNS_STAGE,
    MARK_RUNS_TASK,
};

static const struct {
    enum mark mark;
    const char *patterns[5];
} marks[] = {
    {MARK_JOIN, {"java.lang.Thread.join", "java.lang.VirtualThread.joinNanos"}},
    {MARK_CONDITION, {CONCURRENT "locks.*$ConditionObject.await*"}},
    {MARK_PUT, {"*Queue.put", "*Queue.offer", "*Deque.put*", "*Deque.offer*"}},
    {MARK_FORK_JOIN_LOOP, {CONCURRENT "ForkJoinWorkerThread.run"}},
    {MARK_RUNS_STAGE,
     {CONCURRENT "CompletableFuture$*.tryFire", CONCURRENT "CompletableFuture$Async*.run"}},
    {MARK_RUNS_TASK, {CONCURRENT "ForkJoinTask.doExec"}},
};

struct lore {
    const struct catalog *catalog;
    const struct vm *vm;
    struct classes *classes;
    struct pattern_index *executors;
    struct pattern_index *workers;
    struct pattern_index *queues;
    struct pattern_index *policies;
    struct pattern_index *resources;
    struct pattern_index *tables;
    struct pattern_index *table_keys;
    struct pattern_index *wrappers;
    struct pattern_index *shared;
    struct pattern_index *frames;
    struct pattern_index *loops;
    struct pattern_index *resource_waits;
    struct pattern_index *marks;
    GHashTable *functions; /* struct function_roles, by interned name */
    GPtrArray *by_frame;   /* the same; see memo_slot() */
    GPtrArray *shapes;     /* by stack, likewise */
};

#define INDEXES(lore)                                                                              \
    {&(lore)->executors, &(lore)->workers, &(lore)->queues,     &(lore)->policies,                 \
     &(lore)->resources, &(lore)->tables,  &(lore)->table_keys, &(lore)->wrappers,                 \
     &(lore)->shared,    &(lore)->frames,  &(lore)->loops,      &(lore)->resource_waits,           \
     &(lore)->marks}

struct function_roles {
    GPtrArray *entries; /* struct frame_entry; or nullptr */
    enum mark mark;
    bool is_loop;
    bool awaits_resource;
    bool is_library;
};

static void function_roles_free(void *pointer)
{
    struct function_roles *roles = pointer;
    g_clear_pointer(&roles->entries, g_ptr_array_unref);
    g_free(roles);
}

static void index_list(struct pattern_index *index, const GPtrArray *patterns)
{
    FOR_EACH (char, pattern, patterns)
        pattern_index_add(index, (char *[]){pattern, nullptr}, pattern);
}

struct lore *lore_new(const struct catalog *catalog, const struct vm *vm, struct classes *classes)
{
    struct lore *lore = g_new(struct lore, 1);
    *lore = (struct lore){.catalog = catalog, .vm = vm, .classes = classes};
    struct pattern_index **indexes[] = INDEXES(lore);
    for (size_t i = 0; i < G_N_ELEMENTS(indexes); i++)
        *indexes[i] = pattern_index_new();
    lore->functions = address_table_new(function_roles_free);
    lore->by_frame = g_ptr_array_new();
    lore->shapes = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (const struct executor_entry, entry, catalog->executors) {
        pattern_index_add(lore->executors, entry->classes, entry);
        pattern_index_add(lore->workers, entry->worker.classes, entry);
        pattern_index_add(lore->loops, entry->loop, entry);
    }
    FOR_EACH (const struct queue_entry, entry, catalog->queues)
        pattern_index_add(lore->queues, entry->classes, entry);
    FOR_EACH (const struct policy_entry, entry, catalog->policies)
        pattern_index_add(lore->policies, entry->classes, entry);
    FOR_EACH (const struct resource_entry, entry, catalog->resources) {
        pattern_index_add(lore->resources, entry->classes, entry);
        pattern_index_add(lore->resource_waits, entry->wait, entry);
    }
    FOR_EACH (const struct thread_local_table_entry, entry, catalog->thread_local_tables) {
        pattern_index_add(lore->tables, entry->thread, entry);
        pattern_index_add(lore->table_keys, entry->key, entry);
    }
    FOR_EACH (const struct frame_entry, entry, catalog->frames)
        pattern_index_add(lore->frames, entry->match, entry);
    index_list(lore->wrappers, catalog->task_wrappers);
    index_list(lore->shared, catalog->shared_types);
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        pattern_index_add(lore->marks, (char *const *)marks[i].patterns, as_key(marks[i].mark));
    return lore;
}

void lore_free(struct lore *lore)
{
    if (!lore)
        return;
    struct pattern_index **indexes[] = INDEXES(lore);
    for (size_t i = 0; i < G_N_ELEMENTS(indexes); i++)
        pattern_index_free(*indexes[i]);
    g_hash_table_unref(lore->functions);
    g_ptr_array_unref(lore->by_frame);
    g_ptr_array_unref(lore->shapes);
    g_free(lore);
}

static bool declares(const struct vm *vm, const struct klass *klass, const char *const *names)
{
    remote_addr methods = vm_read(vm, klass->address, vm->class_methods);
    uint64_t count = memory_uint(vm->memory, methods, 4) % MAX_METHODS;
    for (uint64_t i = 0; i < count; i++) {
        remote_addr method = memory_word(vm->memory, methods + POINTER_ARRAY_DATA + i * WORD_BYTES);
        remote_addr body = vm_read(vm, method, vm->method_body);
        remote_addr pool = vm_read(vm, body, vm->body_constants);
        char name[16];
        vm_symbol(vm, vm_constant(vm, pool, vm_read(vm, body, vm->body_name)), name, sizeof name);
        if (g_strv_contains(names, name))
            return true;
    }
    return false;
}

static bool runs(const struct lore *lore, const struct klass *klass)
{
    static const char *const bodies[] = {"run", "call", nullptr};
    const uint64_t tasks = TRAIT(IS_LAMBDA) | TRAIT(IS_FUTURE_TASK) | TRAIT(IS_FORK_JOIN_TASK);
    const uint64_t data = TRAIT(IS_STRING) | TRAIT(IS_NUMBER) | TRAIT(IS_COLLECTION) |
                          TRAIT(IS_COMPLETABLE) | TRAIT(IS_BUFFER);
    return klass->traits & tasks ||
           (klass->super && !(klass->traits & data) && declares(lore->vm, klass, bodies));
}

static enum declared declared_at(const struct lore *lore, struct klass *klass, uint32_t offset)
{
    char text[MAX_NAME_CHARS] = "";
    for (; klass; klass = klass->super) {
        const GArray *fields = klass_fields(lore->classes, klass);
        FOR_EACH_VALUE (const struct field, field, fields)
            if (field->offset == offset && !field->is_static)
                vm_symbol(lore->vm, field->signature, text, sizeof text);
    }
    if (strcmp(text, "Ljava/lang/Runnable;") == 0)
        return DECLARED_RUNNABLE;
    return g_str_has_suffix(text, "Future;") && !strstr(text, "Runnable") ? DECLARED_FUTURE
                                                                          : DECLARED_OTHER;
}

static void find_tables(const struct lore *lore, const char *type, struct roles *roles)
{
    const struct thread_local_table_entry *table = pattern_index_last(lore->tables, type);
    const struct thread_local_table_entry *keyed = pattern_index_last(lore->table_keys, type);
    if (!table && !keyed)
        return;
    g_autofree char *package = g_strndup(type, (size_t)(type_short_name(type) - type));
    roles->table = table;
    roles->keyed_table = keyed;
    roles->table_package = g_str_hash(package);
}

static void find_entries(const struct lore *lore, const struct klass *klass, struct roles *roles)
{
    static const char *const offers[] = {"offer", nullptr};
    const uint64_t shared = TRAIT(IS_CLASS) | TRAIT(IS_LOADER) | TRAIT(IS_MODULE) |
                            TRAIT(IS_THREAD) | TRAIT(IS_THREAD_GROUP) | TRAIT(IS_THREAD_LOCAL) |
                            TRAIT(IS_EXECUTOR_SERVICE) | TRAIT(IS_ENUM);
    const char *type = klass->type;
    const struct queue_entry *queue = pattern_index_last(lore->queues, type);
    roles->own_offer =
        !queue && roles->queue && (roles->own_offer || declares(lore->vm, klass, offers));
    roles->queue = queue ?: roles->queue;
    roles->executor = pattern_index_last(lore->executors, type) ?: roles->executor;
    roles->policy = pattern_index_last(lore->policies, type) ?: roles->policy;
    roles->resource = pattern_index_last(lore->resources, type) ?: roles->resource;
    find_tables(lore, type, roles);
    roles->is_worker |= pattern_index_last(lore->workers, type) != nullptr;
    roles->is_wrapper |= pattern_index_last(lore->wrappers, type) != nullptr;
    roles->is_shared |= klass->traits & shared || roles->executor || roles->resource ||
                        roles->keyed_table || roles->is_worker ||
                        pattern_index_last(lore->shared, type);
    roles->is_task = !roles->is_shared && (roles->is_task || runs(lore, klass));
}

// Recursion is bounded by MAX_CLASS_DEPTH.
struct roles *lore_describe(struct lore *lore, struct klass *klass)
{
    struct roles found = {};
    if (klass->super && !klass->is_array) {
        found = *(struct roles *)(klass->super->roles ?: lore_describe(lore, klass->super));
        found.loop = nullptr;
        found.loop_worker = nullptr;
        find_entries(lore, klass, &found);
    }
    found.is_library = catalog_is_library(lore->catalog, klass->type);
    const GArray *offsets = found.is_task ? klass_references(lore->classes, klass) : nullptr;
    struct roles *roles = g_malloc(sizeof found + (offsets ? offsets->len : 0));
    *roles = found;
    for (guint i = 0; offsets && i < offsets->len; i++)
        roles->declared[i] = (uint8_t)declared_at(lore, klass, g_array_index(offsets, uint32_t, i));
    return klass->roles = roles;
}

const struct roles *object_roles(const struct survey *survey, oop object)
{
    static const struct roles none;
    struct klass *klass = heap_class(survey->heap, object);
    return klass ? class_roles(survey, klass) : &none;
}

bool class_is_table_key(const struct survey *survey, const struct klass *klass)
{
    for (; klass && !klass->roles; klass = klass->super)
        if (pattern_index_last(survey->lore->table_keys, klass->type))
            return true;
    return klass && ((const struct roles *)klass->roles)->keyed_table;
}

const struct worker_entry *lore_worker(const struct survey *survey, oop object,
                                       const struct frame *loop)
{
    struct klass *klass = heap_class(survey->heap, object);
    if (!klass || !class_roles(survey, klass)->is_worker)
        return nullptr;
    struct roles *roles = klass->roles;
    const char *function = loop ? loop->function : "";
    if (roles->loop == function)
        return roles->loop_worker;
    roles->loop = function;
    roles->loop_worker = nullptr;
    FOR_EACH (const struct executor_entry, entry, survey->lore->catalog->executors)
        for (const struct klass *type = klass; type; type = type->super)
            if (patterns_match(entry->worker.classes, type->type) &&
                (!loop || patterns_match(entry->loop, function)))
                roles->loop_worker = &entry->worker;
    return roles->loop_worker;
}

static const struct function_roles *roles_of_function(struct lore *lore, const char *function)
{
    struct function_roles *roles = g_hash_table_lookup(lore->functions, function);
    if (roles)
        return roles;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    pattern_index_find(lore->frames, function, entries);
    roles = g_new(struct function_roles, 1);
    *roles = (struct function_roles){
        .entries = entries->len ? g_steal_pointer(&entries) : nullptr,
        .mark = (enum mark)from_key(pattern_index_last(lore->marks, function)),
        .is_loop = pattern_index_last(lore->loops, function),
        .awaits_resource = pattern_index_last(lore->resource_waits, function),
        .is_library = catalog_is_library(lore->catalog, function),
    };
    g_hash_table_insert(lore->functions, (gpointer)function, roles);
    return roles;
}

static bool runs_future(const struct function_roles *roles)
{
    return roles->mark == MARK_RUNS_STAGE || roles->mark == MARK_RUNS_TASK;
}

static void add_tags(struct shape *shape, const GPtrArray *entries, const struct stack *stack,
                     unsigned at, bool on_top)
{
    FOR_EACH (const struct frame_entry, entry, entries) {
        if (entry->calls &&
            (at == 0 || !patterns_match(entry->calls, stack->frames[at - 1]->function)))
            continue;
        tag_set_add(&shape->tags, entry->tag);
        if (on_top)
            tag_set_add(&shape->waits, entry->tag);
        if (entry->tag == TAG_REJECTING && !shape->rejecting)
            shape->rejecting = stack->frames[at];
        if (entry->tag == TAG_FUTURE_WAIT && on_top && !shape->future)
            shape->future = stack->frames[at];
    }
}

static void find_shape(struct lore *lore, const struct stack *stack, struct shape *shape)
{
    bool on_top = true;
    for (unsigned at = 0; at < stack->depth; at++) {
        const struct frame *frame = stack->frames[at];
        gpointer *known = memo_slot(lore->by_frame, frame->number);
        *known = *known ?: (gpointer)roles_of_function(lore, frame->function);
        const struct function_roles *roles = *known;
        if (roles->entries)
            add_tags(shape, roles->entries, stack, at, on_top);
        if (!roles->is_library && !shape->own)
            shape->own = frame;
        if (roles->is_loop && !shape->loop)
            shape->loop = frame;
        if (roles->awaits_resource && !shape->resource)
            shape->resource = frame;
        if (roles->mark == MARK_JOIN && on_top && !shape->join)
            shape->join = frame;
        shape->awaits_condition |= roles->mark == MARK_CONDITION;
        if (roles->mark == MARK_PUT && on_top && !shape->put)
            shape->put = frame;
        shape->runs_futures |= runs_future(roles);
        shape->forks_from_outside =
            roles->mark == MARK_RUNS_TASK ||
            (shape->forks_from_outside && roles->mark != MARK_FORK_JOIN_LOOP);
        // A thread that waits may help, and what it runs then is no longer that wait.
        on_top = on_top && roles->is_library && !runs_future(roles);
    }
}

const struct shape *thread_shape(const struct survey *survey, const struct thread *thread)
{
    gpointer *shape = memo_slot(survey->lore->shapes, thread->stack->number);
    if (!*shape) {
        *shape = g_new0(struct shape, 1);
        find_shape(survey->lore, thread->stack, *shape);
    }
    return *shape;
}

bool shape_is_idle(const struct shape *shape)
{
    return tag_set_has(&shape->tags, TAG_IDLE) || tag_set_has(&shape->tags, TAG_RESERVED);
}

bool shape_awaits_work(const struct shape *shape)
{
    // A connection pool hands its connections over through a queue too.
    return !shape->loop && !shape->future && tag_set_has(&shape->waits, TAG_QUEUE_TAKE) &&
           !tag_set_has(&shape->waits, TAG_CONNECTION_WAIT);
}

bool frame_runs_future(const struct survey *survey, const struct frame *frame)
{
    return runs_future(roles_of_function(survey->lore, frame->function));
}
