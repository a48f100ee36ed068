/* Arrays whose elements each begin with two addresses: a start, and an end that is not included. */
#pragma once

#include "target/target.h"

/* These two look at starts alone, so the elements need no end. */
void ranges_sort(GArray *ranges);
/** The last of the sorted @ranges to start at or before @address; or nullptr. */
void *ranges_last_from(const GArray *ranges, remote_addr address);

/** As ranges_last_from(), if that range holds @address. */
void *ranges_find(const GArray *ranges, remote_addr address);
