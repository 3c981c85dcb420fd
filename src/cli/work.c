#include "cli/work.h"

#include "cli/commands.h"
#include "cli/console.h"

enum exit_status work(struct intake *intake)
{
    const struct arguments *arguments = intake->arguments;
    struct intake baseline = intake_new(arguments);
    enum tg_verdict comparison = TG_VERDICT_EMPTY;
    if (arguments->command == COMMAND_DIFF)
        comparison = command_diff(arguments, &baseline, intake);
    else if (arguments->command == COMMAND_HISTORY)
        command_history(arguments, intake);
    else
        command_convert(arguments, intake);
    console_clear_progress();

    const bool has_error = intake->has_error || baseline.has_error;
    bool has_trouble = has_error;
    for (size_t i = 0; i < arguments->output_count; i++) {
        output_finish(&arguments->outputs[i], intake_is_usable(intake));
        has_trouble |= arguments->outputs[i].failed;
    }
    const char *const subject = arguments->input_count == 1 && !arguments->exec ? arguments->inputs[0] : NULL;
    const enum exit_status status = arguments->command == COMMAND_DIFF
                                        ? check_finish_diff(&baseline.check, &intake->check, comparison, has_error)
                                        : check_finish(&intake->check, subject, has_error);
    intake_free(intake);
    intake_free(&baseline);
    return has_trouble ? EXIT_TROUBLE : status;
}
