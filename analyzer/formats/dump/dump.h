/* One text dump, while an importer fills it in and afterwards. */
#pragma once

#include "model/snapshot.h"

struct dump {
    struct snapshot *snapshot;
    struct names *names;
    uint64_t line;     /* where it starts */
    int64_t uptime_ns; /* of the process, or UNKNOWN */
    uint64_t identity; /* differs between runs of a program; 0 if unknown */
    bool headless;     /* nothing marks its start, so it may be a few threads that were quoted */
    bool closed;       /* its last line has been read */

    struct thread *thread; /* whose stack is being read, or nullptr */
    GPtrArray *frames;     /* of that stack so far */
    GHashTable *by_id;
};

struct dump *dump_new(struct names *names, uint64_t line);
/** Frees the snapshot too, unless it was taken. */
void dump_free(struct dump *dump);
typedef struct dump Dump;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dump, dump_free)

/** Sanitises, drops the secrets of URLs, bounds and interns. */
const char *dump_text(struct dump *dump, const char *text, size_t length);
/** As dump_text(), for @text up to the first of @stops. */
const char *dump_text_until(struct dump *dump, const char *text, const char *stops);

struct thread *dump_find_thread(const struct dump *dump, uint64_t id);
/** Ends the stack before it, and starts this thread's. Its @name may be nullptr or empty. */
struct thread *dump_add_thread(struct dump *dump, uint64_t id, const char *name);
/** Does nothing between stacks. */
void dump_add_frame(struct dump *dump, const struct frame *frame);
void dump_end_stack(struct dump *dump, enum stack_end end);
/** The text stops in the middle of the dump, and of the stack that is being read. */
void dump_cut_off(struct dump *dump);

void dump_note(struct dump *dump, const char *note);
