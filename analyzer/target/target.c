#include "target/target.h"

#include <fcntl.h>
#include <string.h>

#include "base/clock.h"
#include "base/each.h"
#include "target/core_state.h"
#include "target/mappings.h"
#include "target/procfs.h"
#include "target/state.h"
#include "target/tasks.h"

enum {
    /* Of a stat file: where the code starts and ends, and where the stack starts. */
    STAT_FIRST_ADDRESS = 26,
    STAT_ADDRESSES = 3,
    STAT_NAME = 2,
};

struct target *target_new(void)
{
    struct target *target = g_new0(struct target, 1);
    target->root_fd = target->proc_fd = target->tasks_fd = -1;
    return target;
}

void target_free(struct target *target)
{
    if (!target)
        return;
    const int descriptors[] = {target->root_fd, target->proc_fd, target->tasks_fd};
    for (size_t i = 0; i < G_N_ELEMENTS(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    target_release_mappings(target);
    core_free(target->core);
    g_clear_pointer(&target->host_tids, g_hash_table_unref);
    g_clear_pointer(&target->listed_tids, g_hash_table_unref);
    g_clear_pointer(&target->first_mappings, g_array_unref);
    g_free(target->denied);
    g_free(target);
}

int target_pid(const struct target *target)
{
    return target->pid;
}

bool target_is_core(const struct target *target)
{
    return target->core != nullptr;
}

const char *target_denied(const struct target *target)
{
    return target->denied;
}

int target_proc_fd(const struct target *target)
{
    return target->proc_fd;
}

void target_read_batch(struct target *target, struct read_request *requests, size_t count)
{
    if (!target->core) {
        live_read_batch(target, requests, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        requests[i].done =
            core_read(target, requests[i].address, requests[i].buffer, requests[i].length);
}

bool target_read(struct target *target, remote_addr address, void *buffer, size_t length)
{
    struct read_request request = {address, buffer, length, false};
    target_read_batch(target, &request, 1);
    return request.done;
}

size_t target_read_prefix(struct target *target, remote_addr address, void *buffer, size_t length)
{
    if (target_read(target, address, buffer, length))
        return length;
    size_t done = 0;
    while (done < length) {
        size_t part = MIN(length - done, PAGE_BYTES - (address + done) % PAGE_BYTES);
        if (!target_read(target, address + done, (uint8_t *)buffer + done, part))
            break;
        done += part;
    }
    return done;
}

GArray *target_mappings(struct target *target)
{
    GArray *known = target->core ? target->core->mappings : target->held_mappings;
    return known ? g_array_ref(known) : mappings_read(target->proc_fd);
}

void target_hold_mappings(struct target *target)
{
    target->held_mappings = target->held_mappings ?: target_mappings(target);
}

void target_release_mappings(struct target *target)
{
    g_clear_pointer(&target->held_mappings, g_array_unref);
}

void target_forget_mappings(struct target *target)
{
    g_clear_pointer(&target->first_mappings, g_array_unref);
}

remote_addr target_find_mapping(struct target *target, const char *glob)
{
    target->first_mappings = target->first_mappings ?: target_mappings(target);
    const struct mapping *mapping = mappings_find(target->first_mappings, glob);
    return mapping ? mapping->start : 0;
}

char *target_executable(struct target *target)
{
    if (target->core) {
        const struct mapping *entry = mappings_at(target->core->mappings, target->core->entry);
        return entry ? g_strdup(entry->path) : nullptr;
    }
    char path[PATH_MAX] = "";
    if (readlinkat(target->proc_fd, "exe", path, sizeof path - 1) <= 0)
        return nullptr;
    path_cut_deleted(path);
    return g_strdup(path);
}

/* Each exec draws new addresses. Unlike auxv, stat shows them to another user who may trace. */
uint64_t target_incarnation(struct target *target)
{
    struct proc_text stat;
    g_autofree char *executable = target->core ? nullptr : target_executable(target);
    if (!executable || !procfs_read(target->tasks_fd, &stat, "%d/stat", target->reader_tid))
        return 0;
    g_auto(GStrv) fields = g_strsplit(strrchr(stat.text, ')') ?: "", " ", -1);
    uint64_t hash = g_str_hash(executable);
    for (guint i = STAT_FIRST_ADDRESS - STAT_NAME;
         i < MIN(g_strv_length(fields), STAT_FIRST_ADDRESS - STAT_NAME + STAT_ADDRESSES); i++)
        hash = hash_mix(hash, g_str_hash(fields[i]));
    return hash;
}

static int64_t monotonic_offset_ns(int directory, const char *path)
{
    struct proc_text offsets;
    procfs_read(directory, &offsets, "%s", path);
    char *rest = nullptr;
    int64_t seconds = g_ascii_strtoll(procfs_value(&offsets, "monotonic"), &rest, 10);
    return seconds * NS_PER_S + g_ascii_strtoll(rest, nullptr, 10);
}

int64_t target_monotonic_ns(struct target *target)
{
    if (target->core)
        return -1;
    return clock_now_ns() - monotonic_offset_ns(AT_FDCWD, "/proc/self/timens_offsets") +
           monotonic_offset_ns(target->proc_fd, "timens_offsets");
}

static void map_new_tids(struct target *target)
{
    g_autoptr(GArray) tids = target_list_tids(target);
    g_autoptr(GHashTable) known = g_steal_pointer(&target->listed_tids);
    target->listed_tids = address_table_new(nullptr);
    g_hash_table_remove_all(target->host_tids);
    FOR_EACH_VALUE (const int, tid, tids) {
        gpointer key = as_key((uint64_t)*tid);
        gpointer own_tid = g_hash_table_lookup(known, key);
        struct proc_text status;
        unsigned namespaces = 0;
        if (!own_tid && procfs_read(target->tasks_fd, &status, "%d/status", *tid))
            own_tid = as_key((uint64_t)procfs_innermost_id(&status, &namespaces));
        g_hash_table_insert(target->listed_tids, key, own_tid);
        g_hash_table_insert(target->host_tids, own_tid, key);
    }
}

int target_host_tid(struct target *target, int own_tid)
{
    if (!target->host_tids || own_tid <= 0)
        return MAX(own_tid, 0);
    gpointer key = as_key((uint64_t)own_tid);
    if (!target->core && !g_hash_table_contains(target->host_tids, key))
        map_new_tids(target);
    return (int)from_key(g_hash_table_lookup(target->host_tids, key));
}
