#include "assemble/unittest/family.h"

static const char *reason_of(const struct open_run *run, struct arena *arena, const struct event *result)
{
    return arena_text_or_null(arena, span_head_utf8(result->text, run->assembly->options->max_output));
}

static void add_bad(struct arena *arena, struct execution *execution, const struct event *result)
{
    if (result->confidence < execution->bad_confidence)
        return;
    struct execution_extra *extra = execution_edit(arena, execution);
    if (result->confidence > execution->bad_confidence)
        extra->failures = extra->errors = 0;
    execution->bad_confidence = (uint8_t)result->confidence;
    extra->failures += result->status == TG_FAILED;
    extra->errors += result->status == TG_ERRORED;
}

/* Before 3.11 a skipped class prints a result without a name. Later versions do so only after the two results that
 * leave the runner unaware that it has ended the line. */
static bool may_be_followed_by_nameless(const struct execution *execution)
{
    const bool has_good = execution->good_confidence >= CONFIDENCE_AT_END;
    if (!execution->names_each_result)
        return (has_good && !execution->ok_is_a_word) || execution->bad_confidence == CONFIDENCE_ALONE;
    return has_good && (execution->good == TG_XFAILED || execution->good == TG_XPASSED);
}

static void set_good(const struct open_run *run, struct arena *arena, struct execution *execution,
                     const struct event *result)
{
    execution->good_confidence = (uint8_t)result->confidence;
    execution->good = (uint8_t)result->status;
    execution->ok_is_a_word = result->status == TG_PASSED && span_last(result->output) == ' ';
    if (execution->extra || result->status == TG_SKIPPED) {
        struct execution_extra *extra = execution_edit(arena, execution);
        extra->skips = (execution->has_subtests ? extra->skips : 0) + (result->status == TG_SKIPPED);
        extra->later_skips = 0;
    }
    test_set_message(arena, execution->test, reason_of(run, arena, result));
}

void unittest_add_result(struct open_run *run, struct arena *arena, struct execution *execution,
                         const struct event *result)
{
    /* Fixtures print "ok" and words end in it by chance; not so with "expected failure". */
    const bool is_distinct = result->status != TG_PASSED || result->has_duration;
    if (result->confidence == CONFIDENCE_ALONE)
        count_result(execution, result->status);
    if (result->has_duration)
        test_set_duration(execution->test, result->duration);
    execution->may_be_quoted |= (result->traits & TRAIT_MAY_BE_QUOTED) != 0;
    execution->names_each_result |= (result->traits & TRAIT_NAMES_EACH_RESULT) != 0;

    if (status_is_bad(result->status)) {
        add_bad(arena, execution, result);
    } else if (result->status == TG_SKIPPED && !result->has_duration && may_be_followed_by_nameless(execution)) {
        struct execution_extra *extra = execution_edit(arena, execution);
        if (!extra->later_skips++)
            extra->later_reason = reason_of(run, arena, result);
    } else if (!is_distinct && execution->good_confidence >= CONFIDENCE_AT_END && execution->good != TG_PASSED) {
        execution_edit(arena, execution)->has_later_ok |= result->confidence == CONFIDENCE_ALONE;
    } else if (result->confidence >= execution->good_confidence || is_distinct) {
        set_good(run, arena, execution, result);
    }
}

void unittest_add_subtest(struct open_run *run, struct execution *execution, const struct event *subtest)
{
    struct arena *arena = run->assembly->arena;
    /* The test was still running, so what passed for its result was output. */
    if (!execution->has_subtests)
        *execution = (struct execution){execution->test, .kind = execution->kind, .names_each_result = true,
                                        .has_subtests = true};
    count_result(execution, subtest->status);
    if (status_is_bad(subtest->status)) {
        add_bad(arena, execution, subtest);
        count_bad_word(execution_edit(arena, execution), subtest->status);
    } else if (subtest->status == TG_SKIPPED) {
        execution->good_confidence = CONFIDENCE_ALONE;
        execution->good = TG_SKIPPED;
        if (!execution_edit(arena, execution)->skips++)
            test_set_message(arena, execution->test, reason_of(run, arena, subtest));
    }
}

void unittest_claim_later_skips(struct open_run *run, struct execution *execution)
{
    struct execution_extra *extra = execution->extra;
    if (!extra || !extra->later_skips || execution->names_each_result)
        return;
    if (execution->good != TG_SKIPPED)
        test_set_message(run->assembly->arena, execution->test, extra->later_reason);
    extra->skips += extra->later_skips;
    extra->later_skips = 0;
    execution->good_confidence = CONFIDENCE_ALONE;
    execution->good = TG_SKIPPED;
    open_run_decide(run, execution->test->line, RULE("unittest.later-skip-is-its-own"));
}
