#include "cli/commands.h"

#include "cli/console.h"

#include <string.h>

static void read_all(struct intake *intake, tg_report_fn *receiver, void *user, size_t first, size_t count)
{
    intake->receiver = receiver;
    intake->user = user;
    if (!user) {
        console_error(NULL, "out of memory");
        intake->is_abandoned = intake->has_error = true;
    }
    intake_read(intake, intake->arguments->inputs + first, count);
}

struct conversion {
    const struct arguments *arguments;
    tg_report *whole; /* empty unless some output needs all runs at once */
};

/* Under --expect the formats for people show the grades, while CSV and JSON Lines keep their tests unless --by says. */
static bool shows_triage(const struct arguments *arguments, const struct output *output)
{
    if (!tg_format_supports(output->format, TG_USE_TRIAGE))
        return false;
    return (arguments->by && strcmp(arguments->by, "test") != 0) ||
           (arguments_has(arguments, TG_OPTION_EXPECT) && !tg_format_supports(output->format, TG_USE_MORE));
}

static void write_triage(const struct arguments *arguments, struct output *output, const struct check *check)
{
    output_note(output, check->error);
    FILE *stream = output_begin(output, arguments->options, arguments->color);
    if (stream)
        output_note(output, tg_triage_write(check->triage, output->format, stream));
}

static bool can_stream(const struct arguments *arguments, const struct output *output)
{
    return !arguments_has(arguments, TG_OPTION_SLOWEST) && tg_format_supports(output->format, TG_USE_MORE);
}

static void write_report(const struct arguments *arguments, struct output *output, const tg_report *report)
{
    if (arguments->split && output->format == TG_FORMAT_JUNIT) {
        if (!output->failed)
            output_note(output,
                        tg_report_write_split(report, arguments->split, output_next_part, output, arguments->options));
        return;
    }
    const bool is_more = output->is_begun;
    FILE *stream = output_begin(output, arguments->options, arguments->color);
    if (stream)
        output_note(output, (is_more ? tg_report_write_more : tg_report_write)(report, output->format, stream,
                                                                               arguments->options));
}

static enum tg_error convert_one(void *user, tg_report *report)
{
    const struct conversion *conversion = user;
    const struct arguments *arguments = conversion->arguments;
    const enum tg_error error = tg_report_select(report, arguments->options);
    bool is_needed_later = false;
    bool is_wanted = arguments->tee;
    for (size_t i = 0; error == TG_OK && i < arguments->output_count; i++) {
        struct output *output = &arguments->outputs[i];
        if (shows_triage(arguments, output)) {
            is_wanted |= !output->failed;
            continue;
        }
        if (can_stream(arguments, output))
            write_report(arguments, output, report);
        else
            is_needed_later |= !output->failed;
        is_wanted |= !output->failed;
    }
    if (is_needed_later)
        return tg_report_merge(conversion->whole, report);
    tg_report_free(report);
    return error != TG_OK || is_wanted ? error : TG_ERROR_OUTPUT;
}

void command_convert(const struct arguments *arguments, struct intake *intake)
{
    struct conversion conversion = {arguments, tg_report_new()};
    read_all(intake, convert_one, conversion.whole ? &conversion : NULL, 0, arguments->input_count);
    intake->user = NULL;
    check_end_input(&intake->check);
    const bool ranks = arguments_has(arguments, TG_OPTION_SLOWEST) && intake_is_usable(intake);
    const enum tg_error error = ranks ? tg_report_select(conversion.whole, arguments->options) : TG_OK;
    for (size_t i = 0; intake_is_usable(intake) && i < arguments->output_count; i++) {
        output_note(&arguments->outputs[i], error);
        if (shows_triage(arguments, &arguments->outputs[i]))
            write_triage(arguments, &arguments->outputs[i], &intake->check);
        else if (!arguments->outputs[i].is_begun)
            write_report(arguments, &arguments->outputs[i], conversion.whole);
    }
    tg_report_free(conversion.whole);
}

static enum tg_error merge_one(void *user, tg_report *report)
{
    return tg_report_merge(user, report);
}

enum tg_verdict command_diff(const struct arguments *arguments, struct intake *before, struct intake *after)
{
    tg_report *old_report = tg_report_new();
    tg_report *new_report = tg_report_new();
    read_all(before, merge_one, old_report, 0, 1);
    read_all(after, merge_one, new_report, 1, 1);
    enum tg_verdict verdict = TG_VERDICT_EMPTY;
    const bool is_usable = intake_is_usable(before) && intake_is_usable(after);
    const enum tg_error error =
        is_usable ? tg_diff_verdict(old_report, new_report, arguments->options, &verdict) : TG_OK;
    for (size_t i = 0; is_usable && i < arguments->output_count; i++) {
        struct output *output = &arguments->outputs[i];
        output_note(output, error);
        FILE *stream = output_begin(output, arguments->options, arguments->color);
        if (stream)
            output_note(output,
                        tg_diff_write(old_report, new_report, output->format, stream, arguments->options, NULL));
    }
    tg_report_free(old_report);
    tg_report_free(new_report);
    return verdict;
}

static enum tg_error remember_one(void *user, tg_report *report)
{
    const enum tg_error error = tg_history_add(user, report);
    tg_report_free(report);
    return error;
}

void command_history(const struct arguments *arguments, struct intake *intake)
{
    tg_history *history = tg_history_new();
    read_all(intake, remember_one, history, 0, arguments->input_count);
    for (size_t i = 0; intake_is_usable(intake) && i < arguments->output_count; i++) {
        struct output *output = &arguments->outputs[i];
        FILE *stream = output_begin(output, arguments->options, arguments->color);
        if (stream)
            output_note(output, tg_history_write(history, output->format, stream, arguments->options));
    }
    tg_history_free(history);
}
