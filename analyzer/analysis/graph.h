/* The wait graph in the abstract: which nodes can never go on, and the cycles among them. */
#pragma once

#include <glib.h>

enum need {
    NEED_NOTHING,
    NEED_ANY, /* without edges: something that will never come */
    NEED_ALL,
};

struct graph;
struct graph *graph_new(unsigned nodes);
void graph_free(struct graph *graph);
typedef struct graph Graph;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

/** Nodes need nothing until told otherwise. */
void graph_set_need(struct graph *graph, unsigned node, enum need need);
void graph_add_edge(struct graph *graph, unsigned from, unsigned to);
/** Only before graph_solve(). */
bool graph_has_edges(const struct graph *graph, unsigned node);

/** Ends the building. Returns whether any node is stuck. */
bool graph_solve(struct graph *graph);
bool graph_is_stuck(const struct graph *graph, unsigned node);

/** Each largest set of stuck nodes that all wait for each other, as a GArray of unsigned. */
GPtrArray *graph_cycles(const struct graph *graph);

/** @nodes and the stuck nodes that they wait for or, with @backwards, that wait for them. */
GArray *graph_reach(const struct graph *graph, const GArray *nodes, bool backwards);
