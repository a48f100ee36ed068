#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/allocator.h"
#include "cli/options.h"
#include "cli/output.h"
#include "model/verdict.h"

/* GLib would end in a core dump, and a runbook would get a status that it does not know. */
static void exit_without_memory(const char *domain, GLogLevelFlags level, const char *message,
                                void *data)
{
    const struct options *options = data;
    // The dashboard restores the terminal when the signal comes.
    bool draws = options->command && options->command->id == COMMAND_TOP;
    if (draws || !strstr(message, "failed to allocate")) {
        g_log_default_handler(domain, level, message, nullptr);
        return;
    }
    fputs("poolscope: out of memory; raise its limit, or give it a smaller source\n", stderr);
    _exit(options->probe ? STATUS_OK : STATUS_UNKNOWN);
}

static int run(const struct options *options, GError **error)
{
    if (!options->help && !options->version)
        return output_spares(options->output, options->operands, error)
                   ? options->command->run(options, error)
                   : STATUS_UNKNOWN;
    struct output output;
    output_open(&output, nullptr, nullptr);
    if (options->help)
        options_write_help(output.file, options->command);
    else
        fputs("poolscope " POOLSCOPE_VERSION "\n", output.file);
    return output_close(&output, error) ? STATUS_OK : STATUS_UNKNOWN;
}

int main(int argc, char **argv)
{
    static char buffer[64 << 10];
    g_autoptr(GError) error = nullptr;
    struct options options = {};
    allocator_tune();
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, exit_without_memory, &options);
    // Both become errors of write(), which are then reported with the right status.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (!isatty(STDOUT_FILENO))
        setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    int status =
        options_parse(&options, argc, argv, &error) ? run(&options, &error) : STATUS_UNKNOWN;
    if (error)
        output_complain(error->message);
    options_clear(&options);
    return status;
}
