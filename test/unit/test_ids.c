#include "draft.h"

START_TEST(names_what_unittest_can_load)
{
    struct draft draft = draft_new();
    draft_run(&draft, runner_named("unittest"), TG_VERIFIED);
    draft_test(&draft, TG_ERRORED, "unittest.loader._FailedTest.tests.test_x");
    draft_test(&draft, TG_FAILED, "shop.Cart.test_rerun_with_its_class");
    draft_test(&draft, TG_FAILED, "bank.Loan.test_rerun_with_its_module");
    draft_test(&draft, TG_ERRORED, "shop.Cart.setUpClass");
    draft_test(&draft, TG_ERRORED, "shop.Cart.tearDownClass");
    draft_test(&draft, TG_ERRORED, "bank.setUpModule");
    struct tg_test *test = draft_test(&draft, TG_FAILED, "__main__.Conv.test_a");
    test->classname = "nn.test_conv.Conv";
    test->name = "test_a";
    test = draft_test(&draft, TG_FAILED, "__main__.Till.test_b");
    test->classname = "__main__.Till";
    test->name = "test_b";
    test->file = "C:\\src\\test_till.py";
    ck_assert_str_eq(draft_write(&draft, TG_FORMAT_IDS),
                     "tests.test_x\nshop.Cart\nbank\nnn.test_conv.Conv.test_a\ntest_till.Till.test_b\n");
    draft_free(&draft);
}
END_TEST

START_TEST(writes_each_once_and_none_as_an_option)
{
    struct draft draft = draft_new();
    draft_test(&draft, TG_FAILED, "-x/t.py::a");
    draft_test(&draft, TG_FAILED, "t.py::a");
    draft_test(&draft, TG_FAILED, "");
    draft_run(&draft, runner_named("pytest"), TG_VERIFIED);
    draft_test(&draft, TG_FAILED, "t.py::a");
    draft_test(&draft, TG_FAILED, "@t.py::a");
    ck_assert_str_eq(draft_write(&draft, TG_FORMAT_IDS), "./-x/t.py::a\nt.py::a\n./@t.py::a\n");
    draft_free(&draft);
}
END_TEST

START_TEST(bytes_are_exact_only_with_null)
{
    struct draft draft = draft_new();
    draft_test(&draft, TG_FAILED, "a[\033\t]");
    ck_assert_str_eq(draft_write(&draft, TG_FORMAT_IDS), "a[\\x1b ]\n");
    draft.options->null = true;
    ck_assert_str_eq(draft_write(&draft, TG_FORMAT_IDS), "a[\033\t]");
    ck_assert_uint_eq(draft.length, sizeof "a[\033\t]");
    draft_free(&draft);
}
END_TEST

SUITE("ids", names_what_unittest_can_load, writes_each_once_and_none_as_an_option, bytes_are_exact_only_with_null)
