/* Runners of which only the closing lines are read, and the header if they have one. Their tests stay unnamed. */
#include "base/memory.h"
#include "runners/count_words.h"
#include "runners/plain.h"
#include "runners/traceback.h"

enum { MOST_LINES_BETWEEN = 3 };

enum role {
    STARTS = 1 << 0, /* the first of the closing lines; a row without this or HEADER only goes on from one */
    ENDS = 1 << 1,
    HEADER = 1 << 2,
    NO_PASSES = 1 << 3,     /* it gives a total, and no count of passes */
    REPEATS = 1 << 4,       /* it sums up the runs before it */
    FAILS = 1 << 5,         /* it gives no counts, and is itself the reason why the run fails */
    NEVER_STARTED = 1 << 6, /* likewise, before any test */
};

#define ZOPE_COUNTS                                                                                                    \
    "(?<counts>\\d++ failures(?:,| and) \\d++ errors(?:(?:,| and) \\d++ skipped)?) in "                                \
    "(?:(?<minutes>\\d++) minutes )?(?<seconds>[\\d.]++) seconds\\.$"
#define WARD_RULE "(?:-|\xe2\x94\x80)++"
#define WARD_BAR "(?:\\||\xe2\x94\x82)"

/* A line is matched without its indentation. The group `counts` is a list for counts_read_list, `tests` is the total,
 * and `failed` takes part if the line says so otherwise than by its counts. */
static const struct row {
    const char *runner;
    const char *rule;
    unsigned roles;
    const char *pattern;
} rows[] = {
    {"green", RULE("green.total"), STARTS,
     "^Ran (?<tests>\\d++) tests? in (?<seconds>[\\d.]++)s using \\d++ process(?:es)?$"},
    {"green", RULE("green.outcome"), ENDS, "^(?:OK|(?<failed>FAILED|No Tests Found))(?: \\((?<counts>.*)\\))?$"},

    {"zope.testrunner", RULE("zope.layer"), HEADER, "^Running \\w*+(?:\\.\\w++)++ tests:$"},
    {"zope.testrunner", RULE("zope.counts"), STARTS | ENDS | NO_PASSES, "^Ran (?<tests>\\d++) tests with " ZOPE_COUNTS},
    {"zope.testrunner", RULE("zope.total"), STARTS | ENDS | NO_PASSES | REPEATS,
     "^Total: (?<tests>\\d++) tests, " ZOPE_COUNTS},

    {"doctest", RULE("doctest.total"), STARTS, "^(?<tests>\\d++) tests? in \\d++ items?\\.$"},
    {"doctest", RULE("doctest.counts"), 0, "^(?<counts>\\d++ passed(?: and \\d++ failed)?)\\.$"},
    {"doctest", RULE("doctest.passed"), ENDS, "^Test passed\\.$"},
    {"doctest", RULE("doctest.failed"), ENDS, "^(?<failed>\\*\\*\\*Test Failed\\*\\*\\*) \\d++ failure"},
    {"doctest", RULE("doctest.failed-alone"), STARTS | ENDS,
     "^\\*\\*\\*Test Failed\\*\\*\\* (?<counts>\\d++ failure.*)\\.$"},

    {"behave", RULE("behave.features"), STARTS,
     "^\\d++ features? passed, (?:0 failed(?!, \\d++ \\w*error)|(?<failed>\\d++ failed))"},
    {"behave", RULE("behave.scenarios"), 0,
     "^(?:(?<counts>\\d++ scenarios? passed, .*)|\\d++ (?:rule|step)s? passed, )"},
    {"behave", RULE("behave.time"), ENDS, "^Took (?<minutes>\\d++)m(?:in )?(?<seconds>[\\d.]++)s$"},

    {"ward", RULE("ward.header"), HEADER, "^" WARD_RULE " Ward \\S++ \\| "},
    {"ward", RULE("ward.total"), STARTS, "^" WARD_BAR " ++(?<tests>\\d++)  Tests?(?: Encountered)? ++" WARD_BAR "$"},
    {"ward", RULE("ward.counts"), 0, "^" WARD_BAR " ++(?<counts>\\d++  [A-Z].*?) ++\\([\\d.]++%\\)"},
    {"ward", RULE("ward.outcome"), ENDS,
     "^" WARD_RULE " (?:SUCCESS|(?<failed>FAILED|ERROR|NO TESTS FOUND)) in (?<seconds>[\\d.]++) seconds "},

    /* stestr exits 1 after each of these, which stand outside the run that stestr.c reads. */
    {"stestr", RULE("stestr.no-tests"), STARTS | ENDS | FAILS | NEVER_STARTED,
     "^(?:Failures during discovery|The test run didn't actually run any tests|The specified regex doesn't match with "
     "anything)$"},
    {"stestr", RULE("stestr.no-success"), STARTS | ENDS | FAILS, "^No tests were successful during the run$"},
};

struct closing_only {
    const char *runner; /* whose header or first closing line was read, or NULL */
    bool is_closing;
    size_t lines_between;
    struct counts counts;
    enum { EARLIER_NONE, EARLIER_PASSED, EARLIER_FAILED } earlier; /* the runs that a total may repeat */
};

/* Whether a row with STARTS or HEADER could match. */
static bool may_start(struct span text)
{
    text = span_trim_start(text);
    switch (span_at(text, 0)) {
    case 'R':
        return span_starts(text, "Ran ") || (span_starts(text, "Running ") && span_contains(text, " tests:"));
    case 'T':
        return span_starts(text, "Total: ") || span_starts(text, "The test run ") ||
               span_starts(text, "The specified regex");
    case 'F':
        return span_starts(text, "Failures during");
    case 'N':
        return span_starts(text, "No tests were");
    case '*':
        return span_starts(text, "***Test");
    case '-':
    case '\xe2':
    case '|':
        return span_contains(text, "Ward ") || span_contains(text, "Test");
    default:
        if (!is_digit(span_at(text, 0)))
            return false;
        while (is_digit(span_at(text, 0)))
            text = span_from(text, 1);
        return span_starts(text, " test") || span_starts(text, " feature");
    }
}

static void add_counts(struct counts *counts, const struct row *row, const struct pattern *match)
{
    struct span tests = pattern_group(match, "tests");
    if (tests.length < sizeof "1000000000000" && span_take_count(&tests, &counts->tests))
        counts_add_word(counts, span_of("tests"), counts->tests);
    counts_read_list(counts, pattern_group(match, "counts"));
    if (row->roles & NO_PASSES)
        counts_pass_the_rest(counts);
    const double minutes = seconds_in(match, "minutes");
    if (seconds_in(match, "seconds") >= 0)
        counts->duration = seconds_in(match, "seconds") + (minutes > 0 ? 60 * minutes : 0);
    counts->failed |=
        pattern_group(match, "failed").length || counts->statuses[TG_FAILED] || counts->statuses[TG_ERRORED];
}

static void end_run(void *state, struct event_sink *sink)
{
    struct closing_only *parser = state;
    /* Counts that say it failed stand even if the lines after them are missing. */
    if (parser->is_closing && parser->counts.failed) {
        EMIT(sink, EVENT_RUN_START, .line = parser->counts.line, .text = span_of(parser->runner));
        EMIT(sink, EVENT_REPORT, .line = parser->counts.line);
        EMIT(sink, EVENT_COUNTS, CONFIDENCE_ALONE, .counts = &parser->counts);
    }
    parser->earlier = sink->view.traits & TRAIT_HEADER ? EARLIER_FAILED : parser->earlier;
    parser->is_closing = false;
    parser->runner = NULL;
}

static void close_run(struct closing_only *parser, struct event_sink *sink, const struct row *row, struct span text)
{
    const bool has_failed = parser->counts.failed;
    const bool is_echo =
        row->roles & REPEATS && !sink->view.is_open && parser->earlier > (has_failed ? EARLIER_PASSED : EARLIER_NONE);
    if (is_echo) {
        EMIT(sink, EVENT_ECHO, .rule = row->rule);
    } else {
        EMIT(sink, EVENT_RUN_START, .line = parser->counts.line, .text = span_of(row->runner));
        EMIT(sink, EVENT_REPORT, .line = parser->counts.line);
        /* A total can count an error that no layer did, as in a layer's teardown. */
        if (row->roles & FAILS || (row->roles & REPEATS && parser->earlier)) {
            EMIT(sink, EVENT_RUN_FAILURE, .traits = (row->roles & NEVER_STARTED) ? TRAIT_NEVER_STARTED : 0,
                 .text = text);
            parser->counts = counts_new(parser->counts.line);
            parser->counts.failed = true;
        }
        EMIT(sink, EVENT_COUNTS, CONFIDENCE_ALONE, .rule = row->rule, .counts = &parser->counts);
    }
    if (row->roles & NO_PASSES)
        parser->earlier = (row->roles & REPEATS)                            ? EARLIER_NONE
                          : has_failed || parser->earlier == EARLIER_FAILED ? EARLIER_FAILED
                                                                            : EARLIER_PASSED;
    parser->is_closing = false;
    parser->runner = NULL;
}

static bool applies(const struct closing_only *parser, const struct event_sink *sink, const struct row *row)
{
    const bool is_same = parser->runner && strcmp(parser->runner, row->runner) == 0;
    return (row->roles & (STARTS | HEADER)) ? is_same || !sink->view.is_open : is_same && parser->is_closing;
}

static bool read_line(void *state, struct event_sink *sink, const struct line *line)
{
    struct closing_only *parser = state;
    const struct span text = span_trim(line->text);
    const struct pattern *match = NULL;
    const struct row *row = parser->is_closing || may_start(text) ? rows : rows + COUNT_OF(rows);
    while (row < rows + COUNT_OF(rows) &&
           !(applies(parser, sink, row) && (match = patterns_match(sink->patterns, row->pattern, text))))
        row++;
    if (!match) {
        if (sink->view.is_open)
            EMIT(sink, EVENT_OUTPUT, .text = line->text);
        else if (parser->is_closing && ++parser->lines_between > MOST_LINES_BETWEEN)
            end_run(parser, sink);
    } else if (row->roles & HEADER && sink->view.is_open) {
        EMIT(sink, EVENT_END);
    } else if (row->roles & HEADER) {
        parser->runner = row->runner;
        parser->is_closing = false;
        EMIT(sink, EVENT_RUN_START, CONFIDENCE_ALONE, .traits = TRAIT_HEADER, .rule = row->rule,
             .text = span_of(row->runner));
    } else {
        if (row->roles & STARTS)
            parser->counts = counts_new(line->number);
        parser->runner = row->runner;
        parser->is_closing = true;
        parser->lines_between = 0;
        add_counts(&parser->counts, row, match);
        if (row->roles & ENDS)
            close_run(parser, sink, row, text);
        else
            EMIT(sink, EVENT_DECORATION, CONFIDENCE_ALONE, .rule = row->rule);
    }
    return parser->is_closing;
}

const struct parser closing_only_parser = {
    "doctest", FAMILY_PLAIN, ACTIVITY_BUSY_ON_STDOUT,     sizeof(struct closing_only), may_start,
    read_line, end_run,      .explain = traceback_explain};
