#include "runners/pytest/shapes.h"

#include "runners/not_found.h"
#include "runners/pytest/dots.h"
#include "runners/pytest/node.h"
#include "runners/pytest/plugins/plugins.h"
#include "runners/pytest/summary_line.h"

#define RULED(title) "(?<!=)=++ " title " =++"
#define DASH "\xE2\x80\x95"
#define ELLIPSIS "\xE2\x80\xA6"
#define FRAME(path, function) "^ *+File \"[^\"]*_pytest[/\\\\]" path "\\.py\", line \\d++,? in " function

/* Plugins add words of their own. --collect-only has its own forms. */
#define HAS_FAILURE "(?=(?<failed>(?:[^,]{1,60}+, ){0,20}?[1-9]\\d*+ (?:subtests )?(?:failed|errors?)\\b))?"
#define COUNTS(first)                                                                                                  \
    HAS_FAILURE "(?:no tests ran|(?<counts>(?:(?:no|\\d++(?:/\\d++)?) tests? collected(?: \\(\\d++ "                   \
                "deselected\\))?|\\d{1,15} " first ")(?:, \\d{1,15} [A-Za-z][\\w -]*?){0,20}?))"
#define ANY_WORD "[A-Za-z][\\w -]*?"
#define PYTESTS_WORD                                                                                                   \
    "(?:failed|passed|skipped|deselected|xfailed|xpassed|(?:pytest-)?warnings?|errors?|rerun|subtests \\w++)"
#define SECONDS " in -?(?<seconds>\\d{1,12}(?:\\.\\d++)?)(?:s| seconds)(?: \\([^)]*+\\))?"

enum { IN_RUN = SHAPE_IN_RUN | SHAPE_OPENS_RUN, NO_START = SHAPE_STANDS_ALONE };

struct span rule_title(struct span text, char mark)
{
    text = span_trim_end(text);
    if (span_last(text) != mark || text.start[0] != mark)
        return NO_SPAN;
    while (span_last(text) == mark)
        text.length--;
    while (span_at(text, 0) == mark)
        text = span_from(text, 1);
    return span_skip(&text, " ") && span_chop(&text, " ") ? text : NO_SPAN;
}

static const struct shape *shape_of_test(const struct result_line *line, struct extent *extent)
{
    /* A reason that goes on leaves the line unfinished. */
    extent->end -= line->outcome.reason_goes_on;
    if (line->outcome.place == WORD_ALONE)
        return status_is_bad(line->outcome.status) && line->outcome.kind != REPORT_OF_RETRY ? PYTEST(FAILED)
                                                                                            : PYTEST(TEST);
    extent->end = extent->start + line->rest;
    return PYTEST(TEST_START);
}

static const struct shape *find_test(struct span text, struct extent *extent)
{
    struct result_line line;
    return result_line_read(text, &line) ? shape_of_test(&line, extent) : NULL;
}

/* To open a run, it takes a Python file's id with a result, or with the space that waits for one. */
static const struct shape *find_first_test(struct span text, struct extent *extent)
{
    struct result_line line;
    const size_t names = span_find(text, 0, "::");
    extent->start = span_find_last_byte(span_head(text, names), ' ') + 1;
    const struct span own = span_from(text, extent->start);
    const bool is_python = span_ends(span_head(text, names), ".py");
    if (names == NOT_FOUND || !result_line_read(own, &line) || !(is_python || line.marker.percent != NOT_FOUND))
        return NULL;
    return line.outcome.place == WORD_ALONE || (!extent->start && span_last(own) == ' ' && line.rest == own.length)
               ? shape_of_test(&line, extent)
               : NULL;
}

static const struct shape *find_dots(struct span text, struct extent *extent)
{
    extent->start = dots_line_start(text);
    return extent->start == NOT_FOUND ? NULL : PYTEST(DOTS);
}

static const struct shape *find_file_dots(struct span text, struct extent *extent)
{
    (void)extent;
    return span_ends(span_head(text, span_find_byte(text, ' ')), ".py") && dots_line_read(text).file.length
               ? PYTEST(FILE_DOTS)
               : NULL;
}

static const struct shape *find_listed(struct span text, struct extent *extent)
{
    (void)extent;
    struct summary_line line;
    return summary_line_read(text, &line) ? PYTEST(LISTED) : NULL;
}

static const struct shape *find_result(struct span text, struct extent *extent)
{
    (void)extent;
    marker_chop(&text);
    const struct outcome outcome = outcome_read(text);
    return outcome.place < WORD_WITHIN                                      ? NULL
           : !status_is_bad(outcome.status)                                 ? PYTEST(PASS)
           : outcome.place == WORD_ALONE && outcome.kind != REPORT_OF_RETRY ? PYTEST(FAILURE)
                                                                            : PYTEST(RESULT);
}

const struct shape pytest_shapes[PYTEST_SHAPE_COUNT] = {
    /* Before the tests. */
    [PYTEST_HEADER] = {"pytest.header", SIGN_HEADER, SHAPE_OPENS_RUN | SHAPE_AFTER_OUTPUT,
                       .pattern = RULED("test session starts") "$"},
    [SUGAR_HEADER] = {"sugar.header", SIGN_HEADER, SHAPE_OPENS_RUN | SHAPE_AFTER_OUTPUT,
                      .pattern = "Test session starts \\(platform: .*, pytest-sugar .*+"},
    [PYTEST_PLATFORM] = {"pytest.platform", SIGN_NONE, 0, "^platform \\S++ -- Python .*+", .follows = PYTEST(HEADER)},
    /* A message that quotes a session has its header at the end of another line. */
    [PYTEST_QUOTED_HEADER] = {"pytest.quoted-header", SIGN_HEADER, IN_RUN,
                              .pattern = "^platform \\S++ -- Python .*, pytest-.*+"},
    [PYTEST_ROOT] = {"pytest.rootdir", SIGN_NONE, SHAPE_IN_RUN, .pattern = "^rootdir: (?<root>.*?)(?:, \\w++:.*+)?$"},
    [PYTEST_COLLECTED] =
        {"pytest.collected", SIGN_NONE, SHAPE_IN_RUN,
         .pattern = "^(?:collecting \\.\\.\\. )?collected (?<items>\\d++) items?(?: / (?<errors>\\d++) errors?)?"
                    "(?: / (?<deselected>\\d++) deselected)?(?: / (?<skipped>\\d++) skipped)?.*+"},
    /* --lf, and PyTorch's conftest. */
    [PYTEST_LAST_FAILED] = {"pytest.last-failed", SIGN_NONE, SHAPE_IN_RUN,
                            .pattern = "^(?:run-last-failure: rerun previous \\d++ failures?+(?! first)|stepcurrent: "
                                       "skipping \\d++ already run items).*+"},
    [XDIST_WORKERS] = {"xdist.workers", SIGN_NONE, SHAPE_IN_RUN,
                       .pattern = "^(?:\\d++ workers? \\[(?=\\d++ item)|gw0 \\[)(?<items>\\d++).*\\]$"},
    [XDIST_START] = {"xdist.start", SIGN_DOTS, SHAPE_OPENS_RUN,
                     .pattern = "(?:bringing up nodes\\.\\.\\.|scheduling tests via \\w++)$"},

    /* It comes first, since it ends in an id and a path may hold spaces. */
    [PYTEST_DURATION] = {"pytest.duration", SIGN_NONE, SHAPE_IN_RUN,
                         .pattern = "^(?<seconds>\\d++\\.\\d++)(?:s setup |s call |s teardown ) *+(?<id>.++)"},

    /* The progress. */
    [XDIST_RESULT] = {"xdist.result", SIGN_TEST, SHAPE_OPENS_RUN | SHAPE_AFTER_OUTPUT,
                      "^\\[|\\.py::", .find = xdist_find_result},
    [XDIST_FAILURE] = {"xdist.result", SIGN_TEST, .traits = SHAPE_OPENS_RUN | SHAPE_AFTER_OUTPUT | SHAPE_FAILED},
    [PYTEST_TEST] = {"pytest.test", SIGN_TEST, IN_RUN, "", .find = find_test},
    [PYTEST_FAILED] = {"pytest.test", SIGN_TEST, .traits = SHAPE_OPENS_RUN | SHAPE_FAILED},
    [PYTEST_TEST_START] = {"pytest.test-start", SIGN_TEST_START, .traits = SHAPE_OPENS_RUN | SHAPE_BEFORE_OUTPUT},
    [PYTEST_FIRST_TEST] = {"pytest.test", SIGN_TEST, SHAPE_OPENS_RUN, "\\.py::|%\\]$", .find = find_first_test},
    /* Under -v each dot of the path comes out as "::". */
    [NBVAL_TEST] = {"nbval.test", SIGN_TEST, IN_RUN, .pattern = "^(?<path>\\S.*?)::ipynb::Cell \\d.*+"},
    [PYTEST_DOTS] = {"pytest.dots", SIGN_DOTS, SHAPE_OPENS_RUN, "\\]$", .find = find_dots},
    [PYTEST_FILE_DOTS] = {"pytest.dots", SIGN_DOTS, SHAPE_IN_RUN | SHAPE_WEAK, "", .find = find_file_dots},
    [SUGAR_FIRST_PROGRESS] = {"sugar.progress", SIGN_DOTS, SHAPE_OPENS_RUN | SHAPE_BEFORE_OUTPUT, "% \xE2\x96|%    |%$",
                              .find = sugar_find_progress},
    [SUGAR_PROGRESS] = {"sugar.progress", SIGN_DOTS, .traits = SHAPE_BEFORE_OUTPUT},
    [PRETTY_FAILURE] = {"pretty.failure", SIGN_NONE, SHAPE_AFTER_OUTPUT | SHAPE_BEFORE_OUTPUT,
                        .pattern =
                            "(?<![\\w./\\\\-])(?<file>[\\w./\\\\-]+)\\.py:(?:\\d++|None) (?<title>(?:\\[doctest\\] "
                            ")?[\\w.\\x80-\\xff]++(?:\\[.*?\\])?) - (?<message>.*?)" ELLIPSIS},

    /* The closing lines. "found 2 errors in 0.53s" is another program's sentence, and "Failed: " starts our own. */
    [PYTEST_CLOSING] = {"pytest.closing", SIGN_CLOSING, SHAPE_NEEDS_HEADER | SHAPE_AFTER_OUTPUT,
                        .pattern = "(?<!=)=++ " COUNTS(ANY_WORD) SECONDS " =*=$"},
    [PYTEST_CLOSING_BEFORE_OUTPUT] = {"pytest.closing", SIGN_CLOSING, SHAPE_NEEDS_HEADER,
                                      .pattern = "^=++ " COUNTS(ANY_WORD) SECONDS " =++(?!=)"},
    [PYTEST_QUIET_CLOSING] = {"pytest.closing", SIGN_CLOSING,
                              .pattern =
                                  "(?=[\\dn])(?:^|(?<= )(?<![\\w,] |Failed: )(?!(?<=: )\\d++ errors? in))" COUNTS(
                                      PYTESTS_WORD) SECONDS END_OF_LOG},
    /* Those of pytest-sugar and pytest-pretty have one count a line, and nothing marks their end. */
    [PYTEST_RESULTS] = {"pytest.results", SIGN_CLOSING_START, SHAPE_NEEDS_HEADER | SHAPE_STANDS_ALONE,
                        .pattern = "Results \\((?<seconds>[\\d.]++)s(?: \\([\\d:]++\\))?\\):$"},
    [PYTEST_RESULTS_COUNT] =
        {"pytest.results", SIGN_CLOSING_MORE,
         .pattern = "^ *+(?:(?<counts>\\d{1,15} (?:subtests )?[a-z]++)|no tests ran|\\S++ tests? collected.*+)$"},
    [SUGAR_FAILED_TEST] = {"sugar.failed-test", SIGN_CLOSING_MORE, .pattern = "^ *+- \\S[^:]*+:\\S*+ (?<title>.++)"},

    /* The report. */
    [PYTEST_MAIN_PART] = {"pytest.part", SIGN_PART, SHAPE_OPENS_RUN | SHAPE_AFTER_OUTPUT,
                          .pattern = RULED("(?:ERRORS|FAILURES|short test summary info)") "$"},
    [PYTEST_PART] = {"pytest.part", SIGN_PART, SHAPE_AFTER_OUTPUT,
                     .pattern = "(?<!=)(?:=++ (?:RERUNS|XFAILURES|X?PASSES|rerun test summary info|warnings summary(?: "
                                "\\(final\\))?|slowest .*?durations|tests coverage|"
                                "the following tests were retried|end of test retry report) =++|===(?:End )?Flaky Test "
                                "Report===|^ ++Summary of Failures)$"},
    [PYTEST_PLUGIN_PART] = {"pytest.part-of-plugin", SIGN_NONE, SHAPE_IN_RUN | SHAPE_WEAK, .pattern = "^=++ .* =++$"},
    /* Such notes come straight after the last section. */
    [PYTEST_NOTE] = {"pytest.note", SIGN_NONE, SHAPE_IN_RUN,
                     .pattern = "^-++ (?:[Gg]enerated |benchmark|coverage: ).* -++$"},
    /* A long title keeps one mark on each side. "_ _ _ _" divides the frames of a traceback. */
    [PYTEST_TITLE] = {"pytest.title", SIGN_SECTION, IN_RUN,
                      .pattern = "^(?:collecting \\.\\.\\. )?_++ (?<title>[_ ]*+.+) _++$"},
    [SUGAR_TITLE] = {"sugar.title", SIGN_SECTION, IN_RUN,
                     .pattern = "^" DASH "(?:" DASH ")*+ (?<title>.+) (?:" DASH ")++$"},
    [PYTEST_CAPTURED] = {"pytest.captured", SIGN_CAPTURED, SHAPE_IN_RUN, .pattern = "^-++ Captured .* -++$"},
    [PYTEST_LISTED] = {"pytest.summary", SIGN_SECTION, SHAPE_IN_RUN, "", .find = find_listed},
    /* As an anchor, it shows where a terminal has wrapped an id. */
    [PYTEST_LISTED_ELSEWHERE] = {"pytest.summary", SIGN_NONE,
                                 .pattern = "^(?:FAILED|ERROR|PASSED|XFAIL|XPASS) \\S+\\.py::.*+"},
    [PYTEST_INTERRUPT] = {"pytest.interrupt", SIGN_PART, SHAPE_OPENS_RUN,
                          .pattern = "(?<!!)!++ (?:KeyboardInterrupt|\\S*?Interrupted: ).*+"},
    [PYTEST_STOP] = {"pytest.stop", SIGN_PART, .pattern = "^!++ .* !++$"},
    [PYTEST_INTERNAL_ERROR] = {"pytest.internal-error", SIGN_PART, SHAPE_OPENS_RUN | SHAPE_AFTER_OUTPUT,
                               .pattern = "INTERNALERROR>.*+"},
    [PYTEST_TOO_MANY_WARNINGS] = {"pytest.warnings", SIGN_NONE,
                                  .pattern = "^(?<why>Tests pass, but maximum allowed warnings exceeded.*+)"},
    [COV_FAILURE] = {"cov.failure", SIGN_NONE, SHAPE_AFTER_OUTPUT,
                     .pattern = "ERROR: (?<why>Coverage failure: total of .*+)"},
    [COV_VERDICT] = {"cov.verdict", SIGN_NONE,
                     .pattern = "^FAIL (?<why>Required test coverage of (?<required>[\\d.]++)% not reached"
                                "(?:\\. Total coverage: (?<total>[\\d.]++)%)?.*+)"},
    [COV_NEW_VERSION] = {"cov.version", SIGN_NONE, SHAPE_IN_RUN, .pattern = "^plugins:.* cov-(?:[6-9]|\\d\\d)\\..*+"},
    [FLAKY_ATTEMPT] = {"flaky.attempt", SIGN_NONE, SHAPE_IN_RUN,
                       .pattern =
                           "^(?<name>\\w.*?) (?:(?<retried>failed \\(\\d++ runs remaining out of \\d++\\))|failed; it "
                           "passed \\d++ out of the required \\d++ times|"
                           "passed \\d++ out of the required \\d++ times|failed and was not selected for rerun)\\..*+"},
    [RETRY_ATTEMPT] = {"retry.attempt", SIGN_NONE, SHAPE_IN_RUN,
                       .pattern = "^\\s*+(?<name>\\w.*?) (?:(?<retried>failed on attempt \\d++! Retrying)|failed after "
                                  "\\d++ attempts|passed on attempt \\d++|"
                                  "teardown failed on attempt \\d++! Exiting immediately)!$"},

    /* A result that output has parted from its id. */
    [PYTEST_PASS] = {"pytest.result", SIGN_RESULT, SHAPE_IN_RUN | SHAPE_WEAK | SHAPE_PASSED,
                     "PASSED|SUBPASS|XPASS|FAILED|SUBFAIL|XFAIL|ERROR|SKIPPED|SUBSKIP|RERUN|RETRY",
                     .find = find_result},
    [PYTEST_FAILURE] = {"pytest.result", SIGN_RESULT, .traits = SHAPE_WEAK | SHAPE_FAILED},
    [PYTEST_RESULT] = {"pytest.result", SIGN_RESULT, .traits = SHAPE_WEAK},

    /* It could not start. Another program may say "file not found" too. */
    [PYTEST_USAGE] = {"pytest.usage", SIGN_NO_START, NO_START,
                      .pattern = "ERROR: (?<why>usage): \\S++ .*\\[file_or_dir\\].*+"},
    {"pytest.usage-error", SIGN_NO_START, NO_START, "^\\S+(?: -m pytest)?: error: (?<why>.*+)",
     .follows = PYTEST(USAGE)},
    {"pytest.cannot-start", SIGN_NO_START, NO_START,
     .pattern = "ERROR: (?<why>(?:file or directory not found: |(?:module|file) or package not found: |"
                "(?:file )?not found: \\S*?(?:\\.py|::)|found no collectors for |Missing required plugins: |"
                "Unknown config option: |Wrong expression passed to '-[km]'|"
                "while parsing the following warning configuration|(?:directory|package) argument cannot contain ::|"
                "path cannot contain \\[\\] parametrization|\\S++ 'minversion' requires pytest|"
                "Directory '.*' not found\\. Check your '--rootdir').*+)"},
    {"pytest.file-not-found", SIGN_NO_START, .pattern = "^ERROR: (?<why>file not found: .*+)"},
    {"pytest.conftest", SIGN_NO_START, NO_START | SHAPE_BEFORE_OUTPUT,
     .pattern = "(?<why>ImportError while loading conftest .*?)\\.?$"},
    {"pytest.not-installed", SIGN_NO_START, NO_START, .pattern = NO_MODULE("py\\.?test")},
    {"pytest.not-found", SIGN_NO_START, NO_START, .pattern = NO_COMMAND("py\\.?test(?:-3)?")},
    {"pytest.command", SIGN_RUN_NAME,
     .pattern = "^(?:\\+++|\\$) (?<retry>[^|&;]*?py\\.?test [^|&;]*?--(?:lf|last-failed)\\b)[^|&;]*+$"},

    {"pytest.frame", SIGN_TEST_FRAME, SHAPE_WEAK, .pattern = FRAME("(?:runner|python|unittest)", "")},
    {"pytest.frame", SIGN_MAIN_FRAME, SHAPE_WEAK | SHAPE_AT_START_UP,
     .pattern = FRAME("config[/\\\\]__init__", "_prepareconfig$")},
    {"pytest.frame", SIGN_MAIN_FRAME, SHAPE_WEAK,
     .pattern = "^ *+File \"[^\"]*(?:_pytest[/\\\\]config[/\\\\]__init__\\.py\", line \\d++,? in "
                "_?(?:console_)?main|pytest[/\\\\]__main__\\.py\", .*+)$"},
};
