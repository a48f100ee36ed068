/* The objects that threads wait for, during one attempt at reading the waits. */
#pragma once

#include "runtime/hotspot/concurrent/survey.h"

/** One object can be waited for in several ways at once. */
enum aspect {
    ASPECT_EVENT, /* its completion, or a signal */
    ASPECT_MONITOR,
    ASPECT_END, /* of a thread, a class initialiser or the hold on a lock */
    ASPECT_ITEM,
};

/** Someone who refers to an awaited object, and so might end the wait. */
struct guess {
    struct wait_edge edge;
    const struct klass *task; /* of a thread: the class of the task that refers to it; or nullptr */
};

struct awaited {
    struct wait *wait;
    oop object;
    bool sought;   /* tasks are searched for whoever could end the wait */
    bool produced; /* the wait has a certain edge */
    bool remote;   /* a client library's own future: only proof counts */
    bool has_waiter;
    bool has_timer;          /* a task that is not yet due refers to it */
    bool peers_produce;      /* those that wait for it also bring it about, as at a barrier */
    unsigned queued_peers;   /* queued tasks of a waiter's own type that refer to it */
    struct wait_edge peer;   /* to one of those */
    GArray *guesses;         /* struct guess, used only without a certain one; or nullptr */
    GPtrArray *waiter_types; /* struct klass; or nullptr */
};

struct waiting {
    struct survey *survey;
    struct heap *heap;
    unsigned attempt;
    GPtrArray *all; /* struct awaited, by wait->index */
    GHashTable *by_object;
    GHashTable *stages; /* see stages_follow() */
    unsigned stage_steps;
    unsigned reader_probes;
    unsigned open_futures; /* with a waiter, and not yet produced */
    struct monitors *monitors;
};

void awaited_free(struct awaited *awaited);

struct awaited *awaited_find(const struct waiting *waiting, oop object, enum aspect aspect);

/** nullptr once there are MAX_WAIT_NODES of them. */
struct awaited *awaited_add(struct waiting *waiting, oop object, enum aspect aspect,
                            enum wait_kind kind, const char *type);

/** Adds a certain edge. */
void awaited_prove(struct waiting *waiting, struct awaited *awaited, struct wait_edge edge);
void awaited_guess(struct awaited *awaited, struct guess guess);

/** Whether a thread that waits for it runs a task of the class @task. */
bool awaited_by_task(const struct awaited *awaited, const struct klass *task);

/** Turns the guesses into edges, where nothing better was found. */
void awaited_settle(const struct waiting *waiting, struct awaited *awaited);
