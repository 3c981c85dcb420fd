#include "cli/exec_command.h"

#include "cli/console.h"
#include "cli/work.h"
#include "exec/exec.h"
#include "os/signals.h"

#include <stdlib.h>
#include <string.h>

struct execution {
    const struct arguments *arguments;
    struct copy copy;
    int status;
};

/* The command's output is called "-" in a report, which would mean nothing here. */
static void say(void *user, enum tg_severity severity, const char *source, size_t line, const char *message)
{
    console_diagnostic(user, severity, source && strcmp(source, "-") != 0 ? source : NULL, line, message);
}

static bool is_urgent(void *exec)
{
    return exec_watch(exec);
}

static void show(void *user, struct exec *exec, const char *bytes, size_t size)
{
    struct execution *execution = user;
    if (execution->arguments->tee)
        copy_all(&execution->copy, bytes, size, is_urgent, exec);
}

static void end_output(void *user, struct exec *exec)
{
    struct execution *execution = user;
    copy_end_line(&execution->copy, execution->arguments, is_urgent, exec);
}

static enum exit_status write_report(const struct arguments *arguments, tg_report *report, bool has_error)
{
    if (!report) {
        console_error(NULL, "out of memory");
        return EXIT_TROUBLE;
    }
    struct intake intake = intake_new(arguments);
    intake.given = report;
    intake.has_error = has_error;
    return work(&intake);
}

static bool is_kept_current(const struct output *output)
{
    return !output->stream && !output->failed && output_is_regular_or_new(output->path);
}

/* What goes wrong here is said once, when the final report meets it too. */
static void write_interim(void *user, tg_report *report)
{
    const struct arguments *all = ((const struct execution *)user)->arguments;
    struct arguments arguments = *all;
    arguments.outputs = calloc(all->output_count, sizeof *arguments.outputs);
    arguments.output_count = 0;
    console_mute(true);
    for (size_t i = 0; arguments.outputs && i < all->output_count; i++) {
        const struct output *model = &all->outputs[i];
        if (!is_kept_current(model))
            continue;
        struct output *output = &arguments.outputs[arguments.output_count++];
        *output = (struct output){.path = model->path, .format = model->format, .is_split = model->is_split};
        output_check(output);
    }
    write_report(&arguments, report, false);
    console_mute(false);
    for (size_t i = 0; i < arguments.output_count; i++)
        old_parts_free(&arguments.outputs[i].old_parts);
    free(arguments.outputs);
}

/* With --check the status is ours, and the report of a command that failed is red. */
static void write_final(void *user, tg_report *report, struct exec_outcome outcome)
{
    struct execution *execution = user;
    const struct arguments *arguments = execution->arguments;
    if (report && !tg_report_run_count(report) && arguments->allow_empty)
        console_diagnostic(NULL, TG_SEVERITY_WARNING, NULL, 0, "no test run found in what the command printed");
    /* The parts of an interim report are old ones by now. */
    for (size_t i = 0; i < arguments->output_count; i++)
        if (is_kept_current(&arguments->outputs[i]))
            output_check(&arguments->outputs[i]);
    const enum exit_status ours = write_report(arguments, report, outcome.has_error || execution->copy.failed);
    const bool is_the_commands = outcome.status && !arguments->check;
    if (is_the_commands)
        signals_forget_closed_pipe();
    execution->status = is_the_commands ? outcome.status : (int)ours;
}

int exec_command(const struct arguments *arguments)
{
    struct execution execution = {.arguments = arguments, .copy = copy_new(arguments)};
    bool has_file = false;
    for (size_t i = 0; i < arguments->output_count; i++)
        has_file |= is_kept_current(&arguments->outputs[i]);
    const struct exec_request request = {.command = arguments->exec,
                                         .timeout = arguments->timeout,
                                         .timeout_text = arguments->timeout_text,
                                         .reruns = arguments->reruns,
                                         .records = !arguments->no_record,
                                         .shown_on = arguments->tee ? execution.copy.descriptor : -1,
                                         .options = arguments->options};
    tg_options_on_diagnostic(arguments->options, say, NULL);
    exec_run(&request,
             &(struct exec_listener){show, end_output, has_file ? write_interim : NULL, write_final, &execution});
    return execution.status;
}
