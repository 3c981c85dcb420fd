/* Where a run starts. Walking back from its closing lines come as many sections as they count failures, and then as
 * many names or dots as they count tests. Whatever lies before is another run's, which has died or is running a test.
 */
#include "runners/unittest/unittest.h"

struct counts unittest_counts(struct assembly *assembly, const struct range *range)
{
    static const struct count_meaning meanings[] = {{"failures", TG_FAILED},
                                                    {"errors", TG_ERRORED},
                                                    {"skipped", TG_SKIPPED},
                                                    {"SKIP", TG_SKIPPED},
                                                    {"KNOWNFAIL", TG_XFAILED},
                                                    {"expected failures", TG_XFAILED},
                                                    {"unexpected successes", TG_XPASSED},
                                                    {NULL, TG_PASSED}};
    return counts_read(assembly, range, meanings);
}

struct walk {
    const struct signs *signs;
    const struct range *range;
    size_t at;    /* the signs from here on are the run's */
    size_t start; /* its first line so far */
    size_t report_at;
    size_t tests; /* these two are NOT_FOUND if nothing counts them */
    size_t failures;
    bool has_copies; /* its report has captured output, so its progress may have copies of that */

    size_t names;
    size_t unsure_names;
    size_t dots;
    size_t later;        /* the sign of the name after this one, or NOT_FOUND */
    size_t spare_passes; /* results that the names after this one did not need */
    bool has_result;     /* between this name and that one */

    /* What else lies between them, and whether a result stands after it. */
    enum { NOTHING, OTHER_RUN, CRASH, OTHER_COMMAND } between;
    bool result_follows;
};

static const struct shape *shape_at(const struct walk *walk, size_t at)
{
    return signs_line(walk->signs, at)->shape;
}

static void take(struct walk *walk, size_t at)
{
    walk->at = at;
    walk->start = walk->signs->indexes[at];
}

static bool is_name(const struct shape *shape)
{
    return unittest_shape_is_among(shape, UNITTEST_PASSED, UNITTEST_NAME) || shape == &unittest_shapes[ABSLTEST_RUN];
}

/* Returns whether it has found all the sections. A section's text may hold anything, names too. */
static bool walk_report(struct walk *walk)
{
    size_t sections = 0;
    size_t successes = 0;
    bool has_copies = false;
    for (size_t at = walk->at; at-- > 0 && walk->at - at < MOST_SIGNS_OF_OTHERS;) {
        const struct shape *const shape = shape_at(walk, at);
        const bool wants_more = sections < walk->failures;
        has_copies |= shape == UNITTEST(CAPTURED);
        /* xmlrunner names an unexpected success below its heading. */
        if (at && shape_at(walk, at - 1) == UNITTEST(SUCCESS_HEADING) && shape == UNITTEST(NAME))
            continue;
        if (shape == UNITTEST(HEADING)
                ? wants_more
                : shape == UNITTEST(SUCCESS_HEADING) && !sections && range_has_closing(walk->range)) {
            *(shape == UNITTEST(HEADING) ? &sections : &successes) += 1;
            walk->has_copies = has_copies;
            take(walk, at);
        } else if (shape == UNITTEST(DURATIONS) ||
                   ((shape == UNITTEST(RULE) || shape == UNITTEST(LAST_RULE)) && at + 1 == walk->at &&
                    walk->start - walk->signs->indexes[at] <= 3)) {
            take(walk, at);
        } else if (shape == &unittest_shapes[TESTTOOLS_START] || shape == UNITTEST(HEADING) ||
                   (is_name(shape) && walk->failures == NOT_FOUND) ||
                   (!wants_more && !(shape->traits & SHAPE_WEAK && !sections))) {
            break;
        }
    }
    return walk->failures == NOT_FOUND || sections + successes >= walk->failures;
}

static bool read_name(const struct walk *walk, size_t at, struct test_line *line)
{
    return shape_at(walk, at) != &unittest_shapes[ABSLTEST_RUN] && test_line_read(signs_text(walk->signs, at), line);
}

static bool is_named_by_heading(const struct walk *walk, size_t at)
{
    struct test_line line;
    for (size_t later = read_name(walk, at, &line) ? walk->report_at : NOT_FOUND; later < walk->signs->count; later++)
        if (unittest_shape_is_among(shape_at(walk, later), UNITTEST_HEADING, UNITTEST_SUCCESS_HEADING) &&
            line.name.test.name.length &&
            span_find_span(signs_text(walk->signs, later), line.name.test.name) != NOT_FOUND)
            return true;
    return false;
}

/* A test that has its result, and is of another class, with something else in between. */
static bool seems_of_other_run(const struct walk *walk, size_t at)
{
    struct test_line line;
    struct test_line later;
    return !walk->has_copies && !walk->spare_passes &&
           walk->signs->indexes[at] + 2 < walk->signs->indexes[walk->later] + (walk->at == at + 1) &&
           shape_at(walk, at) == UNITTEST(PASSED) && read_name(walk, at, &line) &&
           read_name(walk, walk->later, &later) && !span_equal(line.name.test.owner, later.name.test.owner) &&
           !line.name.is_repeated == !later.name.is_repeated;
}

/* False if the name is another run's. */
static bool walk_name(struct walk *walk, size_t at)
{
    struct test_line line = {.is_sure = true};
    struct test_line later;
    const bool is_plain =
        shape_at(walk, at) == UNITTEST(PASSED) ||
        (shape_at(walk, at) == UNITTEST(TEST) && walk->later != NOT_FOUND &&
         test_line_is_of_other_test(signs_text(walk->signs, at), signs_text(walk->signs, walk->later)));
    const bool is_read = !is_plain && read_name(walk, at, &line);
    const bool goes_on = is_read && walk->later != NOT_FOUND && line.name.is_repeated &&
                         read_name(walk, walk->later, &later) && test_names_equal(&line.name.test, &later.name.test);
    const bool needs_result = shape_at(walk, at)->sign == SIGN_TEST_START && !goes_on;
    const bool has_all = walk->names >= walk->tests && !goes_on && !line.name.is_fixture;
    const bool is_closed = range_has_closing(walk->range);
    if (walk->between &&
        (has_all || !((needs_result && walk->result_follows) || goes_on ||
                      (walk->names && (walk->between == OTHER_RUN || (walk->between == CRASH && is_closed))))))
        return false;
    /* Before 3.11 a test whose subtests fail has no result either. */
    if (needs_result && !walk->has_result && !walk->spare_passes && is_closed && (has_all || !walk->names) &&
        !is_named_by_heading(walk, at))
        return false;
    if (has_all && walk->names && walk->names == walk->tests && seems_of_other_run(walk, at))
        return false;
    walk->spare_passes -= needs_result && walk->spare_passes;
    walk->names += !goes_on && !line.name.is_fixture;
    walk->later = at;
    walk->has_result = false;
    walk->between = NOTHING;
    take(walk, at);
    return true;
}

/* False once they are all there. A crash among them is passed only if the dots on both sides add up. */
static bool walk_dots(struct walk *walk, size_t at)
{
    const struct lines *lines = walk->signs->lines;
    const size_t index = walk->signs->indexes[at];
    /* A verbose run has a blank line before its report. */
    const bool may_be_output = !walk->dots && index + 1 < lines->count && !lines_at(lines, index + 1)->length &&
                               walk->range->closing < walk->range->end;
    if (walk->later != NOT_FOUND || walk->has_result || walk->between == OTHER_RUN || walk->between == OTHER_COMMAND ||
        (walk->between && !walk->dots))
        return true;
    walk->dots += dots_leading(signs_text(walk->signs, at)).length;
    if (!walk->between || walk->dots == walk->tests)
        take(walk, at);
    return may_be_output || walk->dots != walk->tests;
}

/* False if the output is another run's, of which this one is then a part. */
static bool walk_copy(struct walk *walk, size_t at)
{
    if (!walk->has_copies && (walk->names >= walk->tests || walk->later == NOT_FOUND) && !walk->has_result) {
        size_t host = at;
        while (host && at - host < MOST_SIGNS_OF_OTHERS && !is_name(shape_at(walk, host)))
            host--;
        if (!walk->names ? range_has_closing(walk->range) && !walk->failures
                         : !is_name(shape_at(walk, host)) || !is_named_by_heading(walk, host))
            return false;
    }
    if (walk->between == OTHER_RUN || !walk->between) {
        walk->between = NOTHING;
        walk->result_follows = true;
        take(walk, at);
    }
    return true;
}

static bool walk_own_sign(struct walk *walk, size_t at)
{
    const struct shape *const shape = shape_at(walk, at);
    if (is_name(shape))
        return walk_name(walk, at);
    if (shape == UNITTEST(DOTS))
        return walk_dots(walk, at);
    if (shape == UNITTEST(CAPTURED))
        return walk_copy(walk, at);
    if (shape == &unittest_shapes[TESTTOOLS_START] || shape == &unittest_shapes[ABSLTEST_START]) {
        if (!walk->between)
            take(walk, at);
        return walk->between;
    }
    const bool is_unsure = unittest_shape_is_among(shape, UNITTEST_UNSURE_TEST, UNITTEST_UNSURE_NAME);
    struct test_line line;
    if ((is_unsure || shape->sign == SIGN_RESULT) && !walk->between && !walk->dots && walk->tests != NOT_FOUND &&
        (walk->names + walk->unsure_names <
             walk->tests + (shape != UNITTEST(UNSURE_TEST) && shape != UNITTEST(UNSURE_START)) ||
         (walk->names < walk->tests && is_unsure && read_name(walk, at, &line) && name_has_owner(&line.name))))
        walk->start = walk->signs->indexes[at];
    walk->unsure_names += shape == UNITTEST(UNSURE_TEST) || shape == UNITTEST(UNSURE_START);
    walk->has_result |= shape->sign == SIGN_RESULT || shape == UNITTEST(UNSURE_TEST);
    walk->spare_passes += shape == UNITTEST(OK) && span_is(span_trim_end(signs_text(walk->signs, at)), "ok");
    return shape->sign != SIGN_SECTION && shape != &unittest_shapes[GOOGLETEST];
}

static void walk_progress(struct walk *walk)
{
    for (size_t at = walk->at; at-- > 0 && (!walk->between || walk->at - at < MOST_SIGNS_OF_OTHERS);) {
        const struct held_line *line = signs_line(walk->signs, at);
        const enum sign sign = line_sign(line);
        const unsigned between = sign == SIGN_CRASH ? CRASH
                                 : sign_is_closing(sign) || sign == SIGN_RUN_NAME ||
                                         (line->table != walk->range->table && line_has_trait(line, SHAPE_OPENS_RUN))
                                     ? OTHER_RUN
                                 : sign_is_orchestrators(sign) || sign == SIGN_NO_START ? OTHER_COMMAND
                                                                                        : NOTHING;
        if (between) {
            walk->result_follows = walk->between ? walk->result_follows : walk->has_result;
            walk->between = between > walk->between ? between : walk->between;
            if (walk->names >= walk->tests && !walk->has_copies)
                return;
        } else if (line->table == walk->range->table && !walk_own_sign(walk, at)) {
            return;
        }
    }
}

struct run_start unittest_find_start(struct assembly *assembly, const struct signs *before, const struct range *range)
{
    const struct counts counts = unittest_counts(assembly, range);
    const bool has_outcome =
        range_has_closing(range) && line_sign(range_line(range, range->end - 1)) == SIGN_CLOSING_END;
    /* An outcome without its total needs the rule that stood over that. */
    if (has_outcome && counts.tests == NOT_FOUND &&
        !(before->count && signs_line(before, before->count - 1)->shape == UNITTEST(LAST_RULE)))
        return (struct run_start){NOT_FOUND, false};
    struct walk walk = {before,
                        range,
                        before->count,
                        range->closing,
                        .tests = counts.tests,
                        .failures = has_outcome ? counts_bad(&counts) : NOT_FOUND,
                        .later = NOT_FOUND};
    const bool is_whole = walk_report(&walk);
    walk.report_at = walk.at;
    walk_progress(&walk);
    return (struct run_start){walk.start, is_whole};
}
