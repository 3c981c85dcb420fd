#include "runners/unittest/shapes.h"

#include "runners/not_found.h"
#include "runners/unittest/test_line.h"

#define TOTAL "Ran (?<tests>\\d{1,15})(?: test in | tests in )-?(?<seconds>\\d{1,12}(?:\\.\\d++)?)s$"
#define COUNTS " \\((?<counts>(?:[A-Za-z_ ]++=\\d{1,15}+(?:, )?){1,12}+)\\)"
#define SEPARATOR "^\\.\\.\\. | \\.\\.\\. | \\.\\.\\.$"
#define SCRIPT "(?:test_[\\w-]*|[\\w-]*(?:_test|tests))"
#define FRAME(path, function) "^ *+File \"(?:[^\"]*[/\\\\])?" path "\\.py\", line \\d++,? in " function

enum { NAMES_TEST = SHAPE_OPENS_RUN | SHAPE_AFTER_OUTPUT };

static const struct shape *find_test(struct span text, struct extent *extent)
{
    struct test_line line;
    if (!test_line_read(text, &line))
        return NULL;
    const bool has_result = line.result.place == RESULT_ALONE;
    if (line.rest == NOT_FOUND)
        return line.is_sure && !line.start   ? UNITTEST(NAME)
               : line.start && !line.is_sure ? NULL
                                             : UNITTEST(UNSURE_NAME);
    /* nose's form, behind other text. */
    const size_t space = span_find_last_byte(line.name.test.name, ' ');
    const struct name dotted = line.is_sure || !has_result || line.name.test.owner.length
                                   ? line.name
                                   : name_of_bare(span_from(line.name.test.name, space + 1));
    if (!line.is_sure && space != NOT_FOUND && !line.name.test.owner.length && name_is_dotted_test(&dotted)) {
        line.is_sure = true;
        line.start = (size_t)(dotted.test.owner.start - text.start);
    }
    if (!line.is_sure)
        return line.result.place >= RESULT_AT_END ? UNITTEST(UNSURE_TEST) : UNITTEST(UNSURE_START);
    *extent = (struct extent){line.start, has_result ? text.length : line.rest};
    return !has_result                         ? UNITTEST(TEST_START)
           : line.result.status == TG_PASSED   ? UNITTEST(PASSED)
           : status_is_bad(line.result.status) ? UNITTEST(FAILED)
                                               : UNITTEST(TEST);
}

static const struct shape *find_docstring(struct span text, struct extent *extent)
{
    const size_t rest = docstring_rest(text);
    if (rest == NOT_FOUND || result_read(span_from(text, rest)).place == RESULT_ALONE)
        return rest == NOT_FOUND ? NULL : UNITTEST(DOCSTRING);
    extent->end = rest;
    return UNITTEST(DOCSTRING_START);
}

static const struct shape *find_result(struct span text, struct extent *extent)
{
    (void)extent;
    const struct result result = result_read(text);
    return !result.place                                                  ? NULL
           : result.status == TG_PASSED                                   ? UNITTEST(OK)
           : status_is_bad(result.status) && result.place == RESULT_ALONE ? UNITTEST(FAILURE)
                                                                          : UNITTEST(RESULT);
}

static const struct shape *find_dots(struct span text, struct extent *extent)
{
    if ((extent->end = dots_leading(text).length))
        return UNITTEST(DOTS);
    /* Behind other text, they need a failure among them to stand out. */
    text = span_trim_end(text);
    *extent = (struct extent){text.length, text.length};
    while (extent->start && strchr(".FEsx", text.start[extent->start - 1]))
        extent->start--;
    const struct span dots = span_from(text, extent->start);
    return span_at(text, extent->start - 1) == ' ' && span_contains(dots, "..") &&
                   (span_contains(dots, "F") || span_contains(dots, "E"))
               ? UNITTEST(DOTS)
               : NULL;
}

const struct shape unittest_shapes[UNITTEST_SHAPE_COUNT] = {
    /* xmlrunner adds a duration to a heading. */
    [UNITTEST_HEADING] = {"unittest.heading", SIGN_SECTION, SHAPE_OPENS_RUN,
                          "^(?:(?<failed>FAIL)|ERROR)(?: \\[(?<seconds>[\\d.]++)s\\])?: (?<name>.++)",
                          .follows = UNITTEST(RULE)},
    [UNITTEST_SUCCESS_HEADING] = {"unittest.unexpected-success", SIGN_SECTION,
                                  .pattern = "^UNEXPECTED SUCCESS(?: \\[(?<seconds>[\\d.]++)s\\])?: (?<name>.++)"},

    /* A test with a docstring takes two lines. What is unsure may be a test all the same, if the total needs it. */
    [UNITTEST_DOCSTRING] = {"unittest.docstring", SIGN_RESULT, SHAPE_OPENS_RUN, SEPARATOR, find_docstring,
                            UNITTEST(NAME)},
    [UNITTEST_DOCSTRING_START] = {"unittest.docstring", SIGN_TEST_START,
                                  .traits = SHAPE_OPENS_RUN | SHAPE_BEFORE_OUTPUT},
    [UNITTEST_PASSED] = {"unittest.test", SIGN_TEST, NAMES_TEST,
                         SEPARATOR "|\\)$|\\]$|\\.test|\\.txt$|\\.rst$|\\.md$|\\.doctest$", .find = find_test},
    [UNITTEST_FAILED] = {"unittest.test", SIGN_TEST, .traits = NAMES_TEST | SHAPE_FAILED},
    [UNITTEST_TEST] = {"unittest.test", SIGN_TEST, .traits = NAMES_TEST},
    [UNITTEST_TEST_START] = {"unittest.test-start", SIGN_TEST_START, .traits = NAMES_TEST | SHAPE_BEFORE_OUTPUT},
    [UNITTEST_NAME] = {"unittest.name", .sign = SIGN_TEST_START},
    [UNITTEST_UNSURE_TEST] = {"unittest.unsure-test", SIGN_TEST, .traits = SHAPE_WEAK},
    [UNITTEST_UNSURE_START] = {"unittest.unsure-test", SIGN_TEST, .traits = SHAPE_WEAK},
    [UNITTEST_UNSURE_NAME] = {"unittest.unsure-name", SIGN_TEST, .traits = SHAPE_WEAK},

    [ABSLTEST_RUN] = {"absltest.test", SIGN_TEST_START, SHAPE_OPENS_RUN | SHAPE_AFTER_OUTPUT,
                      .pattern = "\\[ RUN ++\\] (?<id>[^ .]++\\.(?=\\S*?test)[^ ]++(?: \\(.*\\)| [^(].*+)?)$"},
    [ABSLTEST_RESULT] =
        {"absltest.result", SIGN_RESULT, SHAPE_AFTER_OUTPUT,
         .pattern =
             "\\[ *+(?:(?<ok>OK \\] )|(?<failed>FAILED  \\] )|SKIPPED \\] )(?!.*\\(\\d++ ms\\)$)(?<id>\\S++.*+)"},
    [PYTORCH_RETRY] =
        {"pytorch.retry", SIGN_NONE, SHAPE_IN_RUN,
         .pattern = "^(?:.* )?(?<name>[^ ]++) (?:(?<failed>failed|errored)|succeeded) - num_retries_left: \\d++$"},

    /* pynose's last rule is as wide as the terminal. */
    [UNITTEST_RULE] = {"unittest.rule", SIGN_PART, SHAPE_WEAK | SHAPE_AFTER_OUTPUT, .pattern = "(?<!=)={70}$"},
    [UNITTEST_LAST_RULE] = {"unittest.rule", SIGN_PART, SHAPE_WEAK | SHAPE_AFTER_OUTPUT,
                            .pattern = "(?:(?<!-)-{70}|^-{26,69}+)$"},
    [UNITTEST_CAPTURED] = {"unittest.captured", SIGN_CAPTURED, .pattern = "^Std(?:out|err):$"},
    [NOSE_CAPTURED] = {"nose.captured", SIGN_CAPTURED, SHAPE_IN_RUN, .pattern = "^-----++ >> begin captured .*+"},
    [UNITTEST_DURATIONS] = {"unittest.durations", SIGN_PART, SHAPE_OPENS_RUN, .pattern = "^Slowest test durations$"},
    [UNITTEST_DURATION] = {"unittest.duration", SIGN_NONE, SHAPE_IN_RUN,
                           .pattern = "^(?<seconds>[0123456789]++\\.\\d{3})s {2,5}+(?<name>\\w.*+)"},

    /* Dots say too little to open a run. */
    [UNITTEST_DOTS] = {"unittest.dots", SIGN_DOTS, SHAPE_WEAK, "^[.FEsxuS]|\\.$|F$|E$", .find = find_dots},
    [UNITTEST_OK] = {"unittest.result", SIGN_RESULT, SHAPE_WEAK | SHAPE_IN_RUN | SHAPE_PASSED, "", .find = find_result},
    [UNITTEST_FAILURE] = {"unittest.result", SIGN_RESULT, .traits = SHAPE_WEAK | SHAPE_FAILED},
    [UNITTEST_RESULT] = {"unittest.result", SIGN_RESULT, .traits = SHAPE_WEAK},

    [TESTTOOLS_START] = {"testtools.start", SIGN_PART, .pattern = "^Tests running\\.\\.\\.$"},
    [ABSLTEST_START] = {"absltest.start", SIGN_PART, .pattern = "^Running tests under Python .*+"},
    /* It prints the lines of absltest, but for their times. */
    [GOOGLETEST] = {"googletest", SIGN_PART,
                    .pattern =
                        "^\\[(?:==========\\] | ++OK \\] .*\\(\\d++ ms\\)$| ++FAILED  \\] .*\\(\\d++ ms\\)$).*+"},
    [DJANGO_SET_UP] = {"django.set-up", SIGN_NONE,
                       .pattern = "(?:Found \\d++ test\\(s\\)\\.|Destroying test database for alias .*+)$"},

    /* Within a run, a test may print a total; the runner's has a rule above it, but for testtools'. */
    {"unittest.total", SIGN_CLOSING_START, SHAPE_STANDS_ALONE | SHAPE_AFTER_OUTPUT, TOTAL,
     .follows = UNITTEST(LAST_RULE)},
    {"unittest.total", SIGN_CLOSING_START, .pattern = TOTAL},
    {"unittest.outcome", SIGN_CLOSING_END, SHAPE_AFTER_OUTPUT,
     .pattern = "(?<![A-Z_])(?:OK|(?<failed>FAILED)|NO TESTS RAN)(?:" COUNTS ")?" END_OF_LOG},
    {"unittest.outcome", SIGN_CLOSING_END, SHAPE_STANDS_ALONE | SHAPE_FAILED, .pattern = "(?<!\\S)FAILED" COUNTS "$"},

    {"django.checks", SIGN_NO_START, SHAPE_STANDS_ALONE | SHAPE_BEFORE_OUTPUT,
     "^(?<why>SystemCheckError: System check identified some issues):$", .follows = &unittest_shapes[DJANGO_SET_UP]},
    {"django.database", SIGN_NO_START, SHAPE_STANDS_ALONE,
     .pattern = "Got an error (?:re)?creating the test database: .*+"},
    {"unittest.not-installed", SIGN_NO_START, SHAPE_STANDS_ALONE,
     .pattern = NO_MODULE("(?:nose2?|xmlrunner|unittest2)")},
    {"unittest.not-found", SIGN_NO_START, SHAPE_STANDS_ALONE, .pattern = NO_COMMAND("(?:nosetests|nose2)")},
    {"unittest.usage-error", SIGN_NO_START, SHAPE_STANDS_ALONE,
     .pattern = "(?<!\\S)\\S++ (?:-m unittest(?: discover)?|test): error: (?<why>unrecognized arguments: .*+)"},
    {"unittest.no-script", SIGN_NO_START, SHAPE_STANDS_ALONE,
     .pattern = "(?<!\\S)\\S*?python[\\w.]*+: (?<why>can't open file '(?:[^']*[/\\\\])?" SCRIPT "\\.py'.*+)"},
    {"pytorch.module", SIGN_RUN_NAME,
     .pattern = "^(?:PRINTING LOG FILE of |Test results will be stored in "
                ".*?python-unittest[\\\\/])(?<name>[\\w./\\\\]++).*+"},
    {"pytorch.module-end", SIGN_RUN_NAME, .pattern = "^FINISHED PRINTING LOG FILE.*+"},

    {"unittest.frame", SIGN_TEST_FRAME, SHAPE_WEAK,
     .pattern = FRAME("(?:unittest[/\\\\](?:case|suite|async_case)|nose[/\\\\]case)", "")},
    {"unittest.frame", SIGN_MAIN_FRAME, SHAPE_WEAK | SHAPE_AT_START_UP,
     .pattern = FRAME("unittest[/\\\\]main", "(?:parseArgs|createTests)$")},
    {"django.frame", SIGN_MAIN_FRAME, SHAPE_WEAK | SHAPE_AT_START_UP,
     .pattern = FRAME("django[/\\\\]test[/\\\\]runner", "(?:setup_databases|run_checks|build_suite)$")},
    {"unittest.frame", SIGN_MAIN_FRAME, SHAPE_WEAK,
     .pattern = FRAME("(?:unittest[/\\\\]main|management[/\\\\]commands[/\\\\]test)", "")},
    /* A test module that is run as a script. */
    {"unittest.script", SIGN_MAIN_FRAME, SHAPE_WEAK | SHAPE_AT_START_UP | SHAPE_FIRST_FRAME,
     .pattern = FRAME(SCRIPT, "<module>$")},
};
