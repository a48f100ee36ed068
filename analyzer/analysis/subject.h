/* Making subjects and setting their facts. Each setter takes the reason for an unknown value. */
#pragma once

#include <math.h>

#include "model/diagnosis.h"

/** Adds a subject without members, whose facts are all unknown. */
struct subject *subject_new(struct diagnosis *diagnosis, enum scope scope, uint64_t key,
                            const char *name);

/** The same for one thread, which is its only member. */
struct subject *subject_of_thread(struct diagnosis *diagnosis, struct member *member);

/** NAN for UNKNOWN, INFINITY for UNLIMITED. */
static inline double number_of(int64_t count)
{
    if (count == UNLIMITED)
        return INFINITY;
    return count < 0 ? (double)NAN : (double)count;
}

/** NAN where @whole is not above 0. */
static inline double ratio_of(double part, double whole)
{
    return whole > 0 ? part / whole : (double)NAN;
}

/** NAN is unknown. */
static inline void set_number(struct subject *subject, enum fact fact, double number,
                              const char *reason)
{
    *subject_slot(subject, fact) = (struct value){!isnan(number), number, reason};
}

/** Knows UNKNOWN and UNLIMITED. */
static inline void set_count(struct subject *subject, enum fact fact, int64_t count,
                             const char *reason)
{
    set_number(subject, fact, number_of(count), reason);
}

static inline void set_tristate(struct subject *subject, enum fact fact, enum tristate flag,
                                const char *reason)
{
    set_count(subject, fact, flag == TRI_UNKNOWN ? UNKNOWN : flag == TRI_YES, reason);
}

static inline void set_flag(struct subject *subject, enum fact fact, bool flag)
{
    set_number(subject, fact, flag, nullptr);
}

/** nullptr is unknown. @text must outlive the diagnosis. */
static inline void set_text(struct subject *subject, enum fact fact, const char *text,
                            const char *reason)
{
    *subject_slot(subject, fact) = (struct value){.known = text != nullptr, .text = text ?: reason};
}

/** Gives @reason for each fact from @first to @last that is still unknown. */
void set_reason(struct subject *subject, enum fact first, enum fact last, const char *reason);

void subject_blame(struct diagnosis *diagnosis, struct subject *subject, struct pool *pool);
