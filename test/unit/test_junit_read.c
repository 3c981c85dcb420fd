#include "base/memory.h"
#include "intake.h"
#include "read/junit_read.h"

static struct intake read_xml(const char *text)
{
    return intake_read(&junit_reader, text, 7);
}

static const struct tg_run *run_of(const struct intake *intake, size_t index)
{
    ck_assert_uint_gt(intake->draft.report->runs.count, index);
    return intake->draft.report->runs.items[index];
}

START_TEST(tells_a_report_from_a_log_with_xml)
{
    static const char *const reports[] = {"<testsuites/>", "\n<?xml version='1.0'?><!-- x --><testsuite\nname='a'>",
                                          "<!DOCTYPE a []><testsuite/>"};
    static const char *const logs[] = {"$ cat a.xml\n<testsuites/>", "<testsuitesque>",
                                       "<?xml version='1.0'?><project>", "<!-- <testsuite> ",
                                       "<!DOCTYPE html><pre><testsuite>"};
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        ck_assert_msg(junit_reader.recognises(span_of(reports[i])), "%s", reports[i]);
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        ck_assert_msg(!junit_reader.recognises(span_of(logs[i])), "%s", logs[i]);
}
END_TEST

START_TEST(rebuilds_node_ids)
{
    static const char *const cases[][2] = {
        {"classname='a.test_b.TestC._Inner' name='t[x.y]'", "a/test_b.py::TestC::_Inner::t[x.y]"},
        {"classname='Test_b' name='t'", "Test_b.py::t"},
        {"classname='v1.2.test_b.lower' name='t' file='v1.2\\test_b.py'", "v1.2/test_b.py::lower::t"},
        {"classname='a.test_b.TestC' name='t' file='a/test.py'", "a/test_b.py::TestC::t"},
        {"classname='docs.use.rst' name='use.rst'", "docs/use.rst::use.rst"},
        {"classname='' name='a.Test_b'", "a/Test_b.py"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, "<testsuite name='pytest'><testcase %s/></testsuite>", cases[i][0]);
        struct intake intake = read_xml(text);
        ck_assert_str_eq(run_of(&intake, 0)->tests[0]->id, cases[i][1]);
        ck_assert_int_eq(run_of(&intake, 0)->state, TG_UNVERIFIED);
        draft_free(&intake.draft);
    }
}
END_TEST

START_TEST(an_empty_testcase_that_recurs_is_a_retry_unless_it_is_counted)
{
    for (size_t declared = 1; declared <= 3; declared += 2) {
        char text[300];
        snprintf(text, sizeof text,
                 "<testsuite name='pytest' tests='%zu'><testcase classname='m' name='t' time='1'/>"
                 "<testcase classname='m' name='t' time='2'/><testcase classname='m' name='t' time='3'/></testsuite>",
                 declared);
        struct intake intake = read_xml(text);
        const struct tg_run *run = run_of(&intake, 0);
        ck_assert_int_eq(run->state, TG_VERIFIED);
        ck_assert_uint_eq(run->test_count, declared);
        ck_assert_uint_eq(test_retry_count(run->tests[0]), 3 - declared);
        ck_assert(test_is_flaky(run->tests[0]) == (declared == 1));
        ck_assert_double_eq(declared == 1 ? run->tests[0]->extra->retry->duration : run->tests[0]->duration, 1);
        draft_free(&intake.draft);
    }
}
END_TEST

START_TEST(attempts_keep_their_order_through_our_writer)
{
    for (int traced = 0; traced <= 1; traced++) {
        struct draft draft = draft_new();
        struct tg_test *attempts[] = {draft_failure(&draft, "", NULL, "first"),
                                      draft_failure(&draft, "", NULL, "second")};
        draft.run->test_count = 0;
        test_edit(&draft.report->arena, attempts[0])->details = traced ? "1" : NULL;
        test_edit(&draft.report->arena, attempts[1])->details = traced ? "2" : NULL;
        test_edit(&draft.report->arena, attempts[0])->retry = attempts[1];
        struct tg_test *test = draft_failure(&draft, "t.py::a", "KeyError", "third");
        test_edit(&draft.report->arena, test)->details = "3";
        test_edit(&draft.report->arena, test)->retry = attempts[0];
        struct intake intake = read_xml(draft_write(&draft, TG_FORMAT_JUNIT));
        const struct tg_test *read = run_of(&intake, 0)->tests[0];
        ck_assert_str_eq(read->extra->exception, "KeyError");
        ck_assert_str_eq(read->extra->details, "3");
        ck_assert_str_eq(read->extra->retry->extra->message, "first");
        ck_assert_pstr_eq(read->extra->retry->extra->retry->extra->details, attempts[1]->extra->details);
        draft_free(&intake.draft);
        draft_free(&draft);
    }
}
END_TEST

START_TEST(an_outer_suite_counts_the_inner_ones)
{
    struct intake intake = read_xml("<testsuites><testsuite name='all' tests='2' failures='1'>"
                                    "<testsuite name='a' tests='1'><testcase name='x'><failure/></testcase></testsuite>"
                                    "<testcase name='y'/></testsuite><testsuite name='none' tests='0'/></testsuites>");
    static const char *const names[] = {"a", "all", "none"};
    ck_assert_uint_eq(intake.draft.report->runs.count, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ck_assert_str_eq(run_of(&intake, i)->name, names[i]);
        ck_assert_uint_eq(run_of(&intake, i)->number, i + 1);
        ck_assert_int_eq(run_of(&intake, i)->state, TG_VERIFIED);
    }
    draft_free(&intake.draft);
}
END_TEST

START_TEST(pytest_dying_makes_the_run_incomplete)
{
    static const char *const reports[] = {"<testsuite name='pytest' tests='0'><testcase time='0.000'/></testsuite>",
                                          "<testsuite name='pytest' tests='1'><testcase classname='pytest' "
                                          "name='internal'><error/></testcase></testsuite>"};
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        struct intake intake = read_xml(reports[i]);
        ck_assert_int_eq(run_of(&intake, 0)->state, TG_INCOMPLETE);
        ck_assert_uint_eq(run_of(&intake, 0)->test_count, 0);
        draft_free(&intake.draft);
    }
}
END_TEST

START_TEST(disbelieves_a_declaration_of_utf16_in_utf8)
{
    struct intake intake = read_xml(
        "<?xml version='1.0' encoding='UTF-16'?><testsuite><testcase name='caf\u00e9 &amp; &#9;'/></testsuite>");
    ck_assert_int_eq(intake.error, TG_OK);
    ck_assert_str_eq(run_of(&intake, 0)->tests[0]->id, "caf\u00e9 & \t");
    draft_free(&intake.draft);
}
END_TEST

SUITE("junit_read", tells_a_report_from_a_log_with_xml, rebuilds_node_ids,
      an_empty_testcase_that_recurs_is_a_retry_unless_it_is_counted, attempts_keep_their_order_through_our_writer,
      an_outer_suite_counts_the_inner_ones, pytest_dying_makes_the_run_incomplete,
      disbelieves_a_declaration_of_utf16_in_utf8)
