/* Lists without links are immutable, and so are shared where the others are copied. */
#include "formats/recording/flat.h"

#include "base/tally.h"

static_assert(offsetof(struct thread, index) == 0 && offsetof(struct executor, index) == 0 &&
              offsetof(struct wait, index) == 0);

static GArray *share(GArray *list)
{
    return list ? g_array_ref(list) : nullptr;
}

static void share_lists(const struct table *table, void *const *rows, size_t count)
{
    FOR_EACH_FIELD (field, table) {
        for (size_t i = 0; field->type == FIELD_LIST && i < count; i++)
            share(*field_list(field, rows[i]));
    }
}

static void unlink_row(const struct table *table, void *row)
{
    FOR_EACH_FIELD (field, table) {
        const unsigned *index = field_is_link(field) ? field_pointer(field, row) : nullptr;
        if (index)
            field_set(field, row, *index + 1);
    }
}

static GArray *flatten(const struct table *table, const GPtrArray *objects)
{
    GArray *list = g_array_sized_new(FALSE, FALSE, (guint)table->row_size, objects->len);
    for (size_t i = 0; i < objects->len; i++) {
        g_array_append_vals(list, objects->pdata[i], 1);
        unlink_row(table, table_row(table, list, i));
    }
    share_lists(table, objects->pdata, objects->len);
    return list;
}

void flat_from_snapshot(struct flat *flat, const struct snapshot *snapshot)
{
    *flat = (struct flat){.head = *snapshot};
    flat->head.notes = flat->head.threads = flat->head.executors = flat->head.waits = nullptr;
    unlink_row(&flat_table, flat);
    share_lists(&flat_table, (void *const[]){flat}, 1);
    flat->notes =
        g_array_append_vals(ARRAY_OF(void *), snapshot->notes->pdata, snapshot->notes->len);
    flat->threads = flatten(&thread_table, snapshot->threads);
    flat->executors = flatten(&executor_table, snapshot->executors);
    flat->waits = flatten(&wait_table, snapshot->waits);
    FOR_EACH_VALUE (struct wait, wait, flat->waits) {
        GArray *shared = wait->edges;
        wait->edges = g_array_append_vals(ARRAY_OF(struct wait_edge), shared->data, shared->len);
        g_array_unref(shared);
        FOR_EACH_VALUE (struct wait_edge, edge, wait->edges)
            unlink_row(&edge_table, edge);
    }
}

static void inflate(struct snapshot *snapshot, const struct table *table, const GArray *list,
                    GPtrArray *objects)
{
    for (unsigned i = 0; list && i < list->len; i++) {
        // The snapshot keeps its threads in blocks of its own.
        if (table == &thread_table)
            snapshot_add_thread(snapshot);
        else
            g_ptr_array_add(objects, g_malloc(table->row_size));
        unsigned *index = memcpy(objects->pdata[i], table_row(table, list, i), table->row_size);
        *index = i;
    }
    share_lists(table, objects->pdata, objects->len);
}

static bool link_rows(const struct snapshot *snapshot, const struct table *table, void *const *rows,
                      size_t count)
{
    const GPtrArray *const targets[] = {snapshot->threads, snapshot->executors, snapshot->waits};
    FOR_EACH_FIELD (field, table) {
        const GPtrArray *target =
            field_is_link(field) ? targets[field->type - FIELD_THREAD] : nullptr;
        for (size_t i = 0; target && i < count; i++) {
            uint64_t number = field_get(field, rows[i]);
            if (number > target->len)
                return false;
            if (number)
                field_set(field, rows[i], from_key(target->pdata[number - 1]));
        }
    }
    return true;
}

static bool link_edges(const struct snapshot *snapshot)
{
    FOR_EACH (struct wait, wait, snapshot->waits) {
        FOR_EACH_VALUE (struct wait_edge, edge, wait->edges) {
            if (!!edge->thread + !!edge->executor + !!edge->wait != 1 ||
                !link_rows(snapshot, &edge_table, (void *const[]){edge}, 1))
                return false;
        }
    }
    return true;
}

static void own_lists(struct snapshot *snapshot)
{
    FOR_EACH (struct executor, executor, snapshot->executors)
        executor->queued_types = executor->queued_types ?: ARRAY_OF(struct tally_entry);
    FOR_EACH (struct wait, wait, snapshot->waits) {
        g_autoptr(GArray) shared = wait->edges;
        wait->edges = ARRAY_OF(struct wait_edge);
        if (shared)
            g_array_append_vals(wait->edges, shared->data, shared->len);
    }
}

struct snapshot *flat_to_snapshot(const struct flat *flat)
{
    g_autoptr(Snapshot) snapshot = snapshot_new();
    inflate(snapshot, &thread_table, flat->threads, snapshot->threads);
    inflate(snapshot, &executor_table, flat->executors, snapshot->executors);
    inflate(snapshot, &wait_table, flat->waits, snapshot->waits);
    own_lists(snapshot);
    for (size_t i = 0; flat->notes && i < flat->notes->len; i++)
        g_ptr_array_add(snapshot->notes, g_array_index(flat->notes, void *, i));

    struct flat linked = {.head = flat->head};
    if (!link_rows(snapshot, &flat_table, (void *const[]){&linked}, 1) ||
        !link_rows(snapshot, &thread_table, snapshot->threads->pdata, snapshot->threads->len) ||
        !link_rows(snapshot, &executor_table, snapshot->executors->pdata,
                   snapshot->executors->len) ||
        !link_rows(snapshot, &wait_table, snapshot->waits->pdata, snapshot->waits->len) ||
        !link_edges(snapshot))
        return nullptr;
    share_lists(&flat_table, (void *const[]){&linked}, 1);
    linked.head.notes = snapshot->notes;
    linked.head.threads = snapshot->threads;
    linked.head.executors = snapshot->executors;
    linked.head.waits = snapshot->waits;
    linked.head.blocks = snapshot->blocks;
    linked.head.spare = snapshot->spare;
    linked.head.spare_count = snapshot->spare_count;
    *snapshot = linked.head;
    return g_steal_pointer(&snapshot);
}
