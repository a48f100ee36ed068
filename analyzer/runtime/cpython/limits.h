/* Bounds on what a Python process can make poolscope do. */
#pragma once

#include "base/limits.h"

enum {
    MAX_PYTHON_FRAMES = 1 << 17,
    MAX_INTERPRETERS = 1024,
    MAX_CODE_TABLE_BYTES = 4 << 20,
    MAX_TYPE_SLOTS = 1024,
    MAX_NAMESPACE_ENTRIES = 1 << 16,
    MAX_QUEUE_TASKS_SEARCHED = 1 << 20,
    MAX_TASK_WRAPPERS = 16,
};
