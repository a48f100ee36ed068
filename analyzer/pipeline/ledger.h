/* When each finding started and ended, and how each pool has fared. */
#pragma once

#include "model/verdict.h"

struct ledger *ledger_new(bool keep_trends);
void ledger_free(struct ledger *ledger);

/** Takes a reference to @diagnosis, the latest. */
void ledger_enter(struct ledger *ledger, struct diagnosis *diagnosis);

/** Adds the episodes and trends to @verdict; see session_verdict() for @last. */
void ledger_report(const struct ledger *ledger, struct verdict *verdict, bool last);
