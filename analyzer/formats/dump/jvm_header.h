/* The line that starts a thread in a JVM's text dump, in each producer's layout. */
#pragma once

#include <stddef.h>

#include "model/snapshot.h"

enum jvm_layout {
    LAYOUT_HOTSPOT, /* "name" #1 prio=5 tid=0x7f nid=0x1 runnable */
    LAYOUT_MXBEAN,  /* "name" Id=1 WAITING on ..., or "name" - Thread t@1 */
    LAYOUT_PLAIN,   /* "name" WAITING, or with ids that are all 0 */
    LAYOUT_JCMD,    /* #1 "name" virtual WAITING */
    LAYOUT_AGENT,   /* Thread 1: (state = BLOCKED) */
};

struct jvm_header {
    enum jvm_layout layout;
    const char *name; /* points into the line, as does rest */
    size_t name_length;
    const char *rest; /* what follows the name */
    uint64_t id;
    bool has_java_id;
    uint64_t vm_address; /* HotSpot's "tid", or 0 */
    int tid;
    bool daemon;
    bool is_virtual;
    enum thread_state state;
    int64_t cpu_ns;
    int64_t elapsed_ns;
};

bool jvm_header_parse(const char *text, struct jvm_header *header);

/** A quoted name and any words. Only a state, there or on the next line, makes that a header. */
bool jvm_header_parse_plain(const char *text, struct jvm_header *header);

/** Where a header with a quoted name starts in @line, or nullptr. */
const char *jvm_header_find(const char *line);

/** Whether @text starts as a header does, so that its name may go on in the next line. */
bool jvm_header_may_start(const char *text);
