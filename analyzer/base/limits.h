/* Bounds on what a target or a file can make poolscope do. docs/limits.md explains them. */
#pragma once

#include <stdint.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
};

enum {
    MAX_THREADS = 1 << 23,
    MAX_STACK_DEPTH = 8192,
    MAX_STACK_BYTES = 16 << 20,
    MAX_INLINE_DEPTH = 256,
    MAX_NAME_CHARS = 512,
    MAX_CLASSES = 1 << 20,
    MAX_CLASS_DEPTH = 256,
    MAX_TABLE_ENTRIES = 1 << 14,
    MAX_QUEUE_TASKS = 1 << 24,
    MAX_QUEUE_TASKS_NAMED = 2000,
    MAX_WAIT_NODES = 1 << 16,
    MAX_WAIT_EDGES = 512,
    MAX_STAGE_DEPTH = 512,
    MAX_STAGE_DEPENDENTS = 4096,
    MAX_STAGE_STEPS = 1 << 22,
    MAX_READER_PROBES = 1 << 20,
    MAX_HOLDER_OBJECTS = 1 << 20,
    MAX_RESOURCE_ITEMS = 1 << 16,
    MAX_THREAD_LOCAL_SLOTS = 1 << 18,
    MAX_THREAD_LOCAL_THREADS = 1 << 17,
    MAX_THREAD_LOCAL_KEYS = 1 << 16,
    MAX_KEY_SEARCH_OBJECTS = 60000,
    MAX_VALUE_OBJECTS = 50000,
    MAX_POOL_VALUE_OBJECTS = 400000,
    MAX_CACHE_PAGES = 6144,
    MAX_ENDED_ALERTS = 1000,
    MAX_RUNNING_CAPTURES = 16,
    MAX_REMEMBERED_THREADS = 50000,
    MAX_LABEL_CHARS = 100,
    MAX_LABEL_SIBLINGS = 8,
    MAX_POOL_LABELS = 64,
    MAX_THREAD_SEARCHES = 1 << 17,
    MAX_REACHED_OBJECTS = 1 << 22,
    MAX_FAILURE_KINDS = 1000,
    MAX_TAGS = 256,
    MAX_RULE_FILE_BYTES = 4 << 20,
    MAX_YAML_DEPTH = 32,
    MAX_YAML_ALIASES = 2000,
    MAX_YAML_KEYS = 1024,
    MAX_YAML_NODES = 1 << 20,
    MAX_RULES = 2000,
    MAX_ENDED_FINDINGS = 32,
    MAX_TREND_POINTS = 512,
};

/* Text dumps and recordings. */
enum {
    MAX_LINE_BYTES = 16 << 20, /* a longer line is read in pieces */
    MAX_PREFIX_BYTES = 400,
    MAX_JSON_THREAD_BYTES = 16 << 20,
    MAX_HEADER_BYTES = 4096, /* of a thread's header that runs over several lines */
    MAX_CLASS_INIT_SUSPECTS = 8,
    MAX_HEADER_LINES = 8,
    MAX_LOG_NESTING = 2,          /* JSON log records within each other */
    MAX_UNBROKEN_BYTES = 1 << 30, /* of a stream without a line end */
    MAX_EXPANSION = 500,          /* of a compressed text, once it is past either of these: */
    MAX_BARREN_BYTES = 128 << 20, /* unpacked since its last dump */
    MAX_SWOLLEN_MEGABYTES = 4096, /* unpacked in all */
    MAX_DUMPS = 1 << 20,
    MAX_SENTENCE_BYTES = 1 << 16,
    MAX_SAMPLE_BYTES = 1 << 28,
    MAX_SAMPLE_ROWS = 1 << 24, /* of all its lists together */
    MAX_LIST_DEPTH = 8,
    MAX_READ_AHEAD_BYTES = 32 << 20,
    MAX_DEFINED_BYTES = 1 << 30, /* of all the different texts, frames and stacks */
};

/* What the dashboard keeps and lists. */
enum {
    // Small, because inside a container this memory counts against the target's own limit.
    MAX_HISTORY_BYTES = 48 << 20,
    MAX_TRACE_BYTES = 16 << 20,
    MAX_HISTORY_SAMPLES = 3600,
    MAX_LISTED_VIRTUAL_THREADS = 2000,
    MAX_QUERY_BYTES = 1024,
    MAX_VIEW_DEPTH = 64,
};

/* JVMs. */
constexpr uint64_t MAX_HEAP_BYTES = UINT64_C(1) << 44;
constexpr uint64_t MAX_VALUE_BYTES = UINT64_C(1) << 42;

enum {
    MAX_PLATFORM_THREADS = 1 << 20,
    MAX_METHODS = 1 << 16, /* this and the next three are the class file format's own */
    MAX_FIELDS = 1 << 16,
    MAX_STATICS = 1 << 16,
    MAX_LINE_ENTRIES = 1 << 16,
    MAX_REGIONS = 1 << 22,
    MAX_GRANULES = 1 << 23,
    MAX_QUEUES = 1 << 16,
    MAX_SCOPE_DEPTH = 1024,
    MAX_CHAIN_NODES = 4096,
};

/* Python processes. */
enum {
    MAX_PYTHON_FRAMES = 1 << 17,
    MAX_INTERPRETERS = 1024,
    MAX_CODE_TABLE_BYTES = 4 << 20,
    MAX_TYPE_SLOTS = 1024,
    MAX_NAMESPACE_ENTRIES = 1 << 16,
    MAX_QUEUE_TASKS_SEARCHED = 1 << 20,
    MAX_PYTHON_TASK_WRAPPERS = 16,
};

/* Cores, and the files that a target maps. */
enum {
    MAX_SEGMENTS = 1 << 22,
    MAX_NOTE_BYTES = 64 << 20,
    MAX_IMAGE_BYTES = 256 << 20,
    MAX_SYMBOL_CHARS = 8192, /* the demangler's stack grows with this */
    MAX_DEMANGLED_CHARS = 1 << 18,
    MAX_DWARF_NESTING = 64,
    MAX_COMMAND_BYTES = 1 << 20,
};
