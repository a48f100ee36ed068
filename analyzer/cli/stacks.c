/* `poolscope stacks`: one sample of a process, or the last of a file. */
#include "report/stacks.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"

static const struct diagnosis *last_sample(struct session *session, GError **error)
{
    struct diagnosis *last = nullptr;
    struct diagnosis *next = nullptr;
    do {
        if (!session_next(session, &next, error))
            return nullptr;
        last = next ?: last;
    } while (next && session_kind(session) != SOURCE_LIVE);
    return last;
}

static bool write_stacks(const struct options *options, const struct diagnosis *diagnosis,
                         GError **error)
{
    static void (*const writers[])(FILE *, const struct diagnosis *) = {
        report_stacks_text, report_stacks_json, report_stacks_jstack, report_stacks_folded};
    const struct snapshot *snapshot = diagnosis->snapshot;
    struct output output;
    if (diagnosis->no_match)
        return fail(error, ERROR_USAGE, "%s", diagnosis->no_match);
    if (!output_open(&output, options->output, error))
        return false;
    writers[text_index(options->format, options->command->formats)](output.file, diagnosis);
    if (!output_close(&output, error))
        return false;
    FOR_EACH (const char, note, snapshot->notes)
        output_complain(note);
    return !snapshot->incomplete || fail(error, ERROR_UNREADABLE, "%s", snapshot->incomplete);
}

int command_stacks(const struct options *options, GError **error)
{
    if (!options->operands[0]) {
        fail(error, ERROR_USAGE,
             "stacks needs a pid or a file; `poolscope ps` lists the processes");
        return STATUS_UNKNOWN;
    }
    g_autoptr(Setup) setup = setup_new(options, false, error);
    if (!setup)
        return STATUS_UNKNOWN;
    setup->session.plan.once = true;
    g_autoptr(Session) session = session_open(options->operands, &setup->session, error);
    const struct diagnosis *diagnosis = session ? last_sample(session, error) : nullptr;
    return diagnosis && write_stacks(options, diagnosis, error) ? STATUS_OK : STATUS_UNKNOWN;
}
