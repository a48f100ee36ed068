/* Loading the rules, for the layers above the pipeline. */
#pragma once

// Gives rulebook_load() and rulebook_free().
#include "catalog/load.h"
