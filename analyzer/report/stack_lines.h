/* A stack as lines of text. Each distinct frame is formatted once. */
#pragma once

#include <stdio.h>

#include "model/names.h"

/** @indent starts each line, and must outlive the result. */
struct stack_lines *stack_lines_new(const char *indent);
void stack_lines_free(struct stack_lines *lines);
typedef struct stack_lines StackLines;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StackLines, stack_lines_free)

/** Writes @stack, with @after_top below its innermost frame, and why it stops short if it does. */
void stack_lines_write(struct stack_lines *lines, FILE *out, const struct stack *stack,
                       const char *after_top);
