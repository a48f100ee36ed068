/* Bounds on what a target or a file can make poolscope do. docs/limits.md explains them. */
#pragma once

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
    MAX_STAGE_DEPTH = 512,
    MAX_RESOURCE_ITEMS = 1 << 16,
    MAX_THREAD_LOCAL_SLOTS = 1 << 18,
    MAX_VALUE_OBJECTS = 50000,
    MAX_POOL_VALUE_OBJECTS = 400000,
    MAX_CACHE_PAGES = 6144,
    MAX_TAGS = 256,
    MAX_RULE_FILE_BYTES = 4 << 20,
    MAX_YAML_DEPTH = 32,
    MAX_YAML_ALIASES = 2000,
    MAX_YAML_NODES = 1 << 20,
    MAX_RULES = 2000,
};
