/* Arrays whose elements each begin with two addresses: a start, and an end that is not included. */
#pragma once

#include "target/target.h"

void ranges_sort(GArray *ranges);

/** The last of the sorted @ranges to start at or before @address, if it holds it; or nullptr. */
void *ranges_find(const GArray *ranges, remote_addr address);
