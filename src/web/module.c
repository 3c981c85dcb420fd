#include "web/module.h"

static tg_options *options;
static tg_report *whole;
static tg_history *history;
static size_t source_count;

static void pass_diagnostic(void *user, enum tg_severity severity, const char *source, size_t line, const char *message)
{
    (void)user;
    fprintf(stderr, "%s%c%s%c%zu%c%s%c", severity == TG_SEVERITY_ERROR ? "error" : "warning", 0, source ? source : "",
            0, line, 0, message, 0);
}

static enum tg_error add_to_report(void *user, tg_report *report)
{
    (void)user;
    source_count++;
    return tg_report_merge(whole, report);
}

static enum tg_error add_to_history(void *user, tg_report *report)
{
    (void)user;
    const enum tg_error error = tg_history_add(history, report);
    tg_report_free(report);
    return error;
}

enum tg_error web_start(const char *max_input)
{
    options = tg_options_new();
    whole = tg_report_new();
    history = tg_history_new();
    if (!options || !whole || !history)
        return TG_ERROR_MEMORY;
    tg_options_on_diagnostic(options, pass_diagnostic, NULL);
    return tg_options_set(options, TG_OPTION_MAX_INPUT, max_input);
}

enum tg_error web_read(const char *path, bool is_history)
{
    const enum tg_error error = tg_options_set(options, TG_OPTION_NUMERIC_ORDER, is_history ? "yes" : "no");
    if (error != TG_OK)
        return error;
    return tg_read_path(path, options, is_history ? add_to_history : add_to_report, NULL, NULL);
}

size_t web_source_count(void)
{
    return source_count;
}

size_t web_run_count(void)
{
    return tg_report_run_count(whole);
}

enum tg_error web_write(const char *format_name, bool is_history)
{
    enum tg_format format = TG_FORMAT_JUNIT;
    if (!tg_format_find(format_name, &format))
        return TG_ERROR_ARGUMENT;
    return is_history ? tg_history_write(history, format, stdout, options)
                      : tg_report_write(whole, format, stdout, options);
}
