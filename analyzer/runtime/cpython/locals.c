/* The attributes that each thread has set on threading.local objects. */
#include <string.h>

#include "runtime/cpython/reading.h"
#include "runtime/cpython/values.h"

/* Words after the header of types that _threadmodule.c declares. */
enum {
    SLOT_ATTRIBUTES = 0,     /* up to 3.12 */
    SENTINEL_REFERENCES = 0, /* from 3.13 */
    LOCAL_DICTS = 3,         /* from 3.13 */
};

/* One thread's attributes of one threading.local. */
struct namespace {
    const struct python_thread *thread;
    remote_addr local;
    remote_addr attributes;
};

/* The thread's own dict has an entry for each local, whose key ends with the local's address. */
static void list_from_dict(struct objects *objects, struct namespace found, remote_addr state,
                           GArray *namespaces)
{
    struct entries entries =
        dict_entries(objects, word_of(objects, state, objects->layout->thread_dict));
    entries.left = MIN(entries.left, MAX_NAMESPACE_ENTRIES);
    while (entries_next(objects, &entries)) {
        g_autofree char *key = shape_of(objects, entries.value) == SHAPE_LOCAL_SLOT
                                   ? text_read(objects, entries.key)
                                   : nullptr;
        if (!key)
            continue;
        found.local = g_ascii_strtoull(type_short_name(key), nullptr, 16);
        found.attributes = body_word(objects, entries.value, SLOT_ATTRIBUTES);
        g_array_append_val(namespaces, found);
    }
}

static remote_addr value_under(struct objects *objects, remote_addr dict, remote_addr key)
{
    struct entries entries = dict_entries(objects, dict);
    entries.left = MIN(entries.left, MAX_NAMESPACE_ENTRIES);
    while (entries_next(objects, &entries))
        if (entries.key == key)
            return entries.value;
    return 0;
}

/* Each local that the thread has used watches its sentinel, with a callback that knows the local.
 */
static void list_from_sentinel(struct objects *objects, struct namespace found, remote_addr state,
                               GArray *namespaces)
{
    const struct layout *layout = objects->layout;
    remote_addr key = word_of(objects, state, layout->thread_local_key);
    remote_addr watcher = body_word(objects, word_of(objects, state, layout->thread_local_sentinel),
                                    SENTINEL_REFERENCES);
    for (unsigned i = 0;
         i < MAX_NAMESPACE_ENTRIES && shape_of(objects, watcher) == SHAPE_WEAK_REFERENCE;
         i++, watcher = word_of(objects, watcher, layout->weak_next)) {
        remote_addr callback = word_of(objects, watcher, layout->weak_callback);
        remote_addr bound = word_of(objects, callback, layout->builtin_self);
        found.local = see_through(objects, item_at(objects, bound, 0));
        if (shape_of(objects, found.local) != SHAPE_LOCAL)
            continue;
        found.attributes = value_under(objects, body_word(objects, found.local, LOCAL_DICTS), key);
        g_array_append_val(namespaces, found);
    }
}

static void name_from_module(struct cpython *python, GHashTable *unnamed, remote_addr name,
                             remote_addr module)
{
    struct objects *objects = glimpse_anew(python);
    struct entries globals = attribute_entries(objects, module);
    globals.left = MIN(globals.left, MAX_NAMESPACE_ENTRIES);
    while (entries_next(objects, &globals)) {
        if (!g_hash_table_contains(unnamed, as_key(globals.value)))
            continue;
        g_autofree char *prefix = text_read(objects, name);
        g_autofree char *variable = text_read(objects, globals.key);
        // multiprocessing lists the main module a second time.
        if (!prefix || !variable || strcmp(prefix, "__mp_main__") == 0)
            continue;
        g_hash_table_insert(
            python->local_names, as_key(globals.value),
            (gpointer)names_take(python->names, g_strjoin(".", prefix, variable, nullptr)));
        // Modules are listed before those that import from them, but for the main one.
        if (strcmp(prefix, "__main__") != 0)
            g_hash_table_remove(unnamed, as_key(globals.value));
    }
}

/* A local is called after the global that holds it; failing that, after its class. */
static void name_locals(struct python_reading *reading, const GArray *namespaces)
{
    struct cpython *python = reading->python;
    struct objects *objects = python->heap;
    g_autoptr(GHashTable) unnamed = address_table_new(nullptr);
    if (g_hash_table_size(python->local_names) > MAX_THREAD_LOCAL_SLOTS)
        g_hash_table_remove_all(python->local_names);
    FOR_EACH_VALUE (const struct namespace, space, namespaces) {
        const struct type *type = type_of(objects, space->local);
        if (!type || g_hash_table_contains(python->local_names, as_key(space->local)))
            continue;
        bool subclass = type->base && type->base->shape == SHAPE_LOCAL;
        g_hash_table_add(unnamed, as_key(space->local));
        g_hash_table_insert(python->local_names, as_key(space->local),
                            (gpointer)names_string(python->names, subclass ? type->name : "local"));
    }
    FOR_EACH_VALUE (const remote_addr, interpreter, reading->interpreters) {
        struct entries modules = dict_entries(
            objects, word_of(objects, *interpreter, python->layout.interpreter_modules));
        modules.left = MIN(modules.left, MAX_NAMESPACE_ENTRIES);
        while (g_hash_table_size(unnamed) > 0 && entries_next(objects, &modules))
            name_from_module(python, unnamed, modules.key, modules.value);
    }
}

/* A name that a program made up from its data, with setattr(), would give that data away. */
static bool is_plain_name(const char *name)
{
    size_t digits = 0;
    for (const char *at = name; *at; at++)
        digits += g_ascii_isdigit(*at) != 0;
    return digits <= 2 && !g_ascii_isdigit(*name) &&
           !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

static void add_values(struct cpython *python, const struct namespace *space, GArray *values)
{
    struct objects *objects = python->heap;
    const char *local = g_hash_table_lookup(python->local_names, as_key(space->local));
    struct entries attributes = dict_entries(objects, space->attributes);
    attributes.left = local ? MIN(attributes.left, MAX_NAMESPACE_ENTRIES) : 0;
    while (values->len < MAX_THREAD_LOCAL_SLOTS && entries_next(objects, &attributes)) {
        const struct type *type = type_of(objects, attributes.value);
        g_autofree char *name = text_read(objects, attributes.key);
        if (!type || type->shape == SHAPE_NONE)
            continue;
        const char *shown = name && is_plain_name(name) ? name : "*";
        struct held_value value = {
            attributes.value,
            space->thread->thread->index,
            {.field = names_take(python->names, g_strjoin(".", local, shown, nullptr)),
             .type = names_string(python->names, type->name),
             .count = 1}};
        g_array_append_val(values, value);
    }
}

/* Values of one thread come together, so @positions need only know that thread's. */
static void give(struct thread *thread, GHashTable *positions, const struct local_values *local)
{
    if (thread->locals->len == 0)
        g_hash_table_remove_all(positions);
    gpointer key = as_key(hash_mix(hash_mix(0, from_key(local->field)), from_key(local->type)));
    uint64_t position = from_key(g_hash_table_lookup(positions, key));
    if (!position) {
        g_array_append_val(thread->locals, *local);
        g_hash_table_insert(positions, key, as_key(thread->locals->len));
        return;
    }
    struct local_values *sum = &g_array_index(thread->locals, struct local_values, position - 1);
    sum->count++;
    sum->bytes += local->bytes;
    sum->empty &= local->empty;
    sum->size_cut |= local->size_cut;
    sum->fingerprint += local->fingerprint;
}

void python_read_locals(struct python_reading *reading)
{
    struct cpython *python = reading->python;
    g_autoptr(GArray) namespaces = ARRAY_OF(struct namespace);
    g_autoptr(GArray) values = ARRAY_OF(struct held_value);
    g_autoptr(GHashTable) positions = address_table_new(nullptr);
    FOR_EACH (const struct python_thread, thread, reading->threads) {
        struct namespace found = {.thread = thread};
        thread->thread->locals = ARRAY_OF(struct local_values);
        FOR_EACH_VALUE (const remote_addr, state, thread->states) {
            if (python->layout.thread_local_sentinel == ABSENT)
                list_from_dict(python->heap, found, *state, namespaces);
            else
                list_from_sentinel(python->heap, found, *state, namespaces);
        }
    }
    name_locals(reading, namespaces);
    FOR_EACH_VALUE (const struct namespace, space, namespaces)
        add_values(python, space, values);
    python_weigh_values(python->heap, python->catalog, python->salt, values);
    FOR_EACH_VALUE (const struct held_value, value, values)
        give(reading->snapshot->threads->pdata[value->holder], positions, &value->local);
    FOR_EACH (const struct python_thread, read, reading->threads) {
        struct thread *thread = read->thread;
        thread->locals_off_task =
            thread->busy == TRI_NO && thread->locals->len > 0 && python_thread_rests(python, read);
    }
}
