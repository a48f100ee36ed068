/* One session's latest samples, and the recordings that findings have started from them. */
#pragma once

#include "base/clock.h"
#include "monitor/vault.h"

constexpr int64_t CAPTURE_BEFORE_NS = 30 * NS_PER_S;
constexpr int64_t CAPTURE_AFTER_NS = 10 * NS_PER_S;

/** @warn is told why a capture is missing or cut short. */
struct captures *captures_new(struct vault *vault, void (*warn)(const char *message));
/** Keeps those in progress, as far as they got. Call it before the session ends. */
void captures_free(struct captures *captures);

/** Remembers a sample, and adds it to those in progress. */
void captures_add(struct captures *captures, struct diagnosis *diagnosis);

/** Saves the remembered samples at once. Gives the path, until the next call; or nullptr. */
const char *captures_start(struct captures *captures, const struct event *event);

bool captures_in_progress(const struct captures *captures);
