#include "runners/pytest/results.h"

#include "runners/crash.h"
#include "runners/pytest/node.h"
#include "runners/pytest/result_line.h"

enum { LONGEST_WRAPPED_REASON = 8192 };

struct results results_new(const struct gleaning *gleaning)
{
    return (struct results){.current = NOT_FOUND, .stranded = NOT_FOUND, .output = gleaning_clip(gleaning)};
}

static struct item *current_item(const struct results *results, const struct session *session)
{
    return results->current == NOT_FOUND ? NULL : &session->items[results->current];
}

bool results_in_flight(const struct results *results, const struct session *session)
{
    const struct item *item = current_item(results, session);
    return item && item_standing(item) < STANDING_ALONE;
}

void results_add_output(struct results *results, struct span text)
{
    clip_add_line(&results->output, text);
}

static void end_reason(struct results *results, const struct session *session)
{
    struct item *item = current_item(results, session);
    struct span reason = buffer_span(&results->reason);
    span_chop(&reason, ")");
    if (item && results->reason.length)
        test_edit(NULL, item->test)->message = gleaning_keep_line(session->gleaning, reason);
    results->reason.length = 0;
    results->reason_state = REASON_DONE;
}

void results_pause(struct results *results, struct session *session)
{
    end_reason(results, session);
    struct item *item = current_item(results, session);
    if (!item || session->is_distributed)
        return;
    const struct span output = clip_take(&results->output);
    const bool is_calm = item->calm_standing >= STANDING_ALONE && !item->bad_standing && !item->teardown_errors &&
                         !item->failed_subtests;
    if (output.length && (!is_calm || session->gleaning->reading->options->capture == CAPTURE_ALL))
        test_edit(NULL, item->test)->output = gleaning_keep(session->gleaning, output);
}

static void set_duration(struct session *session, struct item *item, const struct result_line *result,
                         const struct line *line)
{
    struct tg_test *test = item->test;
    const double printed = result->outcome.duration >= 0 ? result->outcome.duration : result->marker.duration;
    if (printed >= 0 && (result->outcome.duration >= 0 || result->outcome.standing >= STANDING_ALONE)) {
        test->duration = (test->duration_source == DURATION_RUNNER ? test->duration : 0) + printed;
        test->duration_source = DURATION_RUNNER;
    } else if (session->is_distributed) {
        /* xdist ends each line only when it starts the next. */
        test_set_clock_time(test, item->begun, line_begun(line, session->findings->previous_time));
    } else {
        session->watch.mark = item->begun;
        stopwatch_stop(&session->watch, test, line);
    }
}

static void restart(struct results *results, struct session *session, struct item *item, const struct line *line)
{
    results_pause(results, session);
    item_add_rerun(session, item, line->number);
    *item = (struct item){.test = item->test,
                          .last_attempt = item->last_attempt,
                          .begun = UNKNOWN_TIME,
                          .teardown_errors = item->teardown_errors,
                          .error_line = item->error_line};
    test_edit(NULL, item->test)->output = NULL;
    item->test->duration = UNKNOWN_TIME;
    item->test->duration_source = DURATION_NONE;
    session->watch.stopping = NULL;
}

static void expect_reason(struct results *results, const struct result_line *result)
{
    const struct outcome *outcome = &result->outcome;
    buffer_set(&results->reason, outcome->reason);
    if (outcome->standing != STANDING_ALONE || result->marker.is_present)
        return;
    if (outcome->reason.length && (outcome->reason_goes_on || results->has_markers))
        results->reason_state = REASON_GOES_ON;
    else if (!outcome->reason.length && outcome->status != TG_PASSED)
        results->reason_state = REASON_MAY_COME;
}

static void record(struct results *results, struct session *session, struct item *item, struct result_line *result,
                   const struct line *line)
{
    struct outcome *outcome = &result->outcome;
    if (result->marker.is_present && outcome->standing >= STANDING_AT_END) {
        results->has_markers |= outcome->standing == STANDING_ALONE;
        outcome->standing = results->has_markers ? STANDING_MARKED : outcome->standing;
        session->percent = result->marker.percent;
        session->first_percent = session->first_percent == NOT_FOUND ? session->percent : session->first_percent;
    }
    results->ends_unsure = line->unfinished && !result->marker.is_present && outcome->duration < 0;
    if (outcome->kind == OUTCOME_SUBTEST) {
        item_add_subtest(session, item, outcome->status, line->number);
        if (outcome->reason.length && !item->test->extra->message)
            expect_reason(results, result);
        return;
    }
    if (outcome->kind == OUTCOME_TEST && !item_add_verdict(item, outcome->status, outcome->standing, line->number))
        return;
    set_duration(session, item, result, line);
    if (outcome->kind == OUTCOME_RERUN) {
        restart(results, session, item, line);
    } else if (!status_is_bad(outcome->status) && !session->is_distributed) {
        test_edit(NULL, item->test)->message = item->has_subtests ? item->test->extra->message : NULL;
        expect_reason(results, result);
    }
}

/* Whether the line went on with a wrapped reason. */
static bool read_reason(struct results *results, const struct session *session, struct span text)
{
    if (results->reason_state == REASON_DONE)
        return false;
    const bool starts = results->reason_state == REASON_MAY_COME;
    if ((starts && !span_skip(&text, "(")) || results->reason.length > LONGEST_WRAPPED_REASON) {
        end_reason(results, session);
        return false;
    }
    struct span words = text;
    const struct marker marker = marker_chop(&words);
    const bool is_marked = marker.is_present && span_last(words) == ')';
    if (!starts && text.length)
        buffer_add_byte(&results->reason, ' ');
    buffer_add(&results->reason, span_trim(is_marked ? words : text));
    results->reason_state = REASON_GOES_ON;
    if (is_marked || (!results->has_markers && span_last(span_trim_end(text)) == ')'))
        end_reason(results, session);
    return true;
}

/* Whether a line with this item's id tells more of the same execution. */
static bool continues(const struct item *item, const struct outcome *outcome)
{
    if (item_standing(item) < STANDING_AT_START)
        return true;
    if (outcome->standing == STANDING_NONE)
        return item_standing(item) < STANDING_ALONE;
    return outcome_may_end_teardown(outcome->status) || outcome->kind != OUTCOME_TEST ||
           item_standing(item) < STANDING_ALONE || item->has_subtests;
}

static void read_named(struct results *results, struct session *session, struct result_line *result,
                       const struct line *line)
{
    /* Another worker's output can follow an id, since xdist does not end its lines at once. */
    const struct span shorter = session->is_distributed ? span_head(result->id, node_length(result->id)) : result->id;
    if (shorter.length < result->id.length && !session_find(session, result->id) && session_find(session, shorter))
        result->id = shorter;
    struct item *item = session->is_distributed ? session_find(session, result->id) : current_item(results, session);
    const bool is_same = item && span_is(result->id, item->test->id) && continues(item, &result->outcome);
    end_reason(results, session);
    if (!is_same) {
        results_pause(results, session);
        if (item && !session->is_distributed && item_standing(item) == STANDING_NONE && !item->has_subtests)
            results->stranded = results->stranded == NOT_FOUND ? results->current : results->stranded;
        item = session_add_item(session, result->id, line->number);
        if (!item)
            return;
    }
    if (session->is_distributed || results->current == NOT_FOUND)
        clip_clear(&results->output);
    else if (is_same && item->is_begun && !item->has_subtests && item_standing(item) == STANDING_NONE)
        item->hides_subtests = true;
    item->is_begun = true;
    if (item->begun < 0)
        item->begun = line_begun(line, session->findings->previous_time);
    results->current = (size_t)(item - session->items);
    results->ends_unsure = false;

    if (is_same && result->outcome.status == TG_ERRORED && result->outcome.standing >= STANDING_AT_START &&
        (item_standing(item) != STANDING_NONE || item->has_subtests)) {
        item->teardown_errors++;
        item->error_line = item->error_line ? item->error_line : line->number;
    } else if (is_same && result->outcome.standing != STANDING_NONE && item_standing(item) >= STANDING_ALONE &&
               result->outcome.kind == OUTCOME_TEST && outcome_may_end_teardown(result->outcome.status)) {
        item_add_subtest(session, item, result->outcome.status, line->number);
    } else if (result->outcome.standing != STANDING_NONE) {
        record(results, session, item, result, line);
    }
}

/* A second verdict for one test, while an earlier test has none: that one printed the lines in between. */
static struct item *rescue_stranded(struct results *results, struct session *session)
{
    end_reason(results, session);
    for (size_t i = results->stranded + 1; i < session->item_count; i++)
        session->items[i].is_gone = true;
    results->current = results->stranded;
    results->stranded = NOT_FOUND;
    const struct item *item = current_item(results, session);
    clip_clear(&results->output);
    clip_add_line(&results->output, span_of(item->test->extra->output));
    return current_item(results, session);
}

static enum result_event read_loose(struct results *results, struct session *session, const struct line *line)
{
    struct item *item = current_item(results, session);
    if (read_reason(results, session, line->text))
        return RESULT_OWN;
    struct span text = line->text;
    struct result_line result = {.marker = marker_chop(&text)};
    if (item && !session->is_distributed && (item_standing(item) < STANDING_MARKED || results->stranded != NOT_FOUND))
        result.outcome = outcome_read(text);
    if (result.outcome.standing >= STANDING_AT_START && results->stranded != NOT_FOUND &&
        item_standing(item) >= STANDING_ALONE)
        item = rescue_stranded(results, session);
    const bool is_alone = result.outcome.standing == STANDING_ALONE;
    if (!is_alone)
        results_add_output(results, line->text);
    if (result.outcome.standing > (result.outcome.kind == OUTCOME_TEST ? STANDING_NONE : STANDING_WITHIN))
        record(results, session, item, &result, line);
    return is_alone ? RESULT_OWN : RESULT_OUTPUT;
}

enum result_event results_read(struct results *results, struct session *session, const struct line *line,
                               struct span *unread)
{
    struct result_line result = {.rest = NO_SPAN};
    const bool is_from_worker = result_line_from_worker(line->text, &result);
    *unread = line->text;
    if (!is_from_worker && !result_line_from_id(line->text, session->is_distributed, &result))
        return read_loose(results, session, line);
    /* The runner writes a space after an id; without it, the log was cut within the id. */
    if (line->unfinished && span_last(line->text) != ' ' && (is_from_worker || !result.rest.length))
        return RESULT_OUTPUT;
    if (session->is_distributed && !is_from_worker && span_trim(result.rest).length && !crash_cause(result.rest).length)
        return read_loose(results, session, line);

    session->is_distributed |= is_from_worker;
    session->style = STYLE_VERBOSE;
    read_named(results, session, &result, line);
    *unread = result.outcome.standing >= STANDING_ALONE ? NO_SPAN : result.rest;
    if (unread->length)
        results_add_output(results, *unread);
    return RESULT_OWN;
}

void results_free(struct results *results)
{
    clip_free(&results->output);
    buffer_free(&results->reason);
}
