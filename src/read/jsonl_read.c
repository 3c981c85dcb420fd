#include "read/jsonl_read.h"

#include "analysis/completeness.h"
#include "analysis/settle.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "model/options.h"
#include "read/record.h"

#include <stdlib.h>

/* A record may be this long, and longer as --max-output allows its texts to be. */
enum { LONGEST_RECORD = 32 << 20, TEXTS_PER_RECORD = 3 };

struct jsonl {
    struct reading *reading;
    struct buffer partial; /* the start of a line whose end has not come */
    size_t line;           /* the number of the line being read */
    bool begun;            /* past the place where a title may stand */
    struct tg_run *run;    /* being filled, and not yet in the report; or NULL */
    size_t run_line;
    size_t promised; /* test records, or NOT_FOUND */
    struct tg_test **tests;
    size_t test_capacity;
};

/* Joining files leaves their byte order marks at the start of lines. */
static struct span trimmed(struct span line)
{
    span_skip(&line, UTF8_BYTE_ORDER_MARK);
    while (span_last(line) == '\r')
        line.length--;
    return span_trim(line);
}

/* This much identifies a record that is cut off or damaged further on. */
static bool opens_as_ours(struct span line)
{
    return span_starts(line, "{\"type\":\"run\",\"format\":") || span_starts(line, "{\"type\":\"test\",\"source\":") ||
           span_starts(line, "{\"type\":\"empty_log\",\"format\":");
}

static bool only_objects(struct span text)
{
    for (struct span line; span_split(&text, '\n', &line);)
        if (trimmed(line).length && span_at(trimmed(line), 0) != '{')
            return false;
    return true;
}

/* A log may print a report too, so after a title nothing but records may be in sight. */
static bool recognises(struct span head)
{
    bool titled = false;
    for (struct span line; span_split(&head, '\n', &line);) {
        line = trimmed(line);
        if (!line.length)
            continue;
        bool ours = opens_as_ours(line);
        const bool is_object = span_at(line, 0) == '{';
        if (is_object && !ours) {
            struct record record;
            record_open(&record, line);
            ours = record_is_ours(&record);
            record_close(&record);
            if (!ours && record.type != RECORD_OTHER)
                return false;
        }
        if (ours)
            return !titled || only_objects(head);
        if (titled && !is_object)
            return false;
        titled = true;
    }
    return false;
}

static void *open_reader(struct reading *reading)
{
    struct jsonl *jsonl = memory_new(1, sizeof *jsonl);
    if (jsonl)
        *jsonl = (struct jsonl){.reading = reading, .line = 1};
    return jsonl;
}

/* A state says how the log read, so a run keeps it when a selection has taken tests away. Damage is another matter. */
static void end_run(struct jsonl *jsonl, bool damaged)
{
    struct tg_run *run = jsonl->run;
    if (!run)
        return;
    jsonl->run = NULL;
    struct tg_report *report = jsonl->reading->report;
    run->tests = arena_new(&report->arena, run->test_count, sizeof(struct tg_test *));
    if (!run->tests)
        return;
    for (size_t i = 0; i < run->test_count; i++)
        run->tests[i] = jsonl->tests[i];
    run_list_add(&report->runs, run);
    const bool is_counted = jsonl->promised != NOT_FOUND;
    if (run->state != TG_VERIFIED || !(is_counted ? run->test_count < jsonl->promised : run_lacks_tests(run)))
        return;
    if (damaged || is_counted) {
        run->state = TG_MISMATCH;
        run->doubt = run->note = "the report has lost some of the run's tests";
    } else {
        diagnose(jsonl->reading->options, TG_SEVERITY_WARNING, jsonl->reading->source, jsonl->run_line,
                 "run %zu of %s declares more tests than this report holds: they were selected, or lines are lost",
                 run->number, run->source);
    }
}

static enum tg_error refuse(struct jsonl *jsonl, enum tg_error error, const char *problem)
{
    diagnose(jsonl->reading->options, TG_SEVERITY_ERROR, jsonl->reading->source, jsonl->line, "%s", problem);
    end_run(jsonl, true);
    return error;
}

static enum tg_error end_log(struct jsonl *jsonl)
{
    if (jsonl->reading->receiver)
        report_settle(jsonl->reading);
    return reading_flush(jsonl->reading);
}

static enum tg_error begin_run(struct jsonl *jsonl, struct record *record, struct span source, size_t number)
{
    const bool same_log = jsonl->run && span_is(source, jsonl->run->source) && number > jsonl->run->number;
    const char *const known_source = same_log ? jsonl->run->source : NULL;
    const char *const stored_in = same_log ? jsonl->run->stored_in : NULL;
    end_run(jsonl, false);
    const enum tg_error error = same_log ? TG_OK : end_log(jsonl);
    if (error)
        return error;
    struct arena *arena = &jsonl->reading->report->arena;
    jsonl->run = record->type == RECORD_RUN ? record_run(record, arena) : record_stand_in_run(record, arena);
    if (jsonl->run) {
        jsonl->run->source = known_source ? known_source : arena_text(arena, source);
        jsonl->run->stored_in = stored_in ? stored_in : arena_text(arena, span_of(jsonl->reading->source));
        jsonl->run->number = number;
        jsonl->promised = record_promised_tests(record);
        jsonl->run_line = record->type == RECORD_RUN ? jsonl->line : 0;
    }
    return TG_OK;
}

static void add_test(struct jsonl *jsonl, struct record *record)
{
    struct reading *reading = jsonl->reading;
    struct tg_test *test = record_test(record, &reading->report->arena, reading->options->capture != CAPTURE_NONE);
    struct tg_test **tests =
        memory_grow(jsonl->tests, jsonl->run->test_count, &jsonl->test_capacity, sizeof(struct tg_test *));
    if (tests)
        jsonl->tests = tests;
    if (!tests || !test)
        return;
    tests[jsonl->run->test_count++] = test;
    reading->tests_made++;
    if (!jsonl->run_line && strstr(test->id, "::"))
        jsonl->run->runner = runner_named("pytest");
}

static enum tg_error take_record(struct jsonl *jsonl, struct record *record)
{
    struct span source = NO_SPAN;
    size_t number = 0;
    if (record->type == RECORD_EMPTY_LOG) {
        end_run(jsonl, false);
        record_read_empty_log(record, jsonl->reading->report, jsonl->reading->source);
    }
    if ((record->type != RECORD_RUN && record->type != RECORD_TEST) || !record_place(record, &source, &number))
        return TG_OK;
    enum tg_error error = TG_OK;
    if (record->type == RECORD_RUN || !jsonl->run || number != jsonl->run->number ||
        !span_is(source, jsonl->run->source))
        error = begin_run(jsonl, record, source, number);
    if (record->type == RECORD_TEST && jsonl->run)
        add_test(jsonl, record);
    return error;
}

static enum tg_error take_line(struct jsonl *jsonl, struct span line)
{
    line = trimmed(line);
    const bool is_title = !jsonl->begun && span_at(line, 0) != '{';
    jsonl->begun |= line.length > 0;
    if (!line.length || is_title)
        return TG_OK;
    const size_t failures = memory_failures();
    struct record record;
    record_open(&record, line);
    const enum tg_error error = take_record(jsonl, &record);
    record_close(&record);
    if (memory_failures() != failures)
        return TG_ERROR_MEMORY;
    return record.problem[0] ? refuse(jsonl, TG_ERROR_INPUT, record.problem) : error;
}

static enum tg_error feed(void *state, struct span text)
{
    struct jsonl *jsonl = state;
    const size_t longest = LONGEST_RECORD + TEXTS_PER_RECORD * jsonl->reading->options->max_output;
    while (text.length) {
        const size_t end = span_find_byte(text, '\n');
        struct span line = span_head(text, end);
        if (line.length > longest - jsonl->partial.length)
            return refuse(jsonl, TG_ERROR_LIMIT, "a record is too long; a larger --max-output allows longer ones");
        if (end == NOT_FOUND || jsonl->partial.length) {
            if (!buffer_reserve(&jsonl->partial, line.length))
                return TG_ERROR_MEMORY;
            buffer_add(&jsonl->partial, line);
            line = buffer_span(&jsonl->partial);
        }
        if (end == NOT_FOUND)
            break;
        const enum tg_error error = take_line(jsonl, line);
        if (error)
            return error;
        jsonl->partial.length = 0;
        jsonl->line++;
        text = span_from(text, end + 1);
    }
    return TG_OK;
}

static enum tg_error finish(void *state)
{
    struct jsonl *jsonl = state;
    const enum tg_error error = take_line(jsonl, buffer_span(&jsonl->partial));
    if (!error)
        end_run(jsonl, false);
    return error;
}

static void close_reader(void *state)
{
    struct jsonl *jsonl = state;
    if (!jsonl)
        return;
    buffer_free(&jsonl->partial);
    free(jsonl->tests);
    free(jsonl);
}

const struct source_reader jsonl_reader = {recognises, open_reader, feed, finish, close_reader};
