/* Follows what an encoder wrote, trusting none of it. After a failure it can only be freed. */
#pragma once

#include "base/cursor.h"
#include "model/snapshot.h"

struct decoder *decoder_new(struct names *names);
void decoder_free(struct decoder *decoder);

bool decoder_define(struct decoder *decoder, struct cursor *definitions);

bool decoder_apply(struct decoder *decoder, struct cursor *changes);

/** What the changes so far come to, which the caller frees; nullptr if that makes no sense. */
struct snapshot *decoder_snapshot(const struct decoder *decoder);

/** The twin of encoder_restart(). */
void decoder_restart(struct decoder *decoder);
