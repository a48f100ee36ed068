/* Text dumps and recordings as sources, and the choice between them and a core. */
#include "formats/dump/timeline.h"
#include "formats/file_kind.h"
#include "formats/recording/reader.h"
#include "pipeline/source.h"
#include "target/core.h"

struct file_source {
    struct source source;
    const struct source_setup *setup;
    struct timeline *timeline;
    struct recording_reader *recording;
};

static bool next_dump(struct source *source, const struct plan *, struct snapshot **snapshot,
                      GError **error)
{
    return timeline_next(((struct file_source *)source)->timeline, snapshot, error);
}

static bool next_recorded(struct source *source, const struct plan *, struct snapshot **snapshot,
                          GError **error)
{
    struct file_source *file = (struct file_source *)source;
    if (file->setup->progress)
        file->setup->progress("replaying", recording_reader_share_read(file->recording));
    return recording_reader_next(file->recording, snapshot, error);
}

static struct skim skim(struct source *source, uint32_t mark, int64_t lead_ns)
{
    return recording_reader_skim(((struct file_source *)source)->recording, mark, lead_ns);
}

static void file_source_free(struct source *source)
{
    struct file_source *file = (struct file_source *)source;
    timeline_free(file->timeline);
    recording_reader_free(file->recording);
    g_free(file);
}

static struct source *publish(struct file_source file)
{
    static const struct source_ops dump_ops = {next_dump, file_source_free, nullptr};
    static const struct source_ops recording_ops = {next_recorded, file_source_free, skim};
    file.source = file.timeline ? (struct source){&dump_ops, SOURCE_DUMP}
                                : (struct source){&recording_ops, SOURCE_RECORDING};
    return g_memdup2(&file, sizeof file);
}

static struct source *open_core(struct input *input, const struct source_setup *setup,
                                GError **error)
{
    struct target *target = target_open_core(input, setup->sysroot, setup->progress, error);
    return target ? process_source_new(target, SOURCE_CORE, setup, error) : nullptr;
}

/** Takes @input. */
static struct source *open_recording(struct input *input, const struct source_setup *setup,
                                     GError **error)
{
    struct recording_reader *reader = recording_reader_new(input, setup->names, error);
    return reader ? publish((struct file_source){.setup = setup, .recording = reader}) : nullptr;
}

struct source *file_source_new(char *const *paths, const struct source_setup *setup, GError **error)
{
    g_autoptr(Timeline) timeline = timeline_new(setup->names);
    for (char *const *path = paths; *path; path++) {
        g_autoptr(Input) input = input_open(*path, error);
        enum file_kind kind = FILE_TEXT;
        if (!input || !file_kind_of(input, &kind, error))
            return nullptr;
        if (kind != FILE_TEXT && paths[1]) {
            fail(error, ERROR_USAGE,
                 "%s is a %s, so name it alone: only text dumps can be combined", input_name(input),
                 kind == FILE_CORE ? "core" : "recording");
            return nullptr;
        }
        if (kind == FILE_CORE)
            return open_core(input, setup, error);
        if (kind == FILE_RECORDING)
            return open_recording(g_steal_pointer(&input), setup, error);
        if (!timeline_read(timeline, input, setup->progress, error))
            return nullptr;
    }
    return publish((struct file_source){.setup = setup, .timeline = g_steal_pointer(&timeline)});
}
