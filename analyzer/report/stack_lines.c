#include "report/stack_lines.h"

#include <string.h>

#include "base/each.h"

struct stack_lines {
    const char *indent;
    GPtrArray *by_frame; /* where its line lies in text: the offset, then 16 bits of length */
    GString *text;
    size_t pending; /* a call to stdio for each line would cost more than copying it */
    char buffer[UINT16_MAX];
};

struct stack_lines *stack_lines_new(const char *indent)
{
    struct stack_lines *lines = g_new(struct stack_lines, 1);
    lines->indent = indent;
    lines->by_frame = g_ptr_array_new();
    lines->text = g_string_new(nullptr);
    lines->pending = 0;
    return lines;
}

void stack_lines_free(struct stack_lines *lines)
{
    if (!lines)
        return;
    g_ptr_array_unref(lines->by_frame);
    g_string_free(lines->text, TRUE);
    g_free(lines);
}

static void append_line(GString *out, const char *indent, const struct frame *frame)
{
    g_string_append(g_string_append(g_string_append(out, indent), "at "), frame->function);
    g_string_append_c(out, '(');
    if (frame->line == LINE_NATIVE)
        g_string_append(out, "Native Method");
    else
        g_string_append(out, frame->file ?: frame->module ?: "Unknown Source");
    if (frame->file && frame->line > 0)
        g_string_append_printf(out, ":%d", frame->line);
    g_string_append(out, ")\n");
}

static void flush(struct stack_lines *lines, FILE *out)
{
    fwrite_unlocked(lines->buffer, 1, lines->pending, out);
    lines->pending = 0;
}

static void write_frame(struct stack_lines *lines, FILE *out, const struct frame *frame)
{
    uint64_t span = from_key(*memo_slot(lines->by_frame, frame->number));
    if (!span) {
        size_t start = lines->text->len;
        append_line(lines->text, lines->indent, frame);
        span = start << 16 | MIN(lines->text->len - start, UINT16_MAX);
        *memo_slot(lines->by_frame, frame->number) = as_key(span);
    }
    size_t length = span & UINT16_MAX;
    if (length > sizeof lines->buffer - lines->pending)
        flush(lines, out);
    memcpy(lines->buffer + lines->pending, lines->text->str + (span >> 16), length);
    lines->pending += length;
}

void stack_lines_write(struct stack_lines *lines, FILE *out, const struct stack *stack,
                       const char *after_top)
{
    if (stack->depth > 0)
        write_frame(lines, out, stack->frames[0]);
    if (*after_top) {
        flush(lines, out);
        fputs_unlocked(after_top, out);
    }
    for (unsigned at = 1; at < stack->depth; at++)
        write_frame(lines, out, stack->frames[at]);
    flush(lines, out);
    if (stack_end_reason(stack->end))
        fprintf(out, "%s... (%s)\n", lines->indent, stack_end_reason(stack->end));
}
