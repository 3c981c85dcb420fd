#include "base/memory.h"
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
                     "tests.test_x\nshop.Cart.test_rerun_with_its_class\nbank.Loan.test_rerun_with_its_module\n"
                     "shop.Cart\nbank\nnn.test_conv.Conv.test_a\ntest_till.Till.test_b\n");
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

START_TEST(each_runner_gets_the_argument_that_it_takes)
{
    static const char *const cases[][3] = {
        {"pytest", "t.py::a@db", "t.py::a\n"},
        {"pytest", "t.py::a@db[1]", "t.py::a\n"},
        {"pytest", "t.py::C::a[me@home]@two words", "t.py::C::a[me@home]\n"},
        {"pytest", "t.py::a[x]@y]", "t.py::a[x]@y]\n"},
        {"pytest", "job@2/t.py::a", "job@2/t.py::a\n"},
        {"pytest", "job@2/t.py", "job@2/t.py\n"},
        {"sympy", "sympy/core/tests/test_a.py::test_b", "sympy/core/tests/test_a.py\n"},
        {"stestr", "m.C.test_a(v1.2)", "m.C.test_a\\(v1.2\\)\n"},
        {"stestr", "m.C.setUpClass", "m.C\n"},
        {"trial", "m.C.test_a", "m.C.test_a\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct draft draft = draft_new();
        draft.run->runner = runner_named(cases[i][0]);
        draft_test(&draft, TG_FAILED, cases[i][1]);
        ck_assert_str_eq(draft_write(&draft, TG_FORMAT_IDS), cases[i][2]);
        draft_free(&draft);
    }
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

SUITE("ids", names_what_unittest_can_load, writes_each_once_and_none_as_an_option,
      each_runner_gets_the_argument_that_it_takes, bytes_are_exact_only_with_null)
