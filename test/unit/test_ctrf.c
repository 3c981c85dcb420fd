#include "draft.h"

#include <jansson.h>

/* Holds one member of "results" against the JSON in `expected`, where an apostrophe stands for a quote. */
static void expect_result(struct draft *draft, const char *key, const char *expected)
{
    struct buffer quoted = {0};
    for (; *expected; expected++)
        buffer_add(&quoted, (struct span){*expected == '\'' ? "\"" : expected, 1});
    json_t *wanted = json_loads(buffer_text(&quoted), 0, NULL);
    json_t *found = json_loads(draft_write(draft, TG_FORMAT_CTRF), JSON_REJECT_DUPLICATES, NULL);
    ck_assert_msg(json_equal(json_object_get(json_object_get(found, "results"), key), wanted), "%s", draft->written);
    json_decref(found);
    json_decref(wanted);
    buffer_free(&quoted);
    draft_free(draft);
}

START_TEST(writes_a_test_with_its_attempts)
{
    struct draft draft = draft_new();
    struct tg_test *test = draft_flaky(&draft, "t.py::a");
    test->classname = "t";
    test->duration = 1.2346;
    test_edit(&draft.report->arena, test)->output = "one\n\ntwo\n";
    test_edit(&draft.report->arena, test->extra->retry)->details = "Traceback";
    expect_result(
        &draft, "tests",
        "[{'name':'t.py::a','status':'passed','rawStatus':'passed','duration':1235,'suite':['t'],'filePath':'t.py',"
        "'stdout':['one','','two'],'flaky':true,'retries':1,'retryAttempts':[{'attempt':1,"
        "'status':'failed','duration':0,'message':'TimeoutError: too slow','trace':'Traceback'}]}]");
}
END_TEST

START_TEST(counts_statuses_as_the_runners_judge_them)
{
    struct draft draft = draft_new();
    draft.run->started = 100;
    draft.run->duration = 2;
    draft_test(&draft, TG_XPASSED, "a");
    draft_test(&draft, TG_XFAILED, "b");
    draft_run(&draft, runner_named("unittest"), TG_VERIFIED)->started = 110;
    draft.run->duration = 0.5;
    draft_test(&draft, TG_XPASSED, "c");
    draft_test(&draft, TG_ERRORED, "d");
    expect_result(&draft, "summary",
                  "{'tests':4,'passed':1,'failed':2,'skipped':1,'pending':0,'other':0,'flaky':0,'start':100000,"
                  "'stop':110500,'duration':2500}");
}
END_TEST

START_TEST(a_dead_run_is_a_failed_test)
{
    struct draft draft = draft_new();
    draft.run->state = TG_INCOMPLETE;
    draft.run->note = "killed";
    expect_result(&draft, "tests",
                  "[{'name':'incomplete run','status':'failed','rawStatus':'error','duration':0,'message':'killed',"
                  "'suite':['testglean']}]");
}
END_TEST

START_TEST(the_failure_of_a_run_is_a_failed_test_with_its_env)
{
    struct draft draft = draft_new();
    draft.run->env = "py311";
    draft_test(&draft, TG_PASSED, "a");
    struct tg_test *failure = run_add_failure(&draft.report->arena, draft.run, "coverage", "70%");
    test_edit(&draft.report->arena, failure)->exception = "Low";
    test_edit(&draft.report->arena, failure)->details = "a.py 70%";
    expect_result(&draft, "tests",
                  "[{'name':'a','status':'passed','rawStatus':'passed','duration':0,'labels':{'env':'py311'}},"
                  "{'name':'coverage','status':'failed','rawStatus':'error','duration':0,'message':'Low: 70%',"
                  "'trace':'a.py 70%','suite':['testglean'],'labels':{'env':'py311'}}]");
}
END_TEST

START_TEST(counts_unnamed_tests_once_under_their_status)
{
    for (int filled = 0; filled <= 1; filled++) {
        struct draft draft = draft_new();
        draft.options->fill_unnamed = filled;
        draft.run->declared = (struct declared_count[]){{"failed", 2}, {"skipped", 3}};
        draft.run->declared_count = 2;
        draft.run->declared_failure = true;
        draft.run->unnamed = 9;
        expect_result(&draft, "summary",
                      "{'tests':9,'passed':4,'failed':2,'skipped':3,'pending':0,'other':0,'flaky':0,'start':0,"
                      "'stop':0,'duration':0}");
    }
}
END_TEST

SUITE("ctrf", the_failure_of_a_run_is_a_failed_test_with_its_env, counts_unnamed_tests_once_under_their_status,
      writes_a_test_with_its_attempts, counts_statuses_as_the_runners_judge_them, a_dead_run_is_a_failed_test)
