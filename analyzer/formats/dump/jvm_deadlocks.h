/* The JVM's own "Found one Java-level deadlock" section, as a source of lock owners. */
#pragma once

#include "formats/dump/java_dump.h"

struct jvm_deadlocks;

struct jvm_deadlocks *jvm_deadlocks_new(struct java_dump *java);

/** False for a line that is no part of such a section. */
bool jvm_deadlocks_read_line(struct jvm_deadlocks *deadlocks, const char *text);

/** A frame of the stack that the section repeats. */
void jvm_deadlocks_add_frame(struct jvm_deadlocks *deadlocks, const struct frame *frame);

/** Tells each waiter its lock's owner, adds the threads that only the section shows, and frees. */
void jvm_deadlocks_finish(struct jvm_deadlocks *deadlocks);
