/* What is derived from the runners' tables holds for every row of them. */
#include "base/memory.h"
#include "runners/runner.h"
#include "samples.h"
#include "shapes/needles.h"
#include "shapes/shapes.h"
#include "unit.h"

static void expect_needles(const char *pattern, const char *expected)
{
    const struct needles needles = needles_of(pattern);
    struct buffer shown = {0};
    for (const struct needle *needle = needles.items; needle < needles.items + needles.count; needle++)
        buffer_format(&shown, "%s%.*s%s|", needle->place == NEEDLE_AT_START ? "^" : "", (int)needle->length,
                      needle->text, needle->place == NEEDLE_AT_END ? "$" : "");
    ck_assert_str_eq(buffer_text(&shown), expected);
    buffer_free(&shown);
}

START_TEST(needles_are_what_no_match_can_lack)
{
    expect_needles("^Ran \\d+ tests?", "^Ran |");
    expect_needles("\\w+ (?:passed|failed) ", "passed|failed|");
    expect_needles("(?:optional)?\\d\\]$", "]$|");
    expect_needles("^[.F]+", "^.|^F|");
    expect_needles("(?!unwanted)={5}", "=====|");
    expect_needles("long enough|no", "");
}
END_TEST

START_TEST(each_row_has_a_needle_or_is_sought_only_within_a_run)
{
    size_t rows = 0;
    size_t needles = 0;
    for (size_t t = 0; t < grammar_count; t++) {
        const struct shape_table *table = &grammars[t]->shapes;
        for (const struct shape *row = table->rows; row < table->rows + table->count; row++) {
            ck_assert_msg(row->name, "the table of %s has an empty row", grammars[t]->name);
            const size_t own = row->pattern ? needles_of(row->pattern).count : 0;
            const bool follows_closing = (row->sign == SIGN_CLOSING_MORE || row->sign == SIGN_CLOSING_END) &&
                                         !(row->traits & SHAPE_STANDS_ALONE);
            ck_assert_msg(own || !row->pattern || row->traits & SHAPE_IN_RUN || follows_closing, "%s has no needle",
                          row->name);
            rows += row->pattern != NULL;
            needles += own;
        }
    }
    ck_assert_uint_le(rows, MOST_SHAPES);
    ck_assert_uint_lt(needles, MOST_NEEDLES_IN_FILTER);
}
END_TEST

static struct patterns patterns;
static size_t matches;

static bool is_offered(struct span line, const struct shape *wanted)
{
    struct row_set rows = filter_rows(grammars_filter(), line, (UINT32_C(1) << grammar_count) - 1);
    size_t table = 0;
    const struct shape *row = filter_take(grammars_filter(), &rows, &table);
    while (row && row != wanted)
        row = filter_take(grammars_filter(), &rows, &table);
    return row;
}

static void try_each_row(const char *path, struct span log)
{
    for (struct span line; span_split(&log, '\n', &line);) {
        line = span_trim_end(line);
        for (size_t t = 0; line.length && t < grammar_count; t++) {
            const struct shape_table *table = &grammars[t]->shapes;
            for (const struct shape *row = table->rows; row < table->rows + table->count; row++) {
                const bool is_match = shape_match(&patterns, row, line);
                matches += is_match;
                if (is_match && !is_offered(line, row))
                    ck_abort_msg("%s: the filter hides %s from \"%.*s\"", path, row->name, (int)line.length,
                                 line.start);
            }
        }
    }
}

START_TEST(the_filter_hides_no_line_from_a_row_that_matches_it)
{
    cases_each(try_each_row);
    ck_assert_uint_gt(matches, 1000);
    patterns_free(&patterns);
}
END_TEST

START_TEST(finds_where_a_runners_line_starts)
{
    struct shapes shapes = {grammars_filter(), &patterns};
    static const char *const anchors[] = {"== test session starts ==",
                                          "== test process starts ==",
                                          "= 1 failed, 2 subtests passed in 75.1s (0:01:15) =",
                                          "3 passed, 1 warning in 0.02 seconds",
                                          "no tests ran in 0.1s",
                                          "t/test_a.py::T::test_b[a b] SKIPPED (why)   [ 50%]",
                                          "t/test_a.py::test_b PASSED",
                                          "t/test_a.py ..F. [ 3/12]",
                                          "..s  [100%]",
                                          "Ran 1 test in 0.010s",
                                          "Ran 8 tests in 0.065s using 2 processes",
                                          "Ran: 11 tests in 0.0024 sec.",
                                          "Running a.b.Layer tests:",
                                          "  Ran 8 tests with 0 failures, 0 errors and 1 skipped in 0.001 seconds.",
                                          "11 tests in 9 items.",
                                          "***Test Failed*** 2 failures.",
                                          "1 feature passed, 0 failed, 0 skipped",
                                          "a.b.C.test_x ... [FAILURE]",
                                          "ERROR: usage: pytest [options] [file_or_dir] [file_or_dir] [...]",
                                          "ImportError while loading conftest '/a/conftest.py'.",
                                          "test_a (m.T) ... ok (0.1s)",
                                          "test_a (m.T) ... skipped 'no db'",
                                          "test_a (m.T) ... ",
                                          "m.test_a ... FAIL",
                                          "{0} m.T.test_a [0.1s] ... FAILED",
                                          "    test_a ...    [OK]",
                                          "..F.",
                                          "----------------------------------------------------------------------"};
    for (size_t i = 0; i < COUNT_OF(anchors); i++) {
        char text[200];
        snprintf(text, sizeof text, "[a] %s", anchors[i]);
        ck_assert_msg(shapes_find_anchor(&shapes, span_of(text)).start == 4, "%s", text);
    }
    static const char *const others[] = {"",           "checking for x ... ok", "Reads the file (again) ... ok",
                                         "done in 3s", "== Summary ==",         "Building [ 50%]",
                                         "waiting ..."};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert_msg(shapes_find_anchor(&shapes, span_of(others[i])).start == NOT_FOUND, "%s", others[i]);
    patterns_free(&patterns);
}
END_TEST

SUITE("shapes", finds_where_a_runners_line_starts, needles_are_what_no_match_can_lack,
      each_row_has_a_needle_or_is_sought_only_within_a_run, the_filter_hides_no_line_from_a_row_that_matches_it)
