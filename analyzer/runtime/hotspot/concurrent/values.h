/* Measures thread-local values. Of their contents only a salted hash leaves this file. */
#pragma once

#include "runtime/hotspot/concurrent/survey.h"

struct local_value {
    oop object;
    unsigned owner; /* tells the threads of a batch apart */
    uint64_t key;   /* see key_id(); 0 if it was collected */
    struct thread_local local;
};

/**
 * Fills the size, emptiness and fingerprint of each of @values (struct local_value). What several
 * owners reach is nobody's. Returns how much of @budget, in objects, that took.
 */
unsigned values_measure(const struct survey *survey, GArray *values, unsigned budget,
                        uint64_t salt);
