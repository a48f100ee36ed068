#include "analysis/graph.h"

#include "base/each.h"

struct edge {
    unsigned ends[2];
};

/* The neighbours of node n are nodes[first[n]] up to nodes[first[n + 1]]. */
struct neighbours {
    unsigned *first;
    unsigned *nodes;
};

struct graph {
    unsigned count;
    guint8 *needs;
    unsigned *missing; /* edges that have yet to give way; a node is stuck while any are */
    GArray *edges;
    struct neighbours sides[2]; /* forwards, backwards */
};

struct graph *graph_new(unsigned nodes)
{
    struct graph *graph = g_new0(struct graph, 1);
    graph->count = nodes;
    graph->needs = g_new0(guint8, nodes + 1);
    graph->missing = g_new0(unsigned, nodes + 1);
    graph->edges = ARRAY_OF(struct edge);
    return graph;
}

void graph_free(struct graph *graph)
{
    if (!graph)
        return;
    for (size_t side = 0; side < 2; side++) {
        g_free(graph->sides[side].first);
        g_free(graph->sides[side].nodes);
    }
    g_array_unref(graph->edges);
    g_free(graph->missing);
    g_free(graph->needs);
    g_free(graph);
}

void graph_set_need(struct graph *graph, unsigned node, enum need need)
{
    graph->needs[node] = (guint8)need;
}

void graph_add_edge(struct graph *graph, unsigned from, unsigned to)
{
    struct edge edge = {{from, to}};
    g_array_append_val(graph->edges, edge);
    graph->missing[from]++;
}

bool graph_has_edges(const struct graph *graph, unsigned node)
{
    return graph->missing[node] > 0;
}

static void index_side(struct graph *graph, size_t side)
{
    unsigned *first = g_new0(unsigned, graph->count + 2);
    unsigned *nodes = g_new(unsigned, graph->edges->len + 1);
    FOR_EACH_VALUE (const struct edge, edge, graph->edges)
        first[edge->ends[side] + 2]++;
    for (unsigned node = 0; node < graph->count; node++)
        first[node + 2] += first[node + 1];
    FOR_EACH_VALUE (const struct edge, edge, graph->edges)
        nodes[first[edge->ends[side] + 1]++] = edge->ends[!side];
    graph->sides[side] = (struct neighbours){first, nodes};
}

bool graph_solve(struct graph *graph)
{
    index_side(graph, 0);
    index_side(graph, 1);
    const struct neighbours *backwards = &graph->sides[1];
    g_autofree unsigned *moving = g_new(unsigned, graph->count + 1);
    unsigned count = 0;
    for (unsigned node = 0; node < graph->count; node++) {
        if (graph->needs[node] != NEED_ALL)
            graph->missing[node] = graph->needs[node] == NEED_ANY;
        if (graph->missing[node] == 0)
            moving[count++] = node;
    }
    for (unsigned i = 0; i < count; i++) {
        for (unsigned at = backwards->first[moving[i]]; at < backwards->first[moving[i] + 1];
             at++) {
            unsigned waiter = backwards->nodes[at];
            if (graph->missing[waiter] > 0 && --graph->missing[waiter] == 0)
                moving[count++] = waiter; // NOLINT(*.ArrayBound): each node is added once
        }
    }
    return count < graph->count;
}

bool graph_is_stuck(const struct graph *graph, unsigned node)
{
    return graph->missing[node] > 0;
}

/* Appends to @found, in the order in which a depth-first walk from @root leaves them. */
static void walk(const struct graph *graph, const struct neighbours *side, unsigned root,
                 GHashTable *seen, GArray *found)
{
    if (!graph_is_stuck(graph, root) || !g_hash_table_add(seen, as_key(root + 1)))
        return;
    g_autoptr(GArray) path = ARRAY_OF(struct edge);
    struct edge step = {{root, side->first[root]}};
    g_array_append_val(path, step);
    while (path->len > 0) {
        struct edge *top = &g_array_index(path, struct edge, path->len - 1);
        if (top->ends[1] == side->first[top->ends[0] + 1]) {
            g_array_append_val(found, top->ends[0]);
            g_array_set_size(path, path->len - 1);
            continue;
        }
        unsigned next = side->nodes[top->ends[1]++];
        if (graph_is_stuck(graph, next) && g_hash_table_add(seen, as_key(next + 1))) {
            step = (struct edge){{next, side->first[next]}};
            g_array_append_val(path, step);
        }
    }
}

static int ascending(const void *left, const void *right)
{
    unsigned a = *(const unsigned *)left;
    unsigned b = *(const unsigned *)right;
    return (a > b) - (a < b);
}

/* Kosaraju's method. No node has an edge to itself, so a cycle has two nodes or more. */
GPtrArray *graph_cycles(const struct graph *graph)
{
    GPtrArray *cycles = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) seen = address_table_new(nullptr);
    g_autoptr(GArray) order = ARRAY_OF(unsigned);
    g_autoptr(GArray) found = ARRAY_OF(unsigned);
    for (unsigned node = 0; node < graph->count; node++)
        walk(graph, &graph->sides[0], node, seen, order);
    g_hash_table_remove_all(seen);
    for (guint i = order->len; i-- > 0;) {
        g_array_set_size(found, 0);
        walk(graph, &graph->sides[1], g_array_index(order, unsigned, i), seen, found);
        g_array_sort(found, ascending);
        if (found->len > 1)
            g_ptr_array_insert(cycles, 0, g_array_copy(found));
    }
    return cycles;
}

GArray *graph_reach(const struct graph *graph, const GArray *nodes, bool backwards)
{
    GArray *found = ARRAY_OF(unsigned);
    g_autoptr(GHashTable) seen = address_table_new(nullptr);
    FOR_EACH_VALUE (const unsigned, node, nodes)
        walk(graph, &graph->sides[backwards], *node, seen, found);
    g_array_sort(found, ascending);
    return found;
}
