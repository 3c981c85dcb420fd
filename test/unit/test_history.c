#include "analysis/ranking.h"
#include "draft.h"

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

static struct ranking ranking_of(const tg_history *history)
{
    struct ranking ranking;
    ck_assert_int_eq(ranking_make(&ranking, history, options_or_defaults(NULL)), TG_OK);
    return ranking;
}

START_TEST(skips_neither_flip_nor_count_as_durations)
{
    tg_history *history = tg_history_new();
    add_logs(history, "t.py::a", "spsfsfrs");
    struct ranking ranking = ranking_of(history);
    const struct track *track = ranking.standings[0].track;
    ck_assert_uint_eq(track->runs, 8);
    ck_assert_uint_eq(track->failures, 2);
    ck_assert_uint_eq(track->flips, 2);
    ck_assert_uint_eq(track->retries, 1);
    ck_assert_int_eq(track->last_status, TG_SKIPPED);
    ck_assert_double_eq(ranking.standings[0].median, 5);
    ck_assert_double_eq(ranking.standings[0].p95, 7);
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
    ck_assert_double_eq(ranking.standings[0].p95, 19);
    ck_assert_double_eq(ranking.standings[1].p95, 19);
    ck_assert_double_eq(ranking.standings[2].p95, 20);
    ck_assert_double_eq(ranking.standings[1].median, 10.5);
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
    ck_assert_uint_eq(ranking.failing, 3);
    for (size_t i = 0; i < count; i++)
        ck_assert_str_eq(ranking.standings[i].track->id, results[i]);
    ranking_free(&ranking);
    tg_history_free(history);
}
END_TEST

START_TEST(the_runs_of_a_log_share_a_column_until_a_test_recurs)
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
    ck_assert_uint_eq(history->columns[1].first_run, 4);
    tg_history_free(history);
    draft_free(&draft);
}
END_TEST

SUITE("history", skips_neither_flip_nor_count_as_durations, p95_is_by_nearest_rank,
      ranks_flaky_then_changed_then_failing, the_runs_of_a_log_share_a_column_until_a_test_recurs)
