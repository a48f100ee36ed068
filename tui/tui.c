/* The loop: take the events, then draw. It never waits for a sample. */
#include "tui/tui.h"

#include <curses.h>

#include "tui/feed/saver.h"
#include "tui/frame.h"
#include "tui/input.h"

enum {
    BUSY_REDRAW_MS = 100,
    // A sample wakes the loop. This is for showing that one is overdue.
    IDLE_REDRAW_MS = 1500,
};

struct loop {
    struct terminal *terminal;
    struct dashboard *dashboard;
    bool suspending;
    int timeout_ms;
    GError *failure; /* of a source that gave no sample */
};

static void collect_saver(struct dashboard *dashboard)
{
    bool saved = false;
    g_autofree char *outcome = saver_finish(g_steal_pointer(&dashboard->saver), &saved);
    dashboard_say(dashboard, !saved, "%s", outcome);
}

static void take_events(struct loop *loop)
{
    struct dashboard *dashboard = loop->dashboard;
    while (!dashboard->quitting && !dashboard->chosen) {
        struct event event = terminal_read(loop->terminal);
        if (event.kind == EVENT_NONE)
            return;
        if (event.kind == EVENT_END) {
            dashboard->quitting = true;
        } else if (event.kind == EVENT_SUSPEND) {
            loop->suspending = true;
        } else {
            // A key is about the rows that the user has seen, not those of a sample just in.
            if (dashboard->stale)
                frame_fit(dashboard);
            input_handle(dashboard, event);
            if (dashboard->feed && dashboard->feed->history->shown != dashboard->page.entry)
                dashboard->stale = true;
        }
    }
}

static void take_turn(struct loop *loop)
{
    struct dashboard *dashboard = loop->dashboard;
    const struct feed *feed = dashboard->feed =
        dashboard->sampler ? sampler_lock(dashboard->sampler) : nullptr;
    if (dashboard->saver && saver_is_done(dashboard->saver))
        collect_saver(dashboard);
    take_events(loop);
    frame_fit(dashboard);
    frame_draw(dashboard);
    loop->timeout_ms = -1;
    if (!feed)
        return;
    if (feed->state == FEED_RUNNING)
        loop->timeout_ms =
            feed->kind == SOURCE_LIVE && dashboard->page.entry ? IDLE_REDRAW_MS : BUSY_REDRAW_MS;
    else if (!dashboard->page.entry)
        loop->failure = g_error_copy(feed->error);
    dashboard->feed = nullptr;
    sampler_unlock(dashboard->sampler);
}

/* To stop in the middle of a sample could leave a thread of the target stopped with us. */
static void suspend_between_samples(struct loop *loop)
{
    struct sampler *sampler = loop->dashboard->sampler;
    if (sampler && !sampler_hold(sampler, true)) {
        loop->timeout_ms = BUSY_REDRAW_MS;
        return;
    }
    terminal_suspend();
    if (sampler)
        sampler_hold(sampler, false);
    loop->suspending = false;
    loop->timeout_ms = 0;
}

static void run(struct loop *loop)
{
    struct dashboard *dashboard = loop->dashboard;
    for (take_turn(loop); !dashboard->quitting; take_turn(loop)) {
        if (loop->failure && !dashboard->processes)
            return;
        if (loop->failure) {
            dashboard_open(dashboard, nullptr);
            dashboard_say(dashboard, true, "%s", loop->failure->message);
            g_clear_error(&loop->failure);
        } else if (dashboard->chosen) {
            g_autofree char *pid = g_steal_pointer(&dashboard->chosen);
            dashboard_open(dashboard, (char *const[]){pid, nullptr});
        } else {
            refresh();
            if (loop->suspending)
                suspend_between_samples(loop);
            terminal_wait(loop->terminal, loop->timeout_ms);
        }
    }
}

bool tui_run(char *const *sources, const struct session_setup *setup, int64_t interval_ns,
             GError **error)
{
    struct loop loop = {.terminal = terminal_open(error)};
    if (!loop.terminal)
        return false;
    loop.dashboard = dashboard_new(setup, interval_ns);
    dashboard_open(loop.dashboard, sources && sources[0] ? sources : nullptr);
    run(&loop);
    terminal_close(loop.terminal);
    if (loop.dashboard->saver) {
        collect_saver(loop.dashboard);
        if (loop.dashboard->message_is_error)
            fail(&loop.failure, ERROR_OUTPUT, "%s", loop.dashboard->message);
    }
    dashboard_free(loop.dashboard);
    if (loop.failure)
        g_propagate_error(error, loop.failure);
    return !loop.failure;
}
