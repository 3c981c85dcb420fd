#include "analysis/ranking.h"
#include "draft.h"
#include "write/compare/history_phrases.h"

/* One log for each letter: passed, failed, skipped, or passed on a retry. The nth takes n seconds. */
static void add_logs(tg_history *history, const char *id, const char *results)
{
    for (size_t i = 0; results[i]; i++) {
        struct draft draft = draft_new();
        const enum tg_status status = results[i] == 'f' ? TG_FAILED : results[i] == 's' ? TG_SKIPPED : TG_PASSED;
        struct tg_test *test = results[i] == 'r' ? draft_flaky(&draft, id) : draft_test(&draft, status, id);
        test->name = id;
        test->duration = (double)i + 1;
        ck_assert_int_eq(tg_history_add(history, draft.report), TG_OK);
        draft_free(&draft);
    }
}

static struct ranking ranking_of(tg_history *history)
{
    history_settle(history);
    struct ranking ranking;
    ck_assert_int_eq(ranking_make(&ranking, history, options_or_defaults(NULL)), TG_OK);
    return ranking;
}

START_TEST(skips_neither_flip_nor_count_as_durations)
{
    tg_history *history = tg_history_new();
    add_logs(history, "t.py::a", "spsfsfrs");
    struct ranking ranking = ranking_of(history);
    const struct ranked_test *test = &ranking.tests[0];
    ck_assert_uint_eq(test->runs, 8);
    ck_assert_uint_eq(test->failures, 2);
    ck_assert_uint_eq(test->flips, 2);
    ck_assert_uint_eq(test->retries, 1);
    ck_assert_int_eq(test->last_status, TG_SKIPPED);
    ck_assert_double_eq(ranking.tests[0].median, 5);
    ck_assert_double_eq(ranking.tests[0].p95, 7);
    ranking_free(&ranking);
    tg_history_free(history);
}
END_TEST

START_TEST(p95_is_by_nearest_rank)
{
    tg_history *history = tg_history_new();
    add_logs(history, "t.py::19", "ppppppppppppppppppp");
    add_logs(history, "t.py::20", "pppppppppppppppppppp");
    add_logs(history, "t.py::21", "ppppppppppppppppppppp");
    struct ranking ranking = ranking_of(history);
    ck_assert_double_eq(ranking.tests[0].p95, 19);
    ck_assert_double_eq(ranking.tests[1].p95, 19);
    ck_assert_double_eq(ranking.tests[2].p95, 20);
    ck_assert_double_eq(ranking.tests[1].median, 10.5);
    ranking_free(&ranking);
    tg_history_free(history);
}
END_TEST

START_TEST(ranks_flaky_then_changed_then_failing)
{
    static const char *const results[] = {"pfpf", "pfp", "pr", "pff", "ff", "pp"};
    const size_t count = sizeof results / sizeof *results;
    tg_history *history = tg_history_new();
    for (size_t i = count; i-- > 0;)
        add_logs(history, results[i], results[i]);
    struct ranking ranking = ranking_of(history);
    ck_assert_uint_eq(ranking.flaky, 3);
    for (size_t i = 0; i < count; i++)
        ck_assert_str_eq(ranking.tests[i].track->id, results[i]);
    ranking_free(&ranking);
    tg_history_free(history);
}
END_TEST

START_TEST(the_runs_of_a_single_log_share_a_column_until_a_test_recurs)
{
    static const char *const names[] = {"a", "b", "a", "b"};
    struct draft draft = draft_new();
    for (size_t i = 0; i < 4; i++) {
        draft_run(&draft, runner_named("unittest"), TG_VERIFIED);
        draft_test(&draft, TG_PASSED, names[i])->name = names[i];
    }
    tg_history *history = tg_history_new();
    ck_assert_int_eq(tg_history_add(history, draft.report), TG_OK);
    ck_assert_uint_eq(history->logs, 1);
    ck_assert_uint_eq(history->column_count, 2);
    ck_assert_uint_eq(history->columns[1].run, 4);
    tg_history_free(history);
    draft_free(&draft);
}
END_TEST

START_TEST(a_trend_says_since_when)
{
    static const char *const trends[][2] = {
        {"pps", ""},
        {"ppff", "broken since run 3"},
        {"pfsf", "broken since run 2"},
        {"fpp", "fixed in run 2"},
        {"pfp", "flaky"},
        {"pr", "flaky"},
        {"pfpf", "flaky"},
        {"pfpff", "flaky, broken since run 4"},
        {"pffpp", "flaky, or fixed in run 4"},
        {"pfs", "last failed in run 2"},
        {"ffs", "failed from run 1 to run 2"},
        {"ff", "broken since run 1 or earlier"},
        {"pppppp", "slower since run 4: 2.00s to 5.00s"},
    };
    struct buffer scratch = {0};
    for (size_t i = 0; i < sizeof trends / sizeof *trends; i++) {
        tg_history *history = tg_history_new();
        add_logs(history, "a", trends[i][0]);
        struct ranking ranking = ranking_of(history);
        ck_assert_str_eq(phrase_trend(&scratch, history, &ranking.tests[0], "run"), trends[i][1]);
        ranking_free(&ranking);
        tg_history_free(history);
    }
    buffer_free(&scratch);
}
END_TEST

static void add_failure(tg_history *history, const char *message)
{
    struct draft draft = draft_new();
    draft_failure(&draft, "a", "OSError", message);
    ck_assert_int_eq(tg_history_add(history, draft.report), TG_OK);
    draft_free(&draft);
}

START_TEST(a_message_is_kept_once_and_cut)
{
    struct draft texts = draft_new();
    tg_history *history = tg_history_new();
    for (size_t i = 0; i < 6; i++)
        add_failure(history, i % 2 ? "no disk" : draft_repeated(&texts, "\u00e9", 9000));
    ck_assert_uint_eq(history->message_count, 2);
    ck_assert_uint_le(strlen(history->messages[0]), LONGEST_MESSAGE + strlen("\u2026"));
    ck_assert_str_eq(history->messages[history->tracks[0].details[5].message], "OSError: no disk");
    tg_history_free(history);
    draft_free(&texts);
}
END_TEST

START_TEST(past_the_budget_a_test_keeps_only_its_latest_message)
{
    tg_history *history = tg_history_new();
    add_failure(history, "first");
    history->message_bytes = MESSAGE_BUDGET + 1;
    add_failure(history, "second");
    add_failure(history, "third");
    ck_assert_uint_eq(history->message_count, 1);
    ck_assert_uint_eq(history->tracks[0].details[1].message, NO_MESSAGE);
    ck_assert_str_eq(history->tracks[0].latest_message, "OSError: third");
    add_failure(history, "first");
    ck_assert_uint_eq(history->tracks[0].details[3].message, 0);
    ck_assert_ptr_null(history->tracks[0].latest_message);
    tg_history_free(history);
}
END_TEST

START_TEST(two_tests_of_one_name_in_a_run_count_as_the_worse)
{
    struct draft draft = draft_new();
    draft_test(&draft, TG_PASSED, "a");
    draft_test(&draft, TG_FAILED, "a");
    draft_test(&draft, TG_PASSED, "a");
    tg_history *history = tg_history_new();
    ck_assert_int_eq(tg_history_add(history, draft.report), TG_OK);
    struct ranking ranking = ranking_of(history);
    ck_assert_uint_eq(ranking.tests[0].runs, 1);
    ck_assert_int_eq(ranking.tests[0].trend, TREND_BROKEN);
    ck_assert_uint_eq(history->columns[0].failures, 1);
    ranking_free(&ranking);
    tg_history_free(history);
    draft_free(&draft);
}
END_TEST

START_TEST(a_narrow_terminal_keeps_the_trend_and_the_id)
{
    tg_history *history = tg_history_new();
    add_logs(history, "tests/test_a.py::test_b", "ppff");
    struct draft draft = draft_new();
    draft.options->width = 80;
    FILE *stream = open_memstream(&draft.written, &draft.length);
    ck_assert_int_eq(tg_history_write(history, TG_FORMAT_SUMMARY, stream, draft.options), TG_OK);
    ck_assert_int_eq(fclose(stream), 0);
    ck_assert_uint_eq(draft_count(&draft, "broken since run 3  tests/test_a.py::test_b\n"), 1);
    ck_assert_uint_eq(draft_count(&draft, "p95"), 0);
    draft_free(&draft);
    tg_history_free(history);
}
END_TEST

SUITE("history", a_narrow_terminal_keeps_the_trend_and_the_id, a_trend_says_since_when, a_message_is_kept_once_and_cut,
      past_the_budget_a_test_keeps_only_its_latest_message, two_tests_of_one_name_in_a_run_count_as_the_worse,
      skips_neither_flip_nor_count_as_durations, p95_is_by_nearest_rank, ranks_flaky_then_changed_then_failing,
      the_runs_of_a_single_log_share_a_column_until_a_test_recurs)
