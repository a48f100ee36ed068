/* Follows what an encoder wrote, trusting none of it. After a failure it can only be freed. */
#pragma once

#include "base/cursor.h"
#include "model/snapshot.h"

struct decoder *decoder_new(struct names *names);
void decoder_free(struct decoder *decoder);

bool decoder_define(struct decoder *decoder, struct cursor *definitions);

/** The next snapshot, which the caller frees; NULL if the bytes make no sense. */
struct snapshot *decoder_apply(struct decoder *decoder, struct cursor *changes);

/** The twin of encoder_restart(). */
void decoder_restart(struct decoder *decoder);
