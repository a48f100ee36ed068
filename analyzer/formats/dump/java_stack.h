/* What the JDK's own frames tell about a thread, where a dump does not say it. */
#pragma once

#include "model/snapshot.h"

enum java_blocking {
    JAVA_NOT_BLOCKING,
    JAVA_PARKS,
    JAVA_OBJECT_WAIT,
    JAVA_SLEEPS,
};

enum java_blocking java_stack_blocking(const struct stack *stack);

/** THREAD_UNKNOWN unless it parks, sleeps or is in Object.wait: it may run, or want a monitor. */
enum thread_state java_stack_state(const struct stack *stack);

/** Whether one of its innermost frames, which belong to the wait, ends with @suffix. */
bool java_stack_waits_in(const struct stack *stack, const char *suffix);

/** Whether a virtual thread is mounted on top of it. */
bool java_stack_carries(const struct stack *stack);

/** For a virtual thread. Sets @frame where the stack shows the one that pins it. */
enum pin java_stack_pin(const struct stack *stack, const struct frame **frame);
