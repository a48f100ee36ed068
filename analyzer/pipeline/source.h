/* Where samples come from: a live process, a core, text dumps or a recording. */
#pragma once

#include "base/error.h"
#include "formats/recording/reader.h"
#include "model/catalog.h"

struct source;

struct source_ops {
    /** Sets @snapshot, which the caller frees, or nullptr after the last one. */
    bool (*next)(struct source *source, const struct plan *plan, struct snapshot **snapshot,
                 GError **error);
    void (*free)(struct source *source);
    /** As recording_reader_skim(). nullptr unless the source is a recording. */
    struct skim (*skim)(struct source *source, uint32_t mark, int64_t lead_ns);
};

/** The first member of each kind of source. */
struct source {
    const struct source_ops *ops;
    enum source_kind kind;
};

/** What every source is opened with. All of it outlives the source. */
struct source_setup {
    const struct catalog *catalog;
    struct names *names;
    const char *sysroot; /* or nullptr */
    /** Told of long work, with the share that is done or a negative number. May be nullptr. */
    void (*progress)(const char *what, double share);
};

struct target;

/** Takes @target, a live process or a core, also on failure. */
struct source *process_source_new(struct target *target, enum source_kind kind,
                                  const struct source_setup *setup, GError **error);

/** Tells each file's kind from its content. @paths ends with nullptr; "-" is standard input. */
struct source *file_source_new(char *const *paths, const struct source_setup *setup,
                               GError **error);
