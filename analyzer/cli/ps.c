/* `poolscope ps`: the processes that are worth a look. */
#include "cli/commands.h"
#include "cli/output.h"
#include "pipeline/candidates.h"
#include "report/json.h"
#include "report/table.h"

static void write_table(FILE *out, const GPtrArray *entries)
{
    static const char *const titles[] = {"PID", "RUNTIME", "THREADS", "CONTAINER", "PROGRAM"};
    g_autoptr(Table) table = table_new("rlrll");
    g_autoptr(GString) text = g_string_new(nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        table_cell(table, titles[i]);
    FOR_EACH (const struct process_entry, entry, entries) {
        g_string_printf(table_cell(table, nullptr), "%d", entry->pid);
        table_cell(table, entry->runtime);
        g_string_printf(table_cell(table, nullptr), "%d", entry->threads);
        table_cell(table, entry->container ?: "-");
        g_string_append(table_cell(table, entry->program), entry->readable ? "" : " (no access)");
    }
    table_append(text, table);
    fputs(text->str, out);
}

static void write_json(FILE *out, const GPtrArray *entries)
{
    FOR_EACH (const struct process_entry, entry, entries) {
        json_write(out,
                   json_pack("{si ss si ss? ss? sb}", "pid", entry->pid, "runtime", entry->runtime,
                             "threads", entry->threads, "container", entry->container, "program",
                             entry->program, "readable", entry->readable),
                   false);
        fputc('\n', out);
    }
}

int command_ps(const struct options *options, GError **error)
{
    struct output output;
    if (options->operands[0]) {
        fail(error, ERROR_USAGE, "ps takes no source");
        return STATUS_UNKNOWN;
    }
    if (!output_open(&output, options->output, error))
        return STATUS_UNKNOWN;
    g_autoptr(GPtrArray) entries = processes_list();
    (options_format_is(options, "json") ? write_json : write_table)(output.file, entries);
    return output_close(&output, error) ? STATUS_OK : STATUS_UNKNOWN;
}
