#include "runtime/hotspot/vm/counters.h"

#include <string.h>

#include "base/clock.h"
#include "base/limits.h"

#define COLLECTOR_PREFIX "sun.gc.collector."

static void note(struct counters *counters, const char *name, remote_addr data)
{
    if (strcmp(name, "sun.rt.javaCommand") == 0)
        counters->command = data;
    else if (strcmp(name, "sun.os.hrt.frequency") == 0)
        counters->frequency = data;
    else if (strcmp(name, "sun.rt.safepoints") == 0)
        counters->safepoints = data;
    if (!g_str_has_prefix(name, COLLECTOR_PREFIX))
        return;
    const char *rest = name + strlen(COLLECTOR_PREFIX);
    int number = g_ascii_digit_value(*rest);
    if (number < 0 || number >= MAX_COLLECTORS)
        return;
    if (strcmp(rest + 1, ".time") == 0)
        counters->collector_time[number] = data;
    else if (strcmp(rest + 1, ".invocations") == 0)
        counters->collector_runs[number] = data;
}

void counters_find(struct counters *counters, const struct vm *vm)
{
    *counters = (struct counters){};
    remote_addr prologue = vm_static(vm, vm->counters);
    uint64_t count = prologue ? vm_read(vm, prologue, vm->counters_count) : 0;
    remote_addr entry = prologue + vm_read(vm, prologue, vm->counters_first);
    for (uint64_t i = 0; i < MIN(count, MAX_TABLE_ENTRIES); i++) {
        char name[64];
        memory_string(vm->memory, entry + vm_read(vm, entry, vm->counter_name), name, sizeof name);
        note(counters, name, entry + vm_read(vm, entry, vm->counter_data));
        entry += vm_read(vm, entry, vm->counter_length);
    }
}

const char *counters_program(const struct counters *counters, const struct vm *vm)
{
    char command[MAX_NAME_CHARS];
    memory_string(vm->memory, counters->command, command, sizeof command);
    command[strcspn(command, " ")] = '\0';
    const char *slash = strrchr(command, '/');
    return *command ? vm_intern(vm, slash ? slash + 1 : command) : nullptr;
}

void counters_read_pauses(const struct counters *counters, const struct vm *vm, int64_t *total_ns,
                          int64_t *count)
{
    uint64_t frequency = counters->frequency ? memory_word(vm->memory, counters->frequency) : 0;
    uint64_t ticks = 0;
    uint64_t runs = 0;
    bool found = false;
    for (size_t i = 0; i < MAX_COLLECTORS; i++) {
        if (!counters->collector_time[i])
            continue;
        found = true;
        ticks += memory_word(vm->memory, counters->collector_time[i]);
        runs += memory_word(vm->memory, counters->collector_runs[i]);
    }
    double ns = frequency ? (double)ticks * (double)NS_PER_S / (double)frequency : -1;
    if (found && ns >= 0 && ns < (double)INT64_MAX && runs <= INT64_MAX) {
        *total_ns = (int64_t)ns;
        *count = (int64_t)runs;
    }
}
