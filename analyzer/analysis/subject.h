/* Making subjects and setting their facts. Each setter takes the reason for an unknown value. */
#pragma once

#include "model/diagnosis.h"

/** Adds a subject without members, whose facts are all unknown. */
struct subject *subject_new(struct diagnosis *diagnosis, enum scope scope, uint64_t key,
                            const char *name);

/** NAN is unknown. */
void set_number(struct subject *subject, enum fact fact, double number, const char *reason);
/** Knows UNKNOWN and UNLIMITED. */
void set_count(struct subject *subject, enum fact fact, int64_t count, const char *reason);
void set_tristate(struct subject *subject, enum fact fact, enum tristate flag, const char *reason);
void set_flag(struct subject *subject, enum fact fact, bool flag);
/** nullptr is unknown. @text must outlive the diagnosis. */
void set_text(struct subject *subject, enum fact fact, const char *text, const char *reason);

/** Gives @reason for each fact from @first to @last that is still unknown. */
void set_reason(struct subject *subject, enum fact first, enum fact last, const char *reason);

/** NAN for UNKNOWN, INFINITY for UNLIMITED. */
double number_of(int64_t count);
/** NAN where @whole is not above 0. */
double ratio_of(double part, double whole);

void subject_blame(struct diagnosis *diagnosis, struct subject *subject, struct pool *pool);
