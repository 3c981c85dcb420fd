#include "read/record.h"

#include "analysis/completeness.h"
#include "base/memory.h"
#include "base/stamp.h"
#include "model/properties.h"
#include "write/jsonl.h"

#include <errno.h>

static void reject(struct record *record, const char *key, const char *expected)
{
    if (!record->problem[0])
        snprintf(record->problem, sizeof record->problem, "malformed report: \"%s\" must be %s", key, expected);
}

/* NULL for null too. */
static json_t *member(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static struct span span_of_string(const json_t *value)
{
    return json_is_string(value) ? (struct span){json_string_value(value), json_string_length(value)} : NO_SPAN;
}

static struct span required_text(struct record *record, const json_t *object, const char *key)
{
    const json_t *value = member(object, key);
    if (!json_is_string(value))
        reject(record, key, "a string");
    return span_of_string(value);
}

static const char *text_or_null(struct record *record, const json_t *object, const char *key, struct arena *arena)
{
    const json_t *value = member(object, key);
    if (value && !json_is_string(value))
        reject(record, key, "a string or null");
    return value ? arena_text(arena, span_of_string(value)) : NULL;
}

/* 0 for null. Some JSON tools write 12 as 12.0. */
static size_t count_of(struct record *record, const json_t *value, const char *key)
{
    const double number = json_number_value(value);
    if (value && (!json_is_number(value) || number < 0)) {
        reject(record, key, "a whole number");
        return 0;
    }
    if (json_is_integer(value))
        return (uint64_t)json_integer_value(value) < SIZE_MAX ? (size_t)json_integer_value(value) : SIZE_MAX;
    if (number >= (double)SIZE_MAX)
        return SIZE_MAX;
    if ((double)(size_t)number != number)
        reject(record, key, "a whole number");
    return (size_t)number;
}

static size_t count_at(struct record *record, const json_t *object, const char *key)
{
    return count_of(record, member(object, key), key);
}

static double duration_of(struct record *record, const json_t *object)
{
    const json_t *value = member(object, "duration");
    if (value && (!json_is_number(value) || json_number_value(value) < 0))
        reject(record, "duration", "a number of seconds or null");
    return value ? json_number_value(value) : UNKNOWN_TIME;
}

/* NULL after a problem. */
static json_t *parse(struct record *record, struct span line)
{
    json_error_t error;
    errno = 0;
    json_t *value = json_loadb(line.start, line.length, 0, &error);
    /* A closing line may claim more tests than jansson's integers hold. */
    if (!value && error.text[0] && json_error_code(&error) == json_error_numeric_overflow)
        value = json_loadb(line.start, line.length, JSON_DECODE_INT_AS_REAL, &error);
    if (value)
        return value;
    /* jansson calls a string that it could not allocate an invalid token. */
    if (errno == ENOMEM || !error.text[0] || json_error_code(&error) == json_error_out_of_memory)
        memory_note_failure();
    snprintf(record->problem, sizeof record->problem, "malformed report: %s", error.text);
    return NULL;
}

void record_open(struct record *record, struct span line)
{
    record->problem[0] = '\0';
    record->type = RECORD_MALFORMED;
    record->object = parse(record, line);
    if (!record->object)
        return;
    const struct span type = required_text(record, record->object, "type");
    if (span_is(type, "empty_log"))
        record->type = RECORD_EMPTY_LOG;
    else if (!record->problem[0])
        record->type = span_is(type, "test") ? RECORD_TEST : span_is(type, "run") ? RECORD_RUN : RECORD_OTHER;
}

void record_close(struct record *record)
{
    json_decref(record->object);
    record->object = NULL;
}

bool record_is_ours(const struct record *record)
{
    const json_t *object = record->object;
    if (record->type == RECORD_RUN || record->type == RECORD_EMPTY_LOG)
        return json_is_number(member(object, "format")) && (member(object, "runner") || member(object, "source"));
    /* The rows of --by log, --by cause and --by name hold no results, and are passed over. */
    const struct span type = span_of_string(member(object, "type"));
    if (span_is(type, "log"))
        return member(object, "source") && member(object, "verdict") && member(object, "runs");
    if (span_is(type, "name"))
        return member(object, "is_id") && member(object, "met");
    if (span_is(type, "cause"))
        return member(object, "tests") && member(object, "sources");
    return record->type == RECORD_TEST && member(object, "source") && member(object, "run") &&
           member(object, "classname") && member(object, "status");
}

/* Checked before any other key, since a later format may give them other meanings. */
static void check_format(struct record *record)
{
    const size_t format = count_at(record, record->object, "format");
    if (!format)
        reject(record, "format", "a positive whole number");
    else if (format > JSONL_FORMAT && !record->problem[0])
        snprintf(record->problem, sizeof record->problem,
                 "report format %zu needs a newer testglean; this one reads up to format %d", format, JSONL_FORMAT);
}

bool record_place(struct record *record, struct span *source, size_t *number)
{
    if (record->type == RECORD_RUN)
        check_format(record);
    *source = required_text(record, record->object, "source");
    *number = count_at(record, record->object, "run");
    if (!*number)
        reject(record, "run", "a positive whole number");
    return !record->problem[0];
}

static const struct runner *runner_of(struct record *record)
{
    const struct runner *runner = runner_find(required_text(record, record->object, "runner"));
    if (!runner)
        reject(record, "runner", "the name of a runner that this testglean knows");
    return runner;
}

static enum tg_state state_of(struct record *record)
{
    const struct span name = required_text(record, record->object, "state");
    for (int i = 0; i < STATE_COUNT; i++)
        if (span_is(name, state_name((enum tg_state)i)))
            return (enum tg_state)i;
    reject(record, "state", "verified, mismatch, incomplete or unverified");
    return TG_UNVERIFIED;
}

static double start_of(struct record *record)
{
    const json_t *value = member(record->object, "started");
    struct span text = span_of_string(value);
    double seconds = UNKNOWN_TIME;
    if (value && (!stamp_take(&text, &seconds) || text.length))
        reject(record, "started", "an ISO 8601 time or null");
    return seconds;
}

static void read_declared(struct record *record, struct tg_run *run, struct arena *arena)
{
    json_t *counts = member(record->object, "declared");
    if (!json_is_object(counts)) {
        if (counts)
            reject(record, "declared", "an object or null");
        return;
    }
    run->declared = arena_new(arena, json_object_size(counts), sizeof *run->declared);
    for (void *at = json_object_iter(counts); run->declared && at; at = json_object_iter_next(counts, at)) {
        struct declared_count *declared = &run->declared[run->declared_count++];
        declared->word = arena_text(arena, span_of(json_object_iter_key(at)));
        declared->count = count_of(record, json_object_iter_value(at), "declared");
    }
}

static enum tg_status status_of(struct record *record, const json_t *object)
{
    enum tg_status status = TG_PASSED;
    if (!status_find(required_text(record, object, "status"), &status))
        reject(record, "status", "passed, failed, error, skipped, xfailed or xpassed");
    return status;
}

/* The keys that a test shares with its earlier attempts. */
static void read_outcome(struct record *record, const json_t *object, struct tg_test *test, struct arena *arena,
                         bool keep_output)
{
    test->status = status_of(record, object);
    test->duration = duration_of(record, object);
    const struct span timer = span_of_string(member(object, "duration_source"));
    if (timer.length)
        test->duration_source = span_is(timer, "clock") ? DURATION_CLOCK : DURATION_RUNNER;
    const struct test_extra extra = {.description = text_or_null(record, object, "description", arena),
                                     .exception = text_or_null(record, object, "exception", arena),
                                     .message = text_or_null(record, object, "message", arena),
                                     .details = text_or_null(record, object, "details", arena),
                                     .output = keep_output ? text_or_null(record, object, "output", arena) : NULL,
                                     .file_line = count_at(record, object, "file_line")};
    if (extra.description || extra.exception || extra.message || extra.details || extra.output || extra.file_line)
        *test_edit(arena, test) = extra;
    test->file = text_or_null(record, object, "file", arena);
    test->line = count_at(record, object, "line");
}

static void read_failure(struct record *record, struct tg_run *run, struct arena *arena)
{
    const json_t *object = member(record->object, "failure");
    if (object && run_add_failure(arena, run, arena_text(arena, required_text(record, object, "name")), run->note))
        read_outcome(record, object, run->failure, arena, true);
}

static void read_unnamed_groups(struct record *record, struct tg_run *run, struct arena *arena)
{
    const json_t *groups = member(record->object, "unnamed_groups");
    if (groups && !json_is_array(groups))
        reject(record, "unnamed_groups", "an array");
    run->unnamed_groups = arena_new(arena, json_array_size(groups), sizeof *run->unnamed_groups);
    size_t left = run->unnamed;
    for (size_t i = 0; run->unnamed_groups && i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        const size_t count = count_at(record, group, "count");
        if (count > left || (count < left && i + 1 == json_array_size(groups)))
            reject(record, "unnamed_groups", "counts that add up to \"unnamed\"");
        left -= count < left ? count : left;
        run->unnamed_groups[run->unnamed_group_count++] =
            (struct unnamed_tests){text_or_null(record, group, "file", arena), count, status_of(record, group)};
    }
}

static bool flag_or(struct record *record, const char *key, bool absent)
{
    const json_t *flag = member(record->object, key);
    if (flag && !json_is_boolean(flag))
        reject(record, key, "true or false");
    return flag ? json_is_true(flag) : absent;
}

static struct property *read_properties(struct record *record, struct arena *arena)
{
    json_t *pairs = member(record->object, "properties");
    if (pairs && !json_is_object(pairs))
        reject(record, "properties", "an object");
    struct property *first = NULL;
    struct property **end = &first;
    for (void *at = json_object_iter(pairs); at; at = json_object_iter_next(pairs, at)) {
        if (!json_is_string(json_object_iter_value(at)))
            reject(record, "properties", "an object of strings");
        end = properties_add(end, span_of(json_object_iter_key(at)), span_of_string(json_object_iter_value(at)), arena);
    }
    return first;
}

void record_read_empty_log(struct record *record, struct tg_report *report, const char *stored_in)
{
    struct arena *arena = &report->arena;
    check_format(record);
    const char *const source = arena_text(arena, required_text(record, record->object, "source"));
    struct tg_run holder = {.properties = read_properties(record, arena)};
    read_failure(record, &holder, arena);
    struct empty_log *log = record->problem[0] ? NULL : report_add_empty_log(report, source);
    if (!log)
        return;
    log->failure = holder.failure;
    log->properties = holder.properties;
    log->stored_in = arena_text(arena, span_of(stored_in));
}

struct tg_run *record_run(struct record *record, struct arena *arena)
{
    const json_t *object = record->object;
    struct tg_run *run = run_new(arena, runner_of(record), "", 0);
    if (!run)
        return NULL;
    run->name = text_or_null(record, object, "name", arena);
    run->line = count_at(record, object, "line");
    run->state = state_of(record);
    run->started = start_of(record);
    run->duration = duration_of(record, object);
    read_declared(record, run, arena);
    run->unnamed = count_at(record, object, "unnamed");
    run->declared_failure = flag_or(record, "declared_failure", run_declared_failures(run) > 0);
    run->stopped_early = flag_or(record, "stopped_early", false);
    run->note = text_or_null(record, object, "note", arena);
    run->env = text_or_null(record, object, "env", arena);
    run->directory = text_or_null(record, object, "directory", arena);
    run->doubt = text_or_null(record, object, "doubt", arena);
    if (run->state == TG_UNVERIFIED && !json_object_get(object, "doubt"))
        run->doubt = NO_CLOSING_COUNTS;
    run->is_retry = flag_or(record, "retry", false);
    run->is_ignored = flag_or(record, "ignored", false);
    run->retried = count_at(record, object, "retried");
    run->properties = read_properties(record, arena);
    read_failure(record, run, arena);
    read_unnamed_groups(record, run, arena);
    return record->problem[0] ? NULL : run;
}

struct tg_run *record_stand_in_run(struct record *record, struct arena *arena)
{
    struct tg_run *run = run_new(arena, runner_named("unittest"), "", 0);
    if (!run)
        return NULL;
    run->doubt = run->note = "the report holds tests without the record of their run";
    run->env = text_or_null(record, record->object, "env", arena);
    return run;
}

size_t record_promised_tests(struct record *record)
{
    return member(record->object, "records") ? count_at(record, record->object, "records") : NOT_FOUND;
}

struct tg_test *record_test(struct record *record, struct arena *arena, bool keep_output)
{
    struct tg_test *test = test_new(arena, 0);
    if (!test)
        return NULL;
    test->id = arena_text(arena, required_text(record, record->object, "id"));
    test->classname = arena_text(arena, required_text(record, record->object, "classname"));
    test->name = arena_text(arena, required_text(record, record->object, "name"));
    read_outcome(record, record->object, test, arena, keep_output);
    if (member(record->object, "properties"))
        test_edit(arena, test)->properties = read_properties(record, arena);

    const json_t *retries = member(record->object, "retries");
    if (retries && !json_is_array(retries))
        reject(record, "retries", "an array");
    struct tg_test *last = test;
    for (size_t i = 0; i < json_array_size(retries) && !record->problem[0]; i++) {
        test_edit(arena, last)->retry = test_new(arena, 0);
        last = last->extra->retry;
        if (!last)
            return NULL;
        last->id = test->id;
        last->classname = test->classname;
        last->name = test->name;
        read_outcome(record, json_array_get(retries, i), last, arena, keep_output);
    }
    return record->problem[0] ? NULL : test;
}
