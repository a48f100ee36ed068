#include "runtime/hotspot/virtual/states.h"

enum {
    LEGACY_LOCKING = 1,
};

static const struct {
    const char *name;
    struct virtual_state state;
} constants[] = {
    {"NEW", {STANDING_ABSENT, false}},       {"TERMINATED", {STANDING_ABSENT, false}},
    {"STARTED", {STANDING_QUEUED, false}},   {"RUNNABLE", {STANDING_QUEUED, false}},
    {"UNPARKED", {STANDING_QUEUED, false}},  {"YIELDED", {STANDING_QUEUED, false}},
    {"UNBLOCKED", {STANDING_QUEUED, false}}, {"BLOCKED", {STANDING_BLOCKED, false}},
    {"PARKED", {STANDING_PARKED, false}},    {"TIMED_PARKED", {STANDING_PARKED, true}},
    {"PINNED", {STANDING_PINNED, false}},    {"TIMED_PINNED", {STANDING_PINNED, true}},
    {"WAIT", {STANDING_IN_WAIT, false}},     {"TIMED_WAIT", {STANDING_IN_WAIT, true}},
};

bool states_read(struct virtual_states *states, struct heap *heap, struct klass *virtual_thread)
{
    oop mirror = heap_mirror(heap, virtual_thread->address);
    unsigned found = 0;
    *states = (struct virtual_states){};
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++) {
        const struct field *field =
            klass_own_field(heap->classes, virtual_thread, constants[i].name);
        if (!field || !field->is_static || field->type != 'I')
            continue;
        uint64_t number = (uint64_t)heap_primitive(heap, mirror, field);
        states->by_number[number % STATE_NUMBERS] = constants[i].state;
        found |= 1U << constants[i].state.standing;
    }
    states->monitors_pin =
        !(found & 1U << STANDING_BLOCKED) || vm_option(heap->vm, "LockingMode") == LEGACY_LOCKING;
    return found & 1U << STANDING_PARKED && found & 1U << STANDING_QUEUED;
}

struct virtual_state state_of(const struct virtual_states *states, struct heap *heap, oop thread)
{
    // A higher bit says that a debugger or a dump has suspended it.
    return states->by_number[(uint64_t)heap_int(heap, thread, "state", 0) % STATE_NUMBERS];
}
