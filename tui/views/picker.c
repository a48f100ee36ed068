/* The processes to choose from. */
#include "pipeline/candidates.h"
#include "tui/match.h"
#include "tui/parts/table.h"
#include "tui/views/views.h"

static const struct process_entry *process(const void *item)
{
    return item;
}

static double pid(const void *item)
{
    return process(item)->pid;
}

static double threads(const void *item)
{
    return process(item)->threads;
}

static const char *runtime(const void *item)
{
    return process(item)->runtime;
}

static const char *container(const void *item)
{
    return process(item)->container ?: "-";
}

static const char *program(const void *item)
{
    return process(item)->program;
}

static void draw_pid(struct cell *cell)
{
    line_printf(cell->line, STYLE_PLAIN, "%d", process(cell->item)->pid);
}

static void draw_threads(struct cell *cell)
{
    line_printf(cell->line, STYLE_PLAIN, "%d", process(cell->item)->threads);
}

static void draw_program(struct cell *cell)
{
    line_add(cell->line, STYLE_STRONG, program(cell->item) ?: "?");
    line_add(cell->line, STYLE_FAINT, process(cell->item)->readable ? "" : " (no access)");
}

static void identify(struct row *row)
{
    row->key = (uint64_t)process(row->item)->pid;
    row->link = (struct link){&picker_view, row->key, 0};
}

static const struct table table = {
    .columns =
        {
            {"PID", -8, .number = pid, .draw = draw_pid},
            {"RUNTIME", 8, .text = runtime},
            {"THREADS", -8, .number = threads, .draw = draw_threads},
            {"CONTAINER", WIDTH_OF_TEXT, 60, .text = container},
            {"PROGRAM", WIDTH_LEFT_OVER, .text = program, .draw = draw_program},
        },
    .identify = identify,
};

static void build(struct page *page)
{
    GPtrArray *listed = arena_list(page->arena);
    FOR_EACH (struct process_entry, entry, page->processes) {
        const char *number = arena_printf(page->arena, "%d", entry->pid);
        if (match_text(page->filter, number) || match_text(page->filter, entry->program) ||
            match_text(page->filter, entry->runtime) || match_text(page->filter, entry->container))
            g_ptr_array_add(listed, entry);
    }
    table_add(page, &table, listed);
    if (page->processes->len == 0)
        page_note(page, "No process here has threads enough for a pool. Name a pid or a file, or "
                        "press r to look again.");
    else if (listed->len == 0)
        page_note(page, "No process matches the filter.");
}

const struct view picker_view = {.title = "Processes", .build = build, .without_sample = true};
