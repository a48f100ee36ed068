#include "monitor/captures.h"

#include <unistd.h>

/* However long the interval, rules about change need this many samples to fire in a replay. */
static constexpr int LEAST_SAMPLES = 4;

struct capture {
    struct recorder *recorder;
    const char *path;
    int64_t until_ns;
    uint64_t largest_sample_bytes;
};

struct captures {
    struct vault *vault;
    void (*warn)(const char *message);
    GQueue recent; /* diagnoses, oldest first */
    uint64_t recent_threads;
    GArray *running;
};

struct captures *captures_new(struct vault *vault, void (*warn)(const char *message))
{
    struct captures *captures = g_new(struct captures, 1);
    *captures =
        (struct captures){.vault = vault, .warn = warn, .running = ARRAY_OF(struct capture)};
    return captures;
}

static void finish(struct captures *captures, struct capture *capture)
{
    g_autoptr(GError) error = nullptr;
    if (!recorder_finish(capture->recorder, &error))
        captures->warn(error->message);
    recorder_free(capture->recorder);
    if (!vault_make_room(captures->vault, 0)) {
        unlink(capture->path);
        captures->warn("a capture does not fit --capture-limit, and was dropped");
    }
    vault_release(captures->vault, capture->path);
}

void captures_free(struct captures *captures)
{
    if (!captures)
        return;
    FOR_EACH_VALUE (struct capture, capture, captures->running)
        finish(captures, capture);
    g_array_unref(captures->running);
    g_queue_clear_full(&captures->recent, (GDestroyNotify)diagnosis_unref);
    g_free(captures);
}

/* Returns whether the capture can go on. A sample's size is known only once it is written. */
static bool write_sample(struct captures *captures, struct capture *capture,
                         const struct diagnosis *diagnosis)
{
    g_autoptr(GError) error = nullptr;
    uint64_t before = recorder_bytes(capture->recorder);
    if (!recorder_add(capture->recorder, diagnosis->snapshot, &error)) {
        captures->warn(error->message);
        return false;
    }
    capture->largest_sample_bytes =
        MAX(capture->largest_sample_bytes, recorder_bytes(capture->recorder) - before);
    return true;
}

static bool has_room(struct captures *captures, const struct capture *capture)
{
    if (vault_make_room(captures->vault, capture->largest_sample_bytes))
        return true;
    g_autofree char *message = g_strdup_printf("%s ends early, at --capture-limit", capture->path);
    captures->warn(message);
    return false;
}

static void remember(struct captures *captures, struct diagnosis *diagnosis)
{
    g_queue_push_tail(&captures->recent, diagnosis_ref(diagnosis));
    captures->recent_threads += diagnosis->snapshot->threads->len;
    while (captures->recent.length > LEAST_SAMPLES) {
        struct diagnosis *oldest = g_queue_peek_head(&captures->recent);
        if (diagnosis->elapsed_ns - oldest->elapsed_ns <= CAPTURE_BEFORE_NS &&
            captures->recent_threads <= MAX_REMEMBERED_THREADS)
            break;
        captures->recent_threads -= oldest->snapshot->threads->len;
        diagnosis_unref(g_queue_pop_head(&captures->recent));
    }
}

void captures_add(struct captures *captures, struct diagnosis *diagnosis)
{
    remember(captures, diagnosis);
    for (guint i = captures->running->len; i-- > 0;) {
        struct capture *capture = &g_array_index(captures->running, struct capture, i);
        if (has_room(captures, capture) && write_sample(captures, capture, diagnosis) &&
            diagnosis->elapsed_ns < capture->until_ns)
            continue;
        finish(captures, capture);
        g_array_remove_index(captures->running, i);
    }
}

const char *captures_start(struct captures *captures, const struct event *event)
{
    // Past the limit, findings share a capture, which holds the whole process anyway.
    if (captures->running->len == MAX_RUNNING_CAPTURES)
        return g_array_index(captures->running, struct capture, MAX_RUNNING_CAPTURES - 1).path;
    g_autoptr(GError) error = nullptr;
    const struct diagnosis *latest = g_queue_peek_tail(&captures->recent);
    struct capture capture = {.path = vault_claim(captures->vault, event),
                              .until_ns = latest->elapsed_ns + CAPTURE_AFTER_NS};
    capture.recorder = recorder_open(capture.path, &error);
    if (!capture.recorder) {
        captures->warn(error->message);
        vault_release(captures->vault, capture.path);
        return nullptr;
    }
    bool going = true;
    for (GList *link = captures->recent.head; link && going; link = link->next)
        going = write_sample(captures, &capture, link->data);
    if (!going || !vault_make_room(captures->vault, 0)) {
        finish(captures, &capture);
        return nullptr;
    }
    g_array_append_val(captures->running, capture);
    return capture.path;
}

bool captures_in_progress(const struct captures *captures)
{
    return captures->running->len > 0;
}
