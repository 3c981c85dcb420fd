/* Its shapes, and a run from its tests through its report to its closing lines. The dots of --reporter=text are passed
 * over, so such a run starts at its report. */
#include "runners/trial/trial.h"

#include "assemble/counts.h"
#include "assemble/death.h"
#include "base/memory.h"
#include "runners/runner.h"

#define RESULT "\\[(?:OK|FAIL|FAILURE|ERROR|SKIPPED|TODO|SUCCESS!\\?!)\\]"
#define NAME "\\w[\\w.]*+(?:[(\\[].*?)?(?: \\.\\.\\. | \\.\\.\\.$)"
#define COUNTS "\\((?<counts>(?:[A-Za-z]++=\\d++(?:, )?)++)\\)"

/* Only trial would print such a line: "nginx ... [OK]" is a service, and "m.test_a ... ok" is nose. */
#define OF_TRIAL "(?: {1,4}+(?=\\w++ \\.\\.\\.  )|(?<![\\w.])(?=test\\w*+ \\.\\.\\.  |\\w[\\w.]*?\\.test))"

const struct shape trial_shapes[] = {
    [TRIAL_TEST] = {"trial.test", SIGN_TEST, SHAPE_OPENS_RUN,
                    .pattern = OF_TRIAL NAME " *+(?:" RESULT ")*?" RESULT "$"},
    [TRIAL_TEST_START] = {"trial.test-start", SIGN_TEST_START, SHAPE_OPENS_RUN | SHAPE_BEFORE_OUTPUT,
                          .pattern = "^(?: {4}(?=test\\w*+ \\.\\.\\.(?: ?$| .*" RESULT
                                     "$| \\w++\\.[\\w.]++$))|(?=\\w[\\w.]*?\\.test.*" RESULT "$))" NAME},
    [TRIAL_RESULT] = {"trial.result", SIGN_RESULT, SHAPE_IN_RUN | SHAPE_WEAK, .pattern = "^.*" RESULT "$"},
    [TRIAL_TIME] = {"trial.time", SIGN_NONE, SHAPE_IN_RUN | SHAPE_WEAK, .pattern = "^\\((?<seconds>[\\d.]++) secs\\)$"},
    [TRIAL_RULE] = {"trial.rule", SIGN_PART, SHAPE_WEAK, .pattern = "(?<!=)={79}$"},
    [TRIAL_LAST_RULE] = {"trial.rule", SIGN_PART, SHAPE_WEAK, .pattern = "(?<!-)-{79}$"},
    [TRIAL_SECTION] = {"trial.section", SIGN_SECTION, SHAPE_OPENS_RUN, "^" RESULT "$",
                       .follows = &trial_shapes[TRIAL_RULE]},
    {"trial.further-test", SIGN_TEST_START, SHAPE_IN_RUN | SHAPE_OPENS_RUN | SHAPE_BEFORE_OUTPUT,
     .pattern = "^ *+" NAME},
    {"trial.total", SIGN_CLOSING_START, 0, "^Ran (?<tests>\\d++) tests in (?<seconds>[\\d.]++)s$",
     .follows = &trial_shapes[TRIAL_LAST_RULE]},
    {"trial.outcome", SIGN_CLOSING_END, .pattern = "^(?:PASSED|(?<failed>FAILED))(?: " COUNTS ")?$"},
    /* Without the rule over the total, only a word that unittest lacks shows whose outcome it is. */
    {"trial.outcome", SIGN_CLOSING_END, SHAPE_STANDS_ALONE,
     .pattern = "(?<!\\S)(?:PASSED|(?<failed>FAILED)) (?=\\((?:\\w++=\\d++, ){0,8}successes=)" COUNTS "$"},
    /* Twisted 22 fails so on an expected failure of unittest's. */
    {"trial.frame", SIGN_MAIN_FRAME, SHAPE_WEAK,
     .pattern = "^ *+File \".*trial[/\\\\]reporter\\.py\", line \\d++, in done$"},
};

bool trial_chop_result(struct span *text, enum tg_status *status)
{
    static const struct count_meaning words[] = {
        {"[OK]", TG_PASSED},       {"[FAIL]", TG_FAILED},  {"[FAILURE]", TG_FAILED},    {"[ERROR]", TG_ERRORED},
        {"[SKIPPED]", TG_SKIPPED}, {"[TODO]", TG_XFAILED}, {"[SUCCESS!?!]", TG_XPASSED}};
    for (size_t i = 0; span_last(*text) == ']' && i < COUNT_OF(words); i++) {
        if (span_chop(text, words[i].word)) {
            *status = words[i].status;
            return true;
        }
    }
    return false;
}

/* Twisted writes "builtins.KeyError: 'a'", and "Failure: builtins.KeyError: 'a'" where it has no frames. */
static struct failure explain(struct patterns *patterns, struct span text, struct span file, struct span name)
{
    struct failure failure = traceback_explain(patterns, text, file, name);
    if (span_is(failure.exception, "Failure"))
        exception_parse(failure.message, &failure.exception, &failure.message);
    span_skip(&failure.exception, "builtins.");
    return failure;
}

static bool read_run(struct builder *builder)
{
    static const struct count_meaning meanings[] = {
        {"successes", TG_PASSED}, {"failures", TG_FAILED},          {"errors", TG_ERRORED},
        {"skips", TG_SKIPPED},    {"expectedFailures", TG_XFAILED}, {"unexpectedSuccesses", TG_XPASSED},
        {NULL, TG_PASSED}};
    const struct range *range = builder->range;
    struct trial trial = {builder, .running = NOT_FOUND};
    const size_t report = range_find(range, range->start, range->closing, &trial_shapes[TRIAL_SECTION]);
    trial_read_progress(&trial, range->start, report);
    const size_t last = builder->test_count - 1;
    trial_read_report(&trial, report, range->closing);
    if (range_has_closing(range)) {
        const struct counts counts = counts_read(builder->assembly, range, meanings);
        builder_compare(builder, &counts, trial.found, trial.is_verbose);
        return true;
    }
    struct death death = {.from = report < range->end || trial.running == NOT_FOUND ? report : trial.running + 1,
                          .to = range->end};
    if (report == range->end && trial.running != NOT_FOUND && builder->test_count)
        death_blame(builder, &death, last, false);
    death_conclude(builder, &death);
    return builder->test_count;
}

const struct grammar trial_grammar = {
    "trial", {trial_shapes, COUNT_OF(trial_shapes)}, ACTIVITY_BUSY_ON_STDOUT, start_at_own_signs, read_run, explain};
