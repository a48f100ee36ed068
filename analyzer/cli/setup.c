#include "base/clock.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "pipeline/rulebook.h"

static constexpr int64_t RUNNING_WAIT_NS = 100 * NS_PER_MS;
static constexpr int64_t USUAL_HORIZON_NS = 10 * NS_PER_S;

struct setup *setup_new(const struct options *options, bool diagnose, GError **error)
{
    if (options->sysroot && !g_file_test(options->sysroot, G_FILE_TEST_IS_DIR)) {
        fail(error, ERROR_USAGE, "--sysroot: %s is not a directory", options->sysroot);
        return nullptr;
    }
    struct rulebook_request request = {options->rules, options->ignores, !diagnose};
    struct rulebook *book = rulebook_load(&request, error);
    if (!book)
        return nullptr;
    struct setup *setup = g_new(struct setup, 1);
    setup->book = book;
    setup->session = (struct session_setup){
        .book = book,
        .plan = {.diagnose = diagnose,
                 .native = options->native,
                 .stop = options->stop,
                 .scan_heap = options->scan_heap,
                 .running_wait_ns = RUNNING_WAIT_NS},
        .sysroot = options->sysroot,
        .pools = options->pools,
        .horizon_ns = MAX(USUAL_HORIZON_NS, options->window_ns),
        .skims = options->command->id & (COMMAND_TOP | COMMAND_CHECK | COMMAND_STACKS),
        .progress = progress_show,
    };
    return setup;
}

void setup_free(struct setup *setup)
{
    if (setup)
        rulebook_free(setup->book);
    g_free(setup);
}
