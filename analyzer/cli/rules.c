/* `poolscope rules`: loads the rules, which validates the user's, and explains them. */
#include "report/rules.h"

#include <string.h>

#include "cli/commands.h"
#include "cli/output.h"

static bool write_rules(const struct options *options, const struct rulebook *book, GError **error)
{
    const char *id = options->operands[0];
    bool facts = id && strcmp(id, "facts") == 0;
    struct output output;
    if (id && options->operands[1])
        return fail(error, ERROR_USAGE, "rules explains one rule at a time");
    if ((id && !facts && !rulebook_require(book, id, error)) ||
        !output_open(&output, options->output, error))
        return false;
    if (facts)
        report_facts(output.file, book);
    else if (id)
        report_rule(output.file, rulebook_find(book, id));
    else if (options_format_is(options, "markdown"))
        report_reference(output.file, book);
    else
        report_rule_list(output.file, book);
    return output_close(&output, error);
}

int command_rules(const struct options *options, GError **error)
{
    g_autoptr(Setup) setup = setup_new(options, true, error);
    return setup && write_rules(options, setup->book, error) ? STATUS_OK : STATUS_UNKNOWN;
}
