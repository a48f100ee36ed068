#include "report/stack_lines.h"

#include <string.h>

#include "base/each.h"

enum {
    MOST_KEPT_BYTES = 256 << 10,
};

struct stack_lines {
    const char *indent;
    GPtrArray *by_frame; /* GString: its line */
    GPtrArray *by_stack; /* GString: its lines */
    size_t kept_bytes;
    GString *unkept;
};

static void text_free(void *text)
{
    if (text)
        g_string_free(text, TRUE);
}

struct stack_lines *stack_lines_new(const char *indent)
{
    struct stack_lines *lines = g_new(struct stack_lines, 1);
    *lines =
        (struct stack_lines){indent, g_ptr_array_new_with_free_func(text_free),
                             g_ptr_array_new_with_free_func(text_free), 0, g_string_new(nullptr)};
    return lines;
}

void stack_lines_free(struct stack_lines *lines)
{
    if (!lines)
        return;
    g_ptr_array_unref(lines->by_frame);
    g_ptr_array_unref(lines->by_stack);
    g_string_free(lines->unkept, TRUE);
    g_free(lines);
}

static const GString *line_of(struct stack_lines *lines, const struct frame *frame)
{
    gpointer *line = memo_slot(lines->by_frame, frame->number);
    if (*line)
        return *line;
    GString *out = g_string_new(lines->indent);
    g_string_append_c(g_string_append(g_string_append(out, "at "), frame->function), '(');
    if (frame->line == LINE_NATIVE)
        g_string_append(out, "Native Method");
    else
        g_string_append(out, frame->file ?: frame->module ?: "Unknown Source");
    if (frame->file && frame->line > 0)
        g_string_append_printf(out, ":%d", frame->line);
    return *line = g_string_append(out, ")\n");
}

/* The first stacks are kept, since virtual threads come by the thousand with each. */
static const GString *text_of(struct stack_lines *lines, const struct stack *stack)
{
    gpointer *kept = memo_slot(lines->by_stack, stack->number);
    if (*kept)
        return *kept;
    size_t length = 0;
    for (unsigned at = 0; at < stack->depth; at++)
        length += line_of(lines, stack->frames[at])->len;
    GString *text = lines->unkept;
    if (lines->kept_bytes + length <= MOST_KEPT_BYTES) {
        lines->kept_bytes += length;
        text = *kept = g_string_sized_new(length);
    }
    char *to = g_string_set_size(text, length)->str;
    for (unsigned at = 0; at < stack->depth; at++) {
        const GString *line = line_of(lines, stack->frames[at]);
        to = mempcpy(to, line->str, line->len);
    }
    return text;
}

void stack_lines_write(struct stack_lines *lines, FILE *out, const struct stack *stack,
                       const char *after_top)
{
    const GString *text = text_of(lines, stack);
    size_t top = *after_top && stack->depth > 0 ? line_of(lines, stack->frames[0])->len : 0;
    if (*after_top) {
        fwrite_unlocked(text->str, 1, top, out);
        fputs_unlocked(after_top, out);
    }
    fwrite_unlocked(text->str + top, 1, text->len - top, out);
    if (stack_end_reason(stack->end))
        fprintf(out, "%s... (%s)\n", lines->indent, stack_end_reason(stack->end));
}
