/* The processes that are worth a look, for the layers above the pipeline. */
#pragma once

// Gives processes_list() and struct process_entry.
#include "target/processes.h"
