#include "tui/feed/saver.h"

#include "base/text.h"
#include "pipeline/recorder.h"
#include "report/phrases.h"

struct saver {
    struct recorder *recorder;
    char *path;
    GPtrArray *diagnoses;
    unsigned samples;
    void (*done)(void);
    GThread *thread;
    GError *error;
    int finished;
};

static void *run(void *argument)
{
    struct saver *saver = argument;
    bool written = true;
    FOR_EACH (const struct diagnosis, diagnosis, saver->diagnoses)
        written = written && recorder_add(saver->recorder, diagnosis->snapshot, &saver->error);
    if (written)
        recorder_finish(saver->recorder, &saver->error);
    g_ptr_array_unref(saver->diagnoses);
    g_atomic_int_set(&saver->finished, 1);
    saver->done();
    return nullptr;
}

struct saver *saver_start(const struct history *history, const char *path, void (*done)(void),
                          GError **error)
{
    // To the recorder, "-" is the terminal.
    struct recorder *recorder = recorder_open(g_str_equal(path, "-") ? "./-" : path, error);
    if (!recorder)
        return nullptr;
    struct saver *saver = g_new(struct saver, 1);
    *saver = (struct saver){.recorder = recorder, .path = g_strdup(path), .done = done};
    saver->diagnoses = g_ptr_array_new_with_free_func((GDestroyNotify)diagnosis_unref);
    FOR_EACH (const struct entry, entry, history->entries)
        if (entry->sample)
            g_ptr_array_add(saver->diagnoses, diagnosis_ref(entry->sample->verdict->diagnosis));
    saver->samples = saver->diagnoses->len;
    saver->thread = g_thread_new("saver", run, saver);
    return saver;
}

bool saver_is_done(struct saver *saver)
{
    return g_atomic_int_get(&saver->finished);
}

char *saver_finish(struct saver *saver, bool *saved)
{
    g_thread_join(saver->thread);
    GString *outcome = g_string_new(nullptr);
    *saved = !saver->error;
    if (saver->error) {
        g_string_append(outcome, saver->error->message);
    } else {
        phrase_count(g_string_append(outcome, "Saved "), saver->samples, "sample");
        text_append_bytes(g_string_append(outcome, " ("), (double)recorder_bytes(saver->recorder));
        g_string_append_printf(outcome, ") in %s", saver->path);
    }
    recorder_free(saver->recorder);
    g_clear_error(&saver->error);
    g_free(saver->path);
    g_free(saver);
    return g_string_free(outcome, FALSE);
}
