#include "cli/console.h"
#include "cli/exec_command.h"
#include "cli/files.h"
#include "cli/help.h"
#include "cli/work.h"
#include "os/signals.h"
#include "os/standard_streams.h"

#include <string.h>
#include <unistd.h>

static enum exit_status print_about(enum command command)
{
    struct output output = {.path = "-"};
    for (size_t i = 0; command == COMMAND_HELP && help_sections[i]; i++)
        fputs(help_sections[i], stdout);
    if (command == COMMAND_VERSION)
        printf("testglean %s\n", tg_version());
    output_note(&output, fflush(stdout) == 0 && !ferror(stdout) ? TG_OK : TG_ERROR_OUTPUT);
    return output.failed ? EXIT_TROUBLE : EXIT_FINE;
}

/* Whether any output is left to write. One that would replace an input is refused. */
static bool check_outputs(const struct arguments *arguments)
{
    bool has_usable = false;
    for (size_t o = 0; o < arguments->output_count; o++) {
        struct output *output = &arguments->outputs[o];
        output_check(output);
        for (size_t i = 0; !arguments->exec && i < arguments->input_count; i++) {
            const char *const input = arguments->inputs[i];
            struct file_status status;
            if ((strcmp(input, "-") == 0 ? descriptor_status(STDIN_FILENO, &status) : path_status(input, &status)) &&
                output_meets_input(output, &status)) {
                console_error(input, INPUT_IS_OUTPUT);
                return false;
            }
        }
        has_usable |= !output->failed;
    }
    return has_usable;
}

static int obey(const struct arguments *arguments)
{
    console_start(!arguments->quiet, !arguments->quiet && !arguments->tee && !arguments->exec);
    tg_options_on_diagnostic(arguments->options, console_diagnostic, NULL);
    if (arguments->command == COMMAND_HELP || arguments->command == COMMAND_VERSION)
        return (int)print_about(arguments->command);
    if (!check_outputs(arguments))
        return EXIT_TROUBLE;
    if (arguments->exec)
        return exec_command(arguments);
    struct intake intake = intake_new(arguments);
    return (int)work(&intake);
}

int main(int argc, char **argv)
{
    /* A diagnostic then goes out in one write, whole among those of parallel workers. */
    static char diagnostics[BUFSIZ];
    setvbuf(stderr, diagnostics, _IOLBF, sizeof diagnostics);
    streams_prepare();
    signals_start();

    struct arguments arguments;
    const int status = arguments_parse(&arguments, argc, argv) ? obey(&arguments) : EXIT_TROUBLE;
    arguments_free(&arguments);
    signals_finish();
    return status;
}
