/* The samples so far, within a budget: the older they are, the fewer are kept whole. */
#pragma once

#include "tui/feed/sample.h"
#include "tui/feed/trace.h"

struct entry {
    struct moment moment;
    enum severity severity; /* of its worst finding */
    uint64_t findings;      /* differs between two entries if their findings do */
    struct trace trace;
    struct sample *sample; /* nullptr once it has been thinned out */
};

struct history {
    GPtrArray *entries;     /* oldest first; the newest is always whole */
    struct entry *shown;    /* stays whole; or nullptr */
    struct entry *replaced; /* it may still be on screen */
    bool even;              /* old samples matter as much as new ones, as in a file */
    size_t sample_bytes;
    size_t trace_bytes;
};

/** Takes @verdict, which follows the newest entry of @history. */
struct entry *entry_new(struct verdict *verdict, const struct history *history);

struct history *history_new(void);
void history_free(struct history *history);

/** An @entry of the same sample as the newest replaces that one. This may happen once. */
void history_add(struct history *history, struct entry *entry);
/** nullptr if there is none yet. */
struct entry *history_newest(const struct history *history);
/** Gets back within the budget. Returns the samples let go, for the caller to unref at leisure. */
GPtrArray *history_trim(struct history *history);

/** The position of the first entry that is of sample @number or later; else of the newest. */
unsigned history_position(const struct history *history, unsigned number);
/** The next whole entry from @entry on, in @direction (1 or -1); nullptr at the end. */
struct entry *history_step(const struct history *history, const struct entry *entry, int direction);
