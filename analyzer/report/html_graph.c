/* The wait graph in SVG: one box below another, and arrows back up along the right side. */
#include "base/text.h"
#include "report/chain.h"
#include "report/html_parts.h"

/* In pixels. The font is monospaced, so the width of a text is known. */
enum {
    CHARACTER_TENTHS = 73,
    MOST_CHARACTERS = 110,
    INDENT = 34,
    LINE = 17,
    PADDING = 8,
    GAP = 12,
    LANE = 16,
    ARROW = 8,
};

struct box {
    const struct chain_link *link;
    const char *lines[2];
    int x;
    int y;
    int width;
    int height;
};

static int width_of(const char *text)
{
    return text ? (int)text_width(text) * CHARACTER_TENTHS / 10 : 0;
}

static const char *shortened(struct arena *arena, const char *text)
{
    GString *out = g_string_new(nullptr);
    text_append_column(out, text, (int)MIN(text_width(text), MOST_CHARACTERS));
    return arena_take(arena, out);
}

/* A link that repeats an earlier one has a label, but no box. */
static void measure(struct arena *arena, struct box *box, int y)
{
    const struct chain_link *link = box->link;
    bool repeats = link->closes >= 0;
    const char *first = repeats ? arena_printf(arena, "%s %s%s", link->via ?: "", link->who,
                                               link->is_cycle ? ", which closes the cycle" : "")
                                : arena_printf(arena, "%s %s%s", link->who, link->what ?: "",
                                               link->is_cause ? " (the cause)" : "");
    box->lines[0] = shortened(arena, first);
    box->lines[1] = link->where && !repeats ? shortened(arena, link->where) : nullptr;
    box->x = 2 + (int)link->depth * INDENT;
    box->y = y + (link->via && !repeats ? LINE : 0);
    box->width = MAX(width_of(box->lines[0]), width_of(box->lines[1])) + 2 * PADDING;
    box->height = (box->lines[1] ? 2 : 1) * LINE + PADDING;
}

static int middle(const struct box *box)
{
    return box->y + box->height / 2;
}

static void write_arrowhead(FILE *out, int x, int y, int direction)
{
    int back = x - direction * ARROW;
    html_printf(out, "<polygon points=\"%d,%d %d,%d %d,%d\"/>", x, y, back, y - ARROW / 2, back,
                y + ARROW / 2);
}

static void write_arrow_from_parent(FILE *out, const struct box *boxes, unsigned at)
{
    const struct box *box = &boxes[at];
    while (at > 0 && boxes[at].link->depth >= box->link->depth)
        at--;
    const struct box *parent = &boxes[at];
    html_printf(out, "<path d=\"M%d %dV%dH%d\"/>", parent->x + INDENT / 3,
                parent->y + parent->height, middle(box), box->x - 1);
    if (box->link->closes < 0)
        write_arrowhead(out, box->x, middle(box), 1);
}

static void write_box(FILE *out, const struct box *box)
{
    int x = box->x + PADDING;
    if (box->link->via)
        html_printf(out, "<text class=\"faint\" x=\"%d\" y=\"%d\">%s</text>", box->x,
                    box->y - PADDING + 2, box->link->via);
    html_printf(out,
                "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"4\"/><text class=\"who\" "
                "x=\"%d\" y=\"%d\">%s</text>",
                box->x, box->y, box->width, box->height, x, box->y + LINE, box->lines[0]);
    if (box->lines[1])
        html_printf(out, "<text x=\"%d\" y=\"%d\">%s</text>", x, box->y + 2 * LINE, box->lines[1]);
}

static void write_arrow_back(FILE *out, const struct box *box, const struct box *target, int lane_x)
{
    int end_x = target->x + target->width;
    html_printf(out,
                "<text class=\"note\" x=\"%d\" y=\"%d\">%s</text><path d=\"M%d %dH%dV%dH%d\"/>",
                box->x + PADDING, box->y + LINE, box->lines[0], box->x + box->width, middle(box),
                lane_x, middle(target), end_x + 2);
    write_arrowhead(out, end_x + 1, middle(target), -1);
}

static void write_graph(FILE *out, struct arena *arena, const GArray *chain)
{
    struct box *boxes = arena_alloc(arena, chain->len * sizeof *boxes);
    int right = 0;
    int bottom = 2;
    int lanes = 0;
    for (unsigned at = 0; at < chain->len; at++) {
        struct box *box = &boxes[at];
        box->link = &g_array_index(chain, struct chain_link, at);
        measure(arena, box, bottom);
        right = MAX(right, box->x + box->width + (box->link->closes < 0 ? 0 : PADDING));
        right = MAX(right, box->x + width_of(box->link->via));
        bottom = box->y + box->height + GAP;
        lanes += box->link->closes >= 0;
    }
    html_printf(
        out,
        "<figure><figcaption>Who waits for whom</figcaption><div class=\"wide\">"
        "<svg class=\"graph\" role=\"img\" aria-label=\"Wait graph\" width=\"%d\" height=\"%d\">\n",
        right + (lanes + 2) * LANE, bottom);
    for (unsigned at = 0; at < chain->len; at++) {
        const struct box *box = &boxes[at];
        g_autoptr(GString) sentence = g_string_new(nullptr);
        chain_link_append(sentence, box->link);
        html_printf(out, "<g class=\"%s\"><title>%s</title>",
                    box->link->is_cause ? "cause" : "node", sentence->str);
        if (box->link->depth > 0)
            write_arrow_from_parent(out, boxes, at);
        if (box->link->closes < 0)
            write_box(out, box);
        else
            write_arrow_back(out, box, &boxes[box->link->closes], (right += LANE) + ARROW);
        fputs("</g>\n", out);
    }
    fputs("</svg></div></figure>\n", out);
}

void html_wait_graph(FILE *out, const struct episode *episode)
{
    struct arena *arena = arena_new();
    const GArray *chain = chain_of(arena, episode->diagnosis, episode->finding);
    bool has_edge = false;
    FOR_EACH_VALUE (const struct chain_link, link, chain)
        has_edge |= link->depth > 0;
    if (has_edge)
        write_graph(out, arena, chain);
    arena_free(arena);
}
