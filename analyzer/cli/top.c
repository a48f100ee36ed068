/* `poolscope top`: the dashboard. */
#include "base/clock.h"
#include "cli/commands.h"
#include "tui/tui.h"

int command_top(const struct options *options, GError **error)
{
    // A slow sample may still be using it when the dashboard returns, so it lasts until the exit.
    static struct setup *volatile setup;
    setup = setup_new(options, true, error);
    if (!setup)
        return STATUS_UNKNOWN;
    int64_t interval_ns = options->interval_ns == UNKNOWN ? NS_PER_S : options->interval_ns;
    // Rates look back over several samples, however far apart those are.
    setup->session.horizon_ns = MAX(setup->session.horizon_ns, 3 * interval_ns);
    return tui_run(options->operands, &setup->session, interval_ns, error) ? STATUS_OK
                                                                           : STATUS_UNKNOWN;
}
