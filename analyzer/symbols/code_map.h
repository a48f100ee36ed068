/* A target's code: its modules, and what has been worked out about each address. */
#pragma once

#include "symbols/module.h"

/** A place where a frame stands. A process with thousands of threads has a few dozen. */
struct site {
    remote_addr pc;
    remote_addr address;     /* of the instruction itself: for a return address, within the call */
    struct module *module;   /* nullptr for code that was made at run time */
    struct frame_rule *rule; /* from the CFI; or nullptr */
    bool outermost;

    /* From the machine code, once site_study() has been called. Each may be 0 or nullptr. */
    bool studied;
    remote_addr function;
    struct frame_rule *rule_from_entry;
    struct frame_rule *rule_from_return;
    bool size_varies;

    bool loop_sought;
    bool in_working_loop;

    GPtrArray *memo; /* for the map's user, and freed with the site */
};

struct code_map;
struct code_map *code_map_new(struct target *target);
void code_map_free(struct code_map *map);

struct target *code_map_target(const struct code_map *map);

/** Call before each sample: libraries come and go. Earlier sites and modules may then be freed. */
void code_map_expire(struct code_map *map);

/** The module whose code holds @address, or nullptr. */
struct module *code_map_module_at(struct code_map *map, remote_addr address);

/** The first module whose file's base name matches @glob, or nullptr. */
struct module *code_map_module_named(struct code_map *map, const char *glob);

/** Whether @address lies in a mapped file or in shared memory, so not in a stack. */
bool code_map_is_file(struct code_map *map, remote_addr address);

struct site *code_map_site(struct code_map *map, remote_addr pc, bool after_call);
void site_study(struct code_map *map, struct site *site);

/** As code_is_in_working_loop(), remembered. */
bool site_is_in_working_loop(struct code_map *map, struct site *site);

/** As code_callee_before(), remembered. */
remote_addr code_map_callee_before(struct code_map *map, remote_addr address);
