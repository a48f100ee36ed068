#include "symbols/code_map.h"

#include "base/each.h"
#include "symbols/code_walk.h"

enum {
    MAX_SITES = 1 << 15, /* running threads add new ones for as long as they are watched */
    MAX_STARTUP_BYTES = 48,
};

struct code_map {
    struct target *target;
    struct memory *code;
    GArray *mappings;     /* nullptr until this sample needs them */
    GHashTable *modules;  /* by the start of their first mapping */
    GHashTable *sites[2]; /* by pc: for other frames, and for those after a call */
    GHashTable *callees;
};

static void site_free(void *pointer)
{
    struct site *site = pointer;
    frame_rule_free(site->rule);
    frame_rule_free(site->rule_from_entry);
    frame_rule_free(site->rule_from_return);
    g_clear_pointer(&site->memo, g_ptr_array_unref);
    g_free(site);
}

struct code_map *code_map_new(struct target *target)
{
    struct code_map map = {
        .target = target,
        .code = memory_new(target),
        .modules = address_table_new((GDestroyNotify)module_free),
        .sites = {address_table_new(site_free), address_table_new(site_free)},
        .callees = address_table_new(nullptr),
    };
    return g_memdup2(&map, sizeof map);
}

void code_map_free(struct code_map *map)
{
    if (!map)
        return;
    g_hash_table_unref(map->callees);
    g_hash_table_unref(map->sites[0]);
    g_hash_table_unref(map->sites[1]);
    g_hash_table_unref(map->modules);
    g_clear_pointer(&map->mappings, g_array_unref);
    memory_free(map->code);
    g_free(map);
}

struct target *code_map_target(const struct code_map *map)
{
    return map->target;
}

void code_map_expire(struct code_map *map)
{
    g_clear_pointer(&map->mappings, g_array_unref);
    memory_forget(map->code);
}

static gboolean is_unmapped(void *, void *module, void *mappings)
{
    return !module_is_mapped(module, mappings);
}

static gboolean has_no_module(void *, void *site, void *)
{
    return !((const struct site *)site)->module;
}

static const GArray *mappings_of(struct code_map *map)
{
    if (map->mappings)
        return map->mappings;
    map->mappings = target_mappings(map->target);
    bool unloaded = g_hash_table_foreach_remove(map->modules, is_unmapped, map->mappings) > 0;
    for (size_t i = 0; i < G_N_ELEMENTS(map->sites); i++) {
        if (unloaded || g_hash_table_size(map->sites[i]) > MAX_SITES)
            g_hash_table_remove_all(map->sites[i]);
        g_hash_table_foreach_remove(map->sites[i], has_no_module, nullptr);
    }
    g_hash_table_remove_all(map->callees);
    return map->mappings;
}

static struct module *module_of(struct code_map *map, const struct mapping *code)
{
    const struct mapping *first = mappings_first_of_file(map->mappings, code);
    struct module *module = g_hash_table_lookup(map->modules, as_key(first->start));
    if (!module) {
        module = module_new(map->target, map->code, first, code);
        g_hash_table_insert(map->modules, as_key(first->start), module);
    }
    // In a core, a header may be missing only because the file was cut off.
    return module_is_elf(module) || target_is_core(map->target) ? module : nullptr;
}

struct module *code_map_module_at(struct code_map *map, remote_addr address)
{
    const struct mapping *code = mappings_at(mappings_of(map), address);
    return code && code->executable ? module_of(map, code) : nullptr;
}

struct module *code_map_module_named(struct code_map *map, const char *glob)
{
    const struct mapping *first = mappings_find(mappings_of(map), glob);
    FOR_EACH_VALUE (const struct mapping, mapping, map->mappings)
        if (first && mapping->executable && g_str_equal(mapping->path, first->path) &&
            (mapping->offset != 0 || !target_is_core(map->target)))
            return module_of(map, mapping);
    return first && first->executable ? module_of(map, first) : nullptr;
}

bool code_map_is_file(struct code_map *map, remote_addr address)
{
    return mappings_at(mappings_of(map), address) != nullptr;
}

/* musl marks neither the start of a thread nor that of the program in its CFI. */
static bool starts_a_thread(struct code_map *map, const struct site *site)
{
    return code_ends_thread(map->code, site->pc) ||
           site->address - module_entry(site->module) < MAX_STARTUP_BYTES;
}

struct site *code_map_site(struct code_map *map, remote_addr pc, bool after_call)
{
    mappings_of(map);
    struct site *site = g_hash_table_lookup(map->sites[after_call], as_key(pc));
    if (site)
        return site;
    site = g_new0(struct site, 1);
    site->pc = pc;
    site->address = pc - after_call;
    site->module = code_map_module_at(map, site->address);
    if (site->module) {
        site->rule = module_rule(site->module, site->address);
        if (!site->rule && code_ends_signal(map->code, pc))
            site->rule = frame_rule_of_signal();
        site->outermost =
            site->rule ? site->rule->outermost : after_call && starts_a_thread(map, site);
    }
    g_hash_table_insert(map->sites[after_call], as_key(pc), site);
    return site;
}

void site_study(struct code_map *map, struct site *site)
{
    if (site->studied || !site->module)
        return;
    site->studied = true;
    site->function = module_function_start(site->module, site->address);
    if (site->function)
        site->rule_from_entry =
            code_rule_from_entry(map->code, site->function, site->pc, &site->size_varies);
    site->rule_from_return = code_rule_from_return(map->code, site->pc);
}

bool site_is_in_working_loop(struct code_map *map, struct site *site)
{
    if (!site->loop_sought)
        site->in_working_loop = code_is_in_working_loop(map->code, site->pc);
    site->loop_sought = true;
    return site->in_working_loop;
}

remote_addr code_map_callee_before(struct code_map *map, remote_addr address)
{
    gpointer callee = nullptr;
    if (!g_hash_table_lookup_extended(map->callees, as_key(address), nullptr, &callee)) {
        // The kernel calls a signal handler, and leaves no call to show for it.
        callee =
            as_key(code_ends_signal(map->code, address) ? UNKNOWN_CALLEE
                                                        : code_callee_before(map->code, address));
        g_hash_table_insert(map->callees, as_key(address), callee);
    }
    return from_key(callee);
}
