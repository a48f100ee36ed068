/* Reads a Java program with the HotSpot reader alone, so that tests can look at snapshots. */
#pragma once

#include "catalog/load.h"
#include "runtime/hotspot/hotspot.h"
#include "support/java.h"

typedef struct jvm_probe {
    struct program *program;
    struct rulebook *book;
    struct names *names;
    struct target *target;
    struct hotspot *hotspot;
    struct plan plan;
    struct snapshot *snapshot; /* the latest */
} JvmProbe;

/** Takes @program, and a first sample with a plan to diagnose. */
struct jvm_probe *jvm_probe_new(struct program *program);
void jvm_probe_free(struct jvm_probe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JvmProbe, jvm_probe_free)

#define jvm_probe_start(jdk, ...) jvm_probe_new(java_start(jdk, __VA_ARGS__))

const struct snapshot *jvm_probe_sample(struct jvm_probe *probe);

/** The first thread whose name matches @glob. The test fails if there is none. */
const struct thread *jvm_probe_thread(const struct jvm_probe *probe, const char *glob);

/** Whether the thread is in a function that matches @glob. */
bool thread_is_in(const struct thread *thread, const char *glob);
