/* A flame graph in SVG. Runs of library frames, and of one recursive function, share a box. */
#include "report/fold.h"
#include "report/html_parts.h"
#include "report/phrases.h"

enum {
    ROW_PIXELS = 18,
    SHORTEST_RUN = 4,
    RUN_FRAMES_NAMED = 30,
    MOST_BOXES = 1500,
    MOST_ROWS = 150,
    NARROWEST_SHARE = 400, /* a box of less than one part in this many could not be seen */
};

/* Stacks that agree up to some depth. They are neighbours once sorted from the root. */
struct box {
    const struct fold *folds;
    unsigned fold_count;
    unsigned depth;  /* of its first frame, from the root */
    unsigned frames; /* that it stands for */
    unsigned row;
    unsigned left; /* threads before it */
    unsigned threads;
};

struct flame {
    const struct catalog *catalog;
    GArray *boxes; /* row by row */
    unsigned threads;
    bool cut;
};

static const struct frame *frame_at(const struct fold *fold, unsigned depth)
{
    return depth < fold->stack->depth ? fold->stack->frames[fold->stack->depth - 1 - depth]
                                      : nullptr;
}

static const char *function_at(const struct fold *fold, unsigned depth)
{
    return depth < fold->stack->depth ? frame_at(fold, depth)->function : nullptr;
}

static int from_the_root(const void *left, const void *right)
{
    unsigned depth = 0;
    while (function_at(left, depth) && function_at(left, depth) == function_at(right, depth))
        depth++;
    return g_strcmp0(function_at(left, depth), function_at(right, depth));
}

/* Whether the frame at @depth can share the box. The call that a thread is in never does. */
static bool continues_run(const struct flame *flame, const struct box *box, unsigned depth)
{
    const struct fold *first = box->folds;
    const struct frame *frame = frame_at(first, depth);
    if (!frame || frame->function != function_at(first + box->fold_count - 1, depth))
        return false;
    const struct frame *start = frame_at(first, box->depth);
    if (!catalog_is_library_frame(flame->catalog, start))
        return frame->function == start->function;
    const struct traits *traits = ((const struct member *)first->members->pdata[0])->traits;
    return catalog_is_library_frame(flame->catalog, frame) && frame != traits->call &&
           frame_at(first, depth + 1);
}

static void add_box(struct flame *flame, struct box box)
{
    if (flame->boxes->len >= MOST_BOXES || box.row > MOST_ROWS ||
        (uint64_t)box.threads * NARROWEST_SHARE < flame->threads) {
        flame->cut = true;
        return;
    }
    while (continues_run(flame, &box, box.depth + box.frames))
        box.frames++;
    box.frames = box.frames < SHORTEST_RUN ? 1 : box.frames;
    g_array_append_val(flame->boxes, box);
}

static void add_callees(struct flame *flame, struct box caller)
{
    const struct fold *end = caller.folds + caller.fold_count;
    struct box box = {caller.folds, .depth = caller.depth + caller.frames, .frames = 1,
                      .row = caller.row + 1, .left = caller.left};
    for (; box.folds < end; box.folds += box.fold_count, box.left += box.threads) {
        const char *function = function_at(box.folds, box.depth);
        box.fold_count = box.threads = 0;
        while (box.folds + box.fold_count < end &&
               function_at(box.folds + box.fold_count, box.depth) == function)
            box.threads += box.folds[box.fold_count++].members->len;
        if (function)
            add_box(flame, box);
    }
}

/* A line number is given only where all the box's threads agree on it. */
static void append_frame(GString *out, const struct box *box, unsigned depth, bool in_full)
{
    const struct frame *frame = frame_at(box->folds, depth);
    bool one_line = frame->file && frame->line > 0;
    for (unsigned i = 1; i < box->fold_count && one_line; i++)
        one_line = frame_at(box->folds + i, depth) == frame;
    g_string_append(out, in_full ? frame->function : frame_short_name(frame));
    if (one_line)
        g_string_append_printf(out, " (%s:%d)", frame->file, frame->line);
}

static void write_box(FILE *out, const struct flame *flame, const struct box *box, unsigned rows)
{
    g_autoptr(GString) label = g_string_new(nullptr);
    g_autoptr(GString) title = g_string_new(nullptr);
    bool own = box->frames > 0 &&
               !catalog_is_library_frame(flame->catalog, frame_at(box->folds, box->depth));
    if (box->frames == 0)
        phrase_count(label, box->threads, "thread");
    else if (own || box->frames == 1)
        append_frame(label, box, box->depth + box->frames - 1, false);
    if (box->frames > 1)
        g_string_append_printf(label, own ? ", %u deep" : "%u library frames", box->frames);
    for (unsigned i = 0; i < MIN(box->frames, own ? 1 : RUN_FRAMES_NAMED); i++)
        append_frame(g_string_append_c(title, '\n'), box, box->depth + box->frames - 1 - i, true);
    html_printf(out,
                "<svg class=\"%s\" x=\"%.2f%%\" y=\"%u\" width=\"%.2f%%\" height=\"%d\"><title>%u "
                "of %u threads%s</title>"
                "<rect width=\"100%%\" height=\"100%%\"/><text x=\"4\" y=\"13\">%s</text></svg>\n",
                own ? "own" : "library", 100.0 * box->left / flame->threads,
                (rows - box->row) * ROW_PIXELS, 100.0 * box->threads / flame->threads, ROW_PIXELS,
                box->threads, flame->threads, title->str, label->str);
}

void html_flame(FILE *out, const struct catalog *catalog, const GPtrArray *members)
{
    if (members->len == 0)
        return;
    struct arena *arena = arena_new();
    GArray *folds = fold_stacks(arena, members);
    struct flame flame = {catalog, arena_array(arena, sizeof(struct box)), members->len, false};
    g_array_sort(folds, from_the_root);
    struct box root = {&g_array_index(folds, struct fold, 0), folds->len, .threads = members->len};
    g_array_append_val(flame.boxes, root);
    for (unsigned at = 0; at < flame.boxes->len; at++)
        add_callees(&flame, g_array_index(flame.boxes, struct box, at));
    unsigned rows = g_array_index(flame.boxes, struct box, flame.boxes->len - 1).row;
    html_printf(
        out,
        "<figure><svg class=\"flame\" role=\"img\" aria-label=\"Flame graph\" height=\"%u\">\n",
        (rows + 1) * ROW_PIXELS);
    FOR_EACH_VALUE (const struct box, box, flame.boxes)
        write_box(out, &flame, box, rows);
    fputs("</svg>", out);
    if (flame.cut)
        fputs("<figcaption>The narrowest or deepest frames are left out; <code>poolscope "
              "stacks</code> prints them all.</figcaption>",
              out);
    fputs("</figure>\n", out);
    arena_free(arena);
}
