#include <signal.h>
#include <unistd.h>

#include "cli/options.h"
#include "cli/output.h"
#include "model/verdict.h"

static int run(const struct options *options, GError **error)
{
    if (!options->help && !options->version)
        return options->command->run(options, error);
    struct output output;
    output_open(&output, NULL, NULL);
    if (options->help)
        options_write_help(output.file, options->command);
    else
        fputs("poolscope " POOLSCOPE_VERSION "\n", output.file);
    return output_close(&output, error) ? STATUS_OK : STATUS_UNKNOWN;
}

int main(int argc, char **argv)
{
    static char buffer[64 << 10];
    g_autoptr(GError) error = NULL;
    struct options options;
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
