/* Chains of CompletableFuture stages. They link only forwards, from a source to its dependents. */
#pragma once

#include "runtime/hotspot/concurrent/awaited.h"

/** The wait for @future, added if it is new. nullptr if there is no room. */
struct awaited *stages_await(struct waiting *waiting, oop future);

/** Links the stages from @future to those that threads await. nullptr if it leads to none. */
struct awaited *stages_follow(struct waiting *waiting, oop future);
