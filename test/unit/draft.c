#include "draft.h"

#include <stdlib.h>

enum { MOST_TESTS = 8192 };

struct draft draft_new(void)
{
    struct draft draft = {.report = tg_report_new(), .options = tg_options_new()};
    draft_run(&draft, runner_named("pytest"), TG_VERIFIED);
    return draft;
}

struct tg_run *draft_run(struct draft *draft, const struct runner *runner, enum tg_state state)
{
    draft->run = run_new(&draft->report->arena, runner, "ci.log", 1);
    draft->run->tests = arena_new(&draft->report->arena, MOST_TESTS, sizeof(struct tg_test *));
    draft->run->state = state;
    run_list_add(&draft->report->runs, draft->run);
    draft->run->number = draft->report->runs.count;
    return draft->run;
}

struct tg_test *draft_test(struct draft *draft, enum tg_status status, const char *id)
{
    if (draft->run->test_count == MOST_TESTS)
        ck_abort_msg("a drafted run holds at most %d tests", MOST_TESTS);
    struct tg_test *test = test_new(&draft->report->arena, 10 + draft->run->test_count);
    test->id = id;
    test->name = id;
    test->status = status;
    draft->run->tests[draft->run->test_count++] = test;
    return test;
}

struct tg_test *draft_failure(struct draft *draft, const char *id, const char *exception, const char *message)
{
    struct tg_test *test = draft_test(draft, TG_FAILED, id);
    test_edit(&draft->report->arena, test)->exception = exception;
    test_edit(&draft->report->arena, test)->message = message;
    return test;
}

struct tg_test *draft_flaky(struct draft *draft, const char *id)
{
    struct tg_test *attempt = draft_failure(draft, id, "TimeoutError", "too slow");
    draft->run->test_count--;
    struct tg_test *test = draft_test(draft, TG_PASSED, id);
    test_edit(&draft->report->arena, test)->retry = attempt;
    return test;
}

static const char *keep(struct draft *draft, struct buffer *text)
{
    const char *const kept = arena_text(&draft->report->arena, buffer_span(text));
    buffer_free(text);
    return kept;
}

const char *draft_numbered(struct draft *draft, const char *prefix, size_t number)
{
    struct buffer text = {0};
    buffer_format(&text, "%s%zu", prefix, number);
    return keep(draft, &text);
}

const char *draft_repeated(struct draft *draft, const char *piece, size_t times)
{
    struct buffer text = {0};
    for (size_t i = 0; i < times; i++)
        buffer_add_text(&text, piece);
    return keep(draft, &text);
}

const char *draft_write(struct draft *draft, enum tg_format format)
{
    free(draft->written);
    FILE *stream = open_memstream(&draft->written, &draft->length);
    const enum tg_error error = tg_report_write(draft->report, format, stream, draft->options);
    fclose(stream);
    ck_assert_int_eq(error, TG_OK);
    return draft->written;
}

size_t draft_count(const struct draft *draft, const char *needle)
{
    const struct span text = {draft->written, draft->length};
    size_t count = 0;
    for (size_t at = 0; (at = span_find(text, at, needle)) != NOT_FOUND; at++)
        count++;
    return count;
}

void draft_free(struct draft *draft)
{
    tg_report_free(draft->report);
    tg_options_free(draft->options);
    free(draft->written);
}
