/* Rules and facts to findings. It remembers how long each case has held. */
#pragma once

#include "model/diagnosis.h"

/** @book must outlive the engine and its findings. */
struct engine *engine_new(const struct rulebook *book);
void engine_free(struct engine *engine);
typedef struct engine Engine;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

/** Adds the findings, the rules not checked and the suspicion, and puts the worst pools first. */
void engine_judge(struct engine *engine, struct diagnosis *diagnosis);
