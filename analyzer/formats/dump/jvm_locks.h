/* The lines about locks among a thread's frames, in the words of each producer. */
#pragma once

#include "formats/dump/java_dump.h"

/**
 * Reads one such line for the last thread, or returns false. @in_synchronizers is where the caller
 * keeps, for each thread, that the list of its java.util.concurrent locks has begun.
 */
bool jvm_locks_read_line(struct java_dump *java, const char *text, bool *in_synchronizers);

/** Reads the "on a.b.Type@1f owned by "name" Id=2" that can follow a thread's state. */
void jvm_locks_read_after_state(struct java_dump *java, const char *text);
