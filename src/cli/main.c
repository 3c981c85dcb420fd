#include "cli/commands.h"
#include "cli/console.h"
#include "cli/files.h"
#include "cli/help.h"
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

static enum exit_status run(const struct arguments *arguments, struct child *child)
{
    struct intake intake = intake_new(arguments, child);
    struct intake baseline = intake;
    enum tg_verdict comparison = TG_VERDICT_EMPTY;
    if (arguments->command == COMMAND_DIFF)
        comparison = command_diff(arguments, &baseline, &intake);
    else if (arguments->command == COMMAND_HISTORY)
        command_history(arguments, &intake);
    else
        command_convert(arguments, &intake);
    console_clear_progress();

    const bool has_error = intake.has_error || baseline.has_error;
    bool has_trouble = has_error;
    for (size_t i = 0; i < arguments->output_count; i++) {
        output_finish(&arguments->outputs[i], intake_is_usable(&intake));
        has_trouble |= arguments->outputs[i].failed;
    }
    const char *const subject = arguments->input_count == 1 ? arguments->inputs[0] : NULL;
    const enum exit_status status = arguments->command == COMMAND_DIFF
                                        ? check_finish_diff(&baseline.check, &intake.check, comparison, has_error)
                                        : check_finish(&intake.check, subject, has_error);
    if (child && !intake.has_run && arguments->allow_empty)
        console_diagnostic(NULL, TG_SEVERITY_WARNING, NULL, 0, "no test run found in what the command printed");
    intake_free(&intake);
    intake_free(&baseline);
    return has_trouble ? EXIT_TROUBLE : status;
}

/* With --check the status is ours. A failed command then passes only if a list of tests can be what excuses it. */
static int run_command(const struct arguments *arguments)
{
    const struct exec_request request = {arguments->exec, arguments->timeout, arguments->timeout_text,
                                         arguments->copies_to_stderr ? STDERR_FILENO : STDOUT_FILENO,
                                         arguments->options};
    struct child child;
    child_start(&child, &request);
    const enum exit_status ours = run(arguments, &child);
    const int its = child_finish(&child);
    const bool may_be_excused =
        arguments_has(arguments, TG_OPTION_EXPECT) || (arguments_has(arguments, TG_OPTION_KNOWN) && its == 1);
    if (its && !arguments->check) {
        signals_forget_closed_pipe();
        return its;
    }
    return its && !may_be_excused && ours != EXIT_TROUBLE ? EXIT_TESTS_FAILED : (int)ours;
}

static int obey(const struct arguments *arguments)
{
    console_start(!arguments->quiet, !arguments->quiet && !arguments->tee);
    tg_options_on_diagnostic(arguments->options, console_diagnostic, NULL);
    if (arguments->command == COMMAND_HELP || arguments->command == COMMAND_VERSION)
        return (int)print_about(arguments->command);
    if (!check_outputs(arguments))
        return EXIT_TROUBLE;
    return arguments->exec ? run_command(arguments) : (int)run(arguments, NULL);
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
