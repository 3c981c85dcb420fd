#include "model/options.h"

#include "base/decoder.h"
#include "base/memory.h"
#include "base/pattern.h"
#include "base/utf8.h"
#include "model/expected_list.h"
#include "model/known_list.h"
#include "model/report.h"

#include <stdarg.h>
#include <stdlib.h>

static const tg_options defaults = {
    .jobs = 1, .max_input = UINT64_C(4) << 30, .max_output = (size_t)64 << 10, .fill_unnamed = true};

const char *tg_version(void)
{
    return TG_VERSION;
}

const tg_options *options_or_defaults(const tg_options *options)
{
    return options ? options : &defaults;
}

tg_options *tg_options_new(void)
{
    tg_options *options = memory_new(1, sizeof *options);
    if (options)
        *options = defaults;
    return options;
}

static bool reject(tg_options *options, const char *problem)
{
    buffer_add_text(&options->problem, problem);
    return false;
}

static bool set_switch(tg_options *options, bool *setting, struct span value)
{
    if (!span_is(value, "yes") && !span_is(value, "no"))
        return reject(options, "expected yes or no");
    *setting = span_is(value, "yes");
    return true;
}

static bool set_count(tg_options *options, size_t *setting, struct span value, size_t least)
{
    size_t count = 0;
    if (!span_take_count(&value, &count) || value.length || count < least)
        return reject(options, least ? "expected a positive whole number" : "expected a whole number");
    *setting = count;
    return true;
}

/* "64K", "4GiB": always powers of 1024. */
static bool parse_size(tg_options *options, struct span value, uint64_t *size)
{
    size_t count = 0;
    const bool counted = span_take_count(&value, &count);
    const size_t unit = span_find_byte(span_of("KMGTkmgt"), span_at(value, 0));
    const size_t shift = unit == NOT_FOUND ? 0 : 10 * (unit % 4 + 1);
    if (shift)
        value = span_from(value, span_at(value, 1) == 'i' ? 2 : 1);
    span_skip(&value, "B");
    if (!counted || !count || value.length || count > (UINT64_MAX / 4) >> shift)
        return reject(options, "expected a size such as 4096, 64K, 500M or 4G");
    *size = (uint64_t)count << shift;
    return true;
}

static bool set_size(tg_options *options, size_t *setting, struct span value)
{
    uint64_t size = 0;
    if (!parse_size(options, value, &size))
        return false;
    *setting = size < SIZE_MAX / 4 ? (size_t)size : SIZE_MAX / 4;
    return true;
}

static bool set_capture(tg_options *options, struct span value)
{
    static const char *const names[] = {[CAPTURE_FAILED] = "failed", [CAPTURE_ALL] = "all", [CAPTURE_NONE] = "none"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (span_is(value, names[i])) {
            options->capture = (enum capture)i;
            return true;
        }
    }
    return reject(options, "expected failed, all or none");
}

static bool set_family(tg_options *options, struct span value)
{
    if (!span_is(value, "xunit1") && !span_is(value, "xunit2"))
        return reject(options, "expected xunit2 or xunit1");
    options->junit_family = span_is(value, "xunit1") ? JUNIT_XUNIT1 : JUNIT_XUNIT2;
    return true;
}

static bool add_statuses(tg_options *options, struct span list)
{
    unsigned statuses = 0;
    struct span word;
    while (span_split(&list, ',', &word)) {
        enum tg_status status = TG_PASSED;
        if (span_is(span_trim(word), "flaky")) {
            statuses |= SELECT_FLAKY;
        } else if (status_find(span_trim(word), &status)) {
            statuses |= 1U << status;
        } else {
            statuses = 0;
            break;
        }
    }
    options->statuses |= statuses;
    return statuses || reject(options, "expected a list of passed, failed, error, skipped, xfailed, xpassed, flaky");
}

static bool set_pattern(tg_options *options, const char **setting, const char *source)
{
    struct pattern *trial = pattern_new(source, PATTERN_USER, &options->problem);
    if (!trial)
        return false;
    pattern_free(trial);
    *setting = arena_text(&options->arena, span_of(source));
    return true;
}

static bool set_env_pattern(tg_options *options, const char *source)
{
    struct pattern *trial = pattern_new(source, PATTERN_USER, NULL);
    const bool lacks_group = trial && !pattern_has_group(trial, "env");
    pattern_free(trial);
    if (lacks_group)
        return reject(options, "expected a group called env, as in '^Testing (?<env>.+)'");
    return set_pattern(options, &options->env_pattern, source);
}

static bool set_encoding(tg_options *options, struct span name)
{
    if (!name.length || !encoding_is_known(name.start))
        return reject(options, "expected an encoding that this build knows, such as cp1252 or UTF-16LE");
    options->encoding = arena_text(&options->arena, name);
    return true;
}

static bool set_label(tg_options *options, const char **setting, struct span value)
{
    *setting = value.length ? arena_text(&options->arena, value) : NULL;
    return true;
}

static bool add_property(tg_options *options, struct span pair)
{
    const size_t equals = span_find_byte(pair, '=');
    if (equals == NOT_FOUND || equals == 0)
        return reject(options, "expected KEY=VALUE");
    struct property **last = &options->properties;
    while (*last)
        last = &(*last)->next;
    *last = arena_new(&options->arena, 1, sizeof **last);
    if (*last) {
        (*last)->key = arena_text(&options->arena, span_head(pair, equals));
        (*last)->value = arena_text(&options->arena, span_from(pair, equals + 1));
    }
    return true;
}

static bool add_env(tg_options *options, struct span name)
{
    if (!name.length)
        return reject(options, "expected the name of an env");
    struct env_name *env = arena_new(&options->arena, 1, sizeof *env);
    if (env) {
        *env = (struct env_name){arena_text(&options->arena, name), options->envs};
        options->envs = env;
    }
    return true;
}

static bool set_row_kind(tg_options *options, struct span value)
{
    for (enum row_kind kind = ROW_TEST; kind < ROW_KIND_COUNT; kind++) {
        if (span_is(value, row_kind_name(kind))) {
            options->by = kind;
            return true;
        }
    }
    return reject(options, "expected test, run, log, cause or name");
}

/* Which kind of row they are for may be set later, so the CSV writer checks them again. */
static bool set_columns(tg_options *options, struct span list)
{
    struct buffer columns = {0};
    bool is_valid = list.length || reject(options, "expected a list of JSON Lines keys");
    for (struct span column; is_valid && span_split(&list, ',', &column);) {
        column = span_trim(column);
        is_valid = false;
        for (enum row_kind kind = ROW_TEST; kind < ROW_KIND_COUNT; kind++)
            is_valid |= columns_have(kind, column);
        if (!is_valid)
            buffer_format(&options->problem, "\"%s\" is not a key of JSON Lines; a %s has %s",
                          arena_text(&options->arena, column), row_kind_name(options->by),
                          columns_available(options->by));
        buffer_add_text(&columns, columns.length ? "," : "");
        buffer_add(&columns, column);
    }
    if (is_valid)
        options->columns = arena_text(&options->arena, buffer_span(&columns));
    buffer_free(&columns);
    return is_valid;
}

static bool set(tg_options *options, enum tg_option option, struct span value)
{
    switch (option) {
    case TG_OPTION_CAPTURE:
        return set_capture(options, value);
    case TG_OPTION_STRIP_PREFIX:
        return set_pattern(options, &options->strip_prefix, value.start);
    case TG_OPTION_MAX_INPUT:
        return parse_size(options, value, &options->max_input);
    case TG_OPTION_MAX_OUTPUT:
        return set_size(options, &options->max_output, value);
    case TG_OPTION_STATUS:
        return add_statuses(options, value);
    case TG_OPTION_MATCH:
        return set_pattern(options, &options->match, value.start);
    case TG_OPTION_SLOWEST:
        return set_count(options, &options->slowest, value, 1);
    case TG_OPTION_JUNIT_FAMILY:
        return set_family(options, value);
    case TG_OPTION_SUITE_NAME:
        return set_label(options, &options->suite_name, value);
    case TG_OPTION_PREFIX:
        return set_label(options, &options->prefix, value);
    case TG_OPTION_PROPERTY:
        return add_property(options, value);
    case TG_OPTION_FILL_UNNAMED:
        return set_switch(options, &options->fill_unnamed, value);
    case TG_OPTION_NULL:
        return set_switch(options, &options->null, value);
    case TG_OPTION_COLOR:
        return set_switch(options, &options->color, value);
    case TG_OPTION_WIDTH:
        return set_count(options, &options->width, value, 0);
    case TG_OPTION_EXPLAIN:
        return set_switch(options, &options->explain, value);
    case TG_OPTION_LIVE:
        return set_switch(options, &options->live, value);
    case TG_OPTION_ENV_PATTERN:
        return set_env_pattern(options, value.start);
    case TG_OPTION_KNOWN:
        return known_list_read(&options->known, value.start, &options->problem);
    case TG_OPTION_EXPECT:
        return expected_list_read(&options->expected, value.start, &options->problem);
    case TG_OPTION_ENV:
        return add_env(options, value);
    case TG_OPTION_BY:
        return set_row_kind(options, value);
    case TG_OPTION_COLUMNS:
        return set_columns(options, value);
    case TG_OPTION_MAX_BYTES:
        return set_size(options, &options->max_bytes, value);
    case TG_OPTION_JOBS:
        return set_count(options, &options->jobs, value, 0);
    case TG_OPTION_ENCODING:
        return set_encoding(options, value);
    case TG_OPTION_NUMERIC_ORDER:
        return set_switch(options, &options->numeric_order, value);
    }
    return reject(options, "no such option");
}

enum tg_error tg_options_set(tg_options *options, enum tg_option option, const char *value)
{
    const size_t failures = memory_failures();
    options->problem.length = 0;
    const bool accepted = set(options, option, span_of(value));
    buffer_text(&options->problem);
    if (memory_failures() != failures)
        return TG_ERROR_MEMORY;
    return accepted ? TG_OK : TG_ERROR_ARGUMENT;
}

const char *tg_options_problem(const tg_options *options)
{
    return options->problem.length ? options->problem.bytes : "";
}

void tg_options_on_diagnostic(tg_options *options, tg_diagnostic_fn *callback, void *user)
{
    options->on_diagnostic = callback;
    options->diagnostic_user = user;
}

void tg_options_on_ending(tg_options *options, tg_ending_fn *callback, void *user)
{
    options->on_ending = callback;
    options->ending_user = user;
}

void tg_options_free(tg_options *options)
{
    if (!options)
        return;
    expected_list_free(options->expected);
    known_list_free(options->known);
    arena_free(&options->arena);
    buffer_free(&options->problem);
    free(options);
}

/* `text` itself, unless it needs repair. */
static const char *valid_text(const char *text, struct buffer *repaired)
{
    if (utf8_is_valid(span_of(text)))
        return text;
    utf8_add_repaired(repaired, span_of(text));
    return buffer_text(repaired);
}

void diagnose(const tg_options *options, enum tg_severity severity, const char *source, size_t line, const char *format,
              ...)
{
    if (!options->on_diagnostic)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    message[span_head_utf8(span_of(message), sizeof message - 8).length] = '\0';
    struct buffer valid_source = {0};
    struct buffer valid_message = {0};
    options->on_diagnostic(options->diagnostic_user, severity, valid_text(source, &valid_source), line,
                           valid_text(message, &valid_message));
    buffer_free(&valid_source);
    buffer_free(&valid_message);
}
