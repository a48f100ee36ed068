/* The values that threads hold under pthread keys, as glibc keeps them. Never what they point to.
 */
#include "runtime/native/reading.h"

enum {
    KEYS = 1024,
    BLOCK_KEYS = 32,
    BLOCKS = KEYS / BLOCK_KEYS,
    DESCRIPTOR_OFFSET = 8, /* in each of glibc's descriptions of a field, for debuggers */
};

/* A key is in use while its sequence number is odd. A slot is that key's while the two are equal.
 */
struct key {
    uint64_t sequence;
    remote_addr destructor;
};

struct slot {
    uint64_t sequence;
    remote_addr value;
};

struct key_table {
    struct key keys[KEYS];
    const char *names[KEYS]; /* each found when first needed */
    bool of_library[KEYS];
    uint32_t blocks_offset; /* in a thread's record */
};

static bool read_table_of(struct target *target, struct module *module, struct key_table *table)
{
    remote_addr keys = module ? module_find_symbol(module, "__pthread_keys") : 0;
    remote_addr field = keys ? module_find_symbol(module, "_thread_db_pthread_specific") : 0;
    return field && target_read(target, keys, table->keys, sizeof table->keys) &&
           target_read(target, field + DESCRIPTOR_OFFSET, &table->blocks_offset,
                       sizeof table->blocks_offset);
}

/* The table is in libc since glibc 2.34, in libpthread before, and else in a static program. */
static bool read_table(const struct native *native, struct key_table *table)
{
    const char *const homes[] = {"libc.so*", "libpthread*", native->program};
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++)
        if (read_table_of(native->target, code_map_module_named(native->code, homes[i]), table))
            return true;
    return false;
}

static const char *key_name(const struct native *native, struct key_table *table, size_t key)
{
    if (table->names[key])
        return table->names[key];
    remote_addr destructor = table->keys[key].destructor;
    struct module *module = code_map_module_at(native->code, destructor);
    g_autoptr(GArray) frames = module ? module_describe(module, destructor, false) : nullptr;
    const char *name =
        frames ? g_array_index(frames, struct source_frame, 0).function : "no destructor";
    table->of_library[key] = catalog_is_native_library(native->catalog, name);
    return table->names[key] = names_string(native->names, name);
}

/* Keys with one destructor count as one, which is how keys that pile up show. */
static void add_value(const struct native *native, GArray *locals, const char *field,
                      remote_addr value)
{
    struct local_values *local = nullptr;
    FOR_EACH_VALUE (struct local_values, known, locals)
        local = known->field == field ? known : local;
    if (!local) {
        struct local_values first = {.field = field,
                                     .type = names_string(native->names, "pthread key value"),
                                     .key_collected = !field,
                                     .bytes = UNKNOWN};
        g_array_append_val(locals, first);
        local = &g_array_index(locals, struct local_values, locals->len - 1);
    }
    local->count++;
    // By address alone: the contents of a buffer that is reused change too.
    local->fingerprint += (uint32_t)hash_mix(native->salt, value);
}

static GArray *read_values(const struct native *native, struct key_table *table, int tid)
{
    remote_addr blocks[BLOCKS];
    remote_addr record = capture_thread_pointer(native->target, tid);
    if (!record ||
        !target_read(native->target, record + table->blocks_offset, blocks, sizeof blocks))
        return nullptr;
    GArray *locals = ARRAY_OF(struct local_values);
    for (size_t block = 0; block < BLOCKS; block++) {
        struct slot slots[BLOCK_KEYS];
        if (!blocks[block] || !target_read(native->target, blocks[block], slots, sizeof slots))
            continue;
        for (size_t i = 0, key = block * BLOCK_KEYS; i < BLOCK_KEYS; i++, key++) {
            bool current = slots[i].sequence == table->keys[key].sequence;
            const char *name = current && slots[i].value ? key_name(native, table, key) : nullptr;
            if (slots[i].value && !table->of_library[key])
                add_value(native, locals, name, slots[i].value);
        }
    }
    return locals;
}

static bool any_key_made(const struct key_table *table)
{
    for (size_t key = 0; key < KEYS; key++)
        if (table->keys[key].sequence)
            return true;
    return false;
}

void native_read_keys(struct native_reading *reading)
{
    struct native *native = reading->native;
    g_autofree struct key_table *table = g_new0(struct key_table, 1);
    if (!read_table(native, table)) {
        reading->snapshot->locals_unread = "pthread keys are read only where glibc has its symbols";
        return;
    }
    bool any = any_key_made(table);
    FOR_EACH (struct task, task, reading->tasks) {
        struct thread *thread = task->thread;
        thread->locals =
            any ? read_values(native, table, task->tid) : ARRAY_OF(struct local_values);
        // Had it taken a task since its stack was read, these would be that task's values.
        thread->locals_off_task =
            thread->locals && thread->locals->len > 0 && !task->in_job && thread->wait &&
            (thread->wait->kind == WAIT_SIGNAL || thread->wait->kind == WAIT_SEMAPHORE) &&
            native_task_rests(native, task);
    }
}
