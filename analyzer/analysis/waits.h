/* A snapshot's threads, waits and executors as the nodes of a graph, in that order. */
#pragma once

#include "analysis/graph.h"
#include "model/diagnosis.h"

struct reading {
    bool strict;    /* whatever has a way out, or rests on a pattern, can go on */
    bool executors; /* otherwise a queued task is taken to start some day */
};

/** Not yet solved. */
struct graph *waits_graph(const struct diagnosis *diagnosis, struct reading reading);

/* Each is nullptr for a node of another kind. */
struct member *node_member(const struct diagnosis *diagnosis, unsigned node);
const struct wait *node_wait(const struct diagnosis *diagnosis, unsigned node);
const struct executor *node_executor(const struct diagnosis *diagnosis, unsigned node);

unsigned wait_node(const struct diagnosis *diagnosis, const struct wait *wait);
unsigned executor_node(const struct diagnosis *diagnosis, const struct executor *executor);

/** Marks the members that wait for an answer from their own process. */
void waits_find_self_calls(struct diagnosis *diagnosis);

/** Whether more tasks would make @executor add a worker, or that cannot be ruled out. */
bool executor_could_grow(const struct diagnosis *diagnosis, const struct executor *executor);
