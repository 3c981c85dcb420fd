#include "runners/pytest/settle.h"

#include "runners/crash.h"
#include "runners/pytest/counting.h"
#include "runners/pytest/landing.h"
#include "runners/pytest/listings.h"
#include "runners/pytest/matching.h"
#include "runners/pytest/node.h"
#include "runners/pytest/pytest.h"
#include "runners/pytest/skips.h"

/* The short summary shows which of an item's status words was the runner's. */
static void trust_listings(const struct session *session, const struct stats *stats)
{
    size_t listed[STATUS_COUNT] = {0};
    for (size_t i = 0; i < session->listing_count; i++)
        listed[session->listings[i].status] += session->listings[i].kind <= LISTING_SUBTEST;
    for (size_t i = 0; session->style == STYLE_VERBOSE && stats->line && i < session->item_count; i++) {
        struct item *item = &session->items[i];
        const bool is_listed = item->is_listed_failed || (item->is_listed_error && !item->teardown_errors);
        if (is_listed && item_standing(item) < STANDING_MARKED) {
            item->bad = item->is_listed_failed ? TG_FAILED : TG_ERRORED;
            item->bad_standing = STANDING_MARKED;
        } else if (!is_listed && item->calm_standing && item->bad_standing < STANDING_MARKED &&
                   listed[item->bad] == stats->counts[item->bad]) {
            item->bad_standing = STANDING_NONE;
        }
    }
}

static bool has_outcome(const struct item *item)
{
    return item_standing(item) != STANDING_NONE || item->has_subtests || item->teardown_errors;
}

static void decide_status(const struct session *session, struct item *item)
{
    struct tg_test *test = item->test;
    enum tg_status status = status_worse(item->subtests, item_standing(item) ? item_verdict(item) : TG_PASSED);
    status = item->teardown_errors ? status_worse(status, TG_ERRORED) : status;
    /* The message so far is a listing's if the test is marked bad, and a reason's otherwise. */
    if (status == TG_PASSED || status_is_bad(status) != status_is_bad(test->status))
        test_edit(NULL, test)->message = test_edit(NULL, test)->exception = NULL;
    test->status = status;
    /* A listing of reruns alone does not say how the test ended. */
    item->is_gone |= session->style != STYLE_VERBOSE && !has_outcome(item);
}

/* Dots do not name the test that was running, but the dump of a crash does. */
static struct item *item_from_dump(struct session *session, struct span text)
{
    struct frame frame;
    if (!crash_find_test(session->gleaning, text, pytest_runner.harness, &frame) || !frame.function.length)
        return NULL;
    struct span file = session_relative(session, frame.file);
    if (session->file && span_ends(frame.file, session->file))
        file = span_of(session->file);
    struct buffer id = {0};
    node_from_title(&id, file, frame.function);
    struct item *item = session_add_item(session, buffer_span(&id), session->last_line);
    buffer_free(&id);
    return item;
}

/* pytest names the next test as soon as it has torn one down, so a crash before then is this one's. */
static bool was_running(const struct session *session, const struct item *item, const struct last_words *last_words)
{
    struct frame frame;
    if (item->is_gone || item->is_collector)
        return false;
    if (session->is_distributed)
        return item_standing(item) == STANDING_NONE;
    if ((size_t)(item - session->items) != last_words->item)
        return false;
    if (session->has_report || session->is_closed)
        return item_standing(item) < STANDING_WITHIN && (session->cut_short || !has_outcome(item));
    return item_standing(item) < STANDING_ALONE || last_words->is_unsure ||
           (crash_cause(last_words->text).length &&
            crash_find_test(session->gleaning, last_words->text, pytest_runner.harness, &frame));
}

/* Returns one of the tests that it made errors, or NULL. */
static const struct tg_test *blame(struct session *session, const struct last_words *last_words)
{
    const struct tg_test *blamed = NULL;
    struct buffer text = {0};
    buffer_add(&text, last_words->text);
    if (session->cut_short)
        buffer_format(&text, "\n%s", session->cut_short);
    const bool last_is_from_dump =
        session->style != STYLE_VERBOSE && !session->has_report && item_from_dump(session, last_words->text);
    for (size_t i = 0; i < session->item_count; i++) {
        struct item *item = &session->items[i];
        if (session->style == STYLE_VERBOSE ? !was_running(session, item, last_words)
                                            : !last_is_from_dump || i + 1 < session->item_count)
            continue;
        const bool had_failed =
            item->test->status == TG_FAILED && item_standing(item) >= STANDING_ALONE && !last_words->is_unsure;
        /* Workers share one console, so the first test stands for all that were running. */
        crash_blame(session->gleaning, item->test, blamed ? span_of(session->cut_short) : buffer_span(&text),
                    pytest_runner.harness);
        item->test->status = had_failed ? TG_FAILED : TG_ERRORED;
        item->is_blamed = true;
        blamed = blamed ? blamed : item->test;
    }
    buffer_free(&text);
    return blamed;
}

static void conclude_without_closing(struct session *session, struct tg_run *run, const struct last_words *last_words)
{
    const struct tg_test *blamed = blame(session, last_words);
    const struct span cause = session->cut_short    ? span_of(session->cut_short)
                              : session->has_report ? NO_SPAN
                                                    : crash_cause(last_words->text);
    run->declared_failure |= session->dots_show_failure;
    const bool dots_stop_short = session->style == STYLE_DOTS && session->percent < 100 && !session->has_report;
    if (blamed || cause.length || session->has_header || dots_stop_short)
        crash_conclude(session->gleaning, run, blamed, span_head(cause, span_find_byte(cause, '\n')));
    else
        run->note = "the log has no closing counts for this run";
}

static void conclude(struct session *session, struct tg_run *run, const struct stats *stats,
                     const struct last_words *last_words)
{
    struct verification verification = {0};
    run->unnamed = session_verify(session, stats, &verification);
    run->duration = stats->duration;
    run->declared = stats->declared;
    run->declared_count = stats->declared_count;
    run->declared_failure = stats->counts[TG_FAILED] || stats->counts[TG_ERRORED];
    const struct item *last = last_words->item == NOT_FOUND ? NULL : &session->items[last_words->item];
    if (session->cut_short || (last && !has_outcome(last) && verification.count))
        conclude_without_closing(session, run, last_words);
    else
        verify_conclude(&verification, run, stats->line, session->gleaning->arena);
}

/* An id that got no verdict was a line of output, if the counts can do without it. */
static void list_tests(const struct session *session, struct tg_run *run)
{
    for (int collectors = 1; collectors >= 0; collectors--) {
        for (size_t i = 0; i < session->item_count; i++) {
            const struct item *item = &session->items[i];
            const bool lacks_verdict = !has_outcome(item) && !item->is_blamed;
            if (item->is_gone || item->is_collector != collectors || (lacks_verdict && run->state == TG_VERIFIED))
                continue;
            if (lacks_verdict) {
                item->test->status = TG_ERRORED;
                test_edit(NULL, item->test)->message = "the log shows no verdict for this test";
            }
            gleaning_apply_capture(session->gleaning, run, item->test);
            run->tests[run->test_count++] = item->test;
        }
    }
}

struct tg_run *pytest_settle(struct session *session, const struct stats *stats, const struct last_words *last_words)
{
    struct gleaning *gleaning = session->gleaning;
    session->is_closed = stats->line;
    listings_apply(session);
    trust_listings(session, stats);
    sections_match(session);
    listings_apply_durations(session);
    bool has_results = false;
    for (size_t i = 0; i < session->item_count; i++) {
        decide_status(session, &session->items[i]);
        has_results |= has_outcome(&session->items[i]);
    }
    sections_land(session);
    skips_complete(session);
    if (!session->has_header && !has_results && !stats->line && !session->cut_short && session->style != STYLE_DOTS)
        return NULL;

    struct tg_run *run = run_new(gleaning->arena, runner_named("pytest"), gleaning->source, session->line);
    if (!run)
        return NULL;
    if (stats->line)
        conclude(session, run, stats, last_words);
    else
        conclude_without_closing(session, run, last_words);
    run->tests = arena_new(gleaning->arena, session->item_count, sizeof(struct tg_test *));
    if (!run->tests)
        return NULL;
    list_tests(session, run);
    stopwatch_judge(&session->watch, run);
    return run;
}
