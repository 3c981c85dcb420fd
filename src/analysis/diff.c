#include "analysis/diff.h"

#include "analysis/cause_text.h"
#include "analysis/identity.h"
#include "analysis/missing_logs.h"
#include "analysis/partners.h"
#include "analysis/select.h"
#include "analysis/verdict.h"
#include "base/memory.h"

#include <stdlib.h>

/* Much slower is both of these; the margin, in seconds, keeps the jitter of quick tests out. */
static const double slower_factor = 2;
static const double slower_margin = 1;

static const struct {
    const char *name;
    const char *title;
} kinds[CHANGE_KIND_COUNT] = {
    [CHANGE_INCOMPLETE_RUN] = {"incomplete_run", "incomplete"},
    [CHANGE_UNNAMED_FAILURE] = {"unnamed_failure", "failing without names"},
    [CHANGE_UNKNOWN_RUN] = {"unknown_run", "in doubt"},
    [CHANGE_MISSING_LOG] = {"missing_log", "missing"},
    [CHANGE_NEWLY_FAILING] = {"newly_failing", "newly failing"},
    [CHANGE_KNOWN_FAILURE] = {"known_failure", "known"},
    [CHANGE_FIXED] = {"fixed", "fixed"},
    [CHANGE_STILL_FAILING] = {"still_failing", "still failing"},
    [CHANGE_ADDED] = {"added", "added"},
    [CHANGE_VANISHED] = {"vanished", "vanished"},
    [CHANGE_NEWLY_SKIPPED] = {"newly_skipped", "newly skipped"},
    [CHANGE_MUCH_SLOWER] = {"much_slower", "much slower"},
    [CHANGE_NOT_SEEN] = {"not_seen", "not seen"},
    [CHANGE_FIRST_SEEN] = {"first_seen", "first seen"},
};

const char *change_name(enum change_kind kind)
{
    return kinds[kind].name;
}

const char *change_title(enum change_kind kind)
{
    return kinds[kind].title;
}

static void add(struct diff *diff, struct change change)
{
    if (change.run) {
        change.source = change.run->source;
        change.env = change.run->env;
        change.line = change.test ? change.test->line : change.run->line;
    }
    change.order = diff->count;
    diff->changes[diff->count++] = change;
    diff->found[change.kind]++;
}

/* Its red tests and its own failure are compared with the old ones. This adds all else that its verdict holds. */
static void add_run(struct diff *diff, const struct tg_run *run)
{
    const struct verdict verdict = verdict_of_run(NULL, run);
    if (verdict.fault == FAULT_DIED)
        add(diff, (struct change){.kind = CHANGE_INCOMPLETE_RUN, .run = run, .message = verdict.reason});
    else if (verdict.fault == FAULT_UNNAMED)
        add(diff, (struct change){.kind = CHANGE_UNNAMED_FAILURE, .run = run, .message = verdict.reason});
    else if (verdict.doubt || verdict.fault == FAULT_UNPROVEN)
        add(diff, (struct change){.kind = CHANGE_UNKNOWN_RUN,
                                  .run = run,
                                  .message = verdict.doubt ? verdict.doubt : verdict.reason});
}

static void add_empty_log(struct diff *diff, const struct empty_log *log)
{
    const char *const doubt = verdict_of_empty_log(log).doubt;
    if (doubt)
        add(diff, (struct change){
                      .kind = CHANGE_UNKNOWN_RUN, .source = log->source, .line = log->failure->line, .message = doubt});
}

static void add_missing_log(void *user, const char *source, const char *env)
{
    add(user, (struct change){.kind = CHANGE_MISSING_LOG,
                              .source = source,
                              .env = env,
                              .message = "the new input has neither this log nor its tests"});
}

static void add_test(struct diff *diff, enum change_kind kind, const struct result *before, const struct result *after)
{
    const struct result *latest = after ? after : before;
    add(diff, (struct change){.kind = kind,
                              .before = before ? before->test : NULL,
                              .after = after ? after->test : NULL,
                              .test = latest->test,
                              .run = latest->run,
                              .message = latest->test->extra->message});
}

static bool is_red(const struct result *result)
{
    return test_is_red(result->run, result->test);
}

static bool is_skipped(const struct result *result)
{
    return result->test->status == TG_SKIPPED || result->test->status == TG_XFAILED;
}

static bool is_much_slower(const struct tg_test *before, const struct tg_test *after)
{
    return before->duration >= 0 && after->duration >= before->duration * slower_factor &&
           after->duration >= before->duration + slower_margin;
}

/* The failures of runs have few names: a crash after the closing line is not last week's missed threshold. */
static bool fails_alike(const struct result *before, const struct result *after)
{
    if (after->test != after->run->failure)
        return true;
    struct buffer old_cause = {0};
    struct buffer new_cause = {0};
    const bool is_same =
        span_equal(span_of(cause_text(&old_cause, before->test)), span_of(cause_text(&new_cause, after->test)));
    buffer_free(&old_cause);
    buffer_free(&new_cause);
    return is_same;
}

/* `before` may be NULL. */
static void add_failure(struct diff *diff, const struct result *before, const struct result *after)
{
    if (before && is_red(before) && fails_alike(before, after))
        add_test(diff, CHANGE_STILL_FAILING, before, after);
    else
        add_test(diff,
                 after->test != after->run->failure && known_excuses(diff->options, after->run, after->test)
                     ? CHANGE_KNOWN_FAILURE
                     : CHANGE_NEWLY_FAILING,
                 before, after);
}

static void add_pair(struct diff *diff, const struct result *before, const struct result *after)
{
    if (is_red(after))
        add_failure(diff, before, after);
    else if (test_is_ignored(after->run, after->test))
        add_test(diff, status_is_bad(before->test->status) ? CHANGE_STILL_FAILING : CHANGE_KNOWN_FAILURE, before,
                 after);
    else if (is_skipped(after) && !is_skipped(before))
        add_test(diff, CHANGE_NEWLY_SKIPPED, before, after);
    else if (is_red(before) || test_is_ignored(before->run, before->test))
        add_test(diff, CHANGE_FIXED, before, after);
    else if (!is_skipped(before) && is_much_slower(before->test, after->test))
        add_test(diff, CHANGE_MUCH_SLOWER, before, after);
    else
        diff->unchanged++;
}

static void add_tests(struct diff *diff, const struct result_set *before, struct result_set *after)
{
    for (size_t i = after->count; i-- > 0;) {
        const struct result *now = &after->items[i];
        if (now->partner)
            add_pair(diff, now->partner, now);
        else if (is_red(now))
            add_failure(diff, NULL, now);
        else if (test_is_ignored(now->run, now->test))
            add_test(diff, CHANGE_KNOWN_FAILURE, NULL, now);
        else
            add_test(diff, result_set_would_show(before, now) ? CHANGE_ADDED : CHANGE_FIRST_SEEN, NULL, now);
        if (!now->partner && now->test != now->run->failure)
            diff->changes[diff->count - 1].is_freed = result_set_blocks(before, now);
    }
    for (size_t i = before->count; i-- > 0;) {
        const struct result *then = &before->items[i];
        if (then->partner)
            continue;
        if (result_set_shows_fixed(after, then))
            add_test(diff, CHANGE_FIXED, then, NULL);
        else
            add_test(diff, result_set_would_show(after, then) ? CHANGE_VANISHED : CHANGE_NOT_SEEN, then, NULL);
    }
}

static int slower_first(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;
    if (a->test->duration != b->test->duration)
        return a->test->duration > b->test->duration ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static int by_kind(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* The changes that are about runs come first, and always stay. */
static enum tg_error select_changes(struct diff *diff, const tg_options *options)
{
    size_t runs = 0;
    while (runs < diff->count && !diff->changes[runs].test)
        runs++;
    struct selector selector;
    selector_open(&selector, options);
    size_t kept = 0;
    for (size_t i = runs; i < diff->count; i++) {
        const struct tg_test *test = diff->changes[i].test;
        if (selector_accepts(&selector, test->id, test->status, test_is_flaky(test)) &&
            (!options->slowest || test->duration >= 0))
            diff->changes[runs + kept++] = diff->changes[i];
    }
    if (options->slowest) {
        qsort(diff->changes + runs, kept, sizeof *diff->changes, slower_first);
        kept = kept < options->slowest ? kept : options->slowest;
    }
    diff->count = runs + kept;
    for (size_t i = 0; i < diff->count; i++) {
        diff->changes[i].order = i;
        diff->listed[diff->changes[i].kind]++;
    }
    qsort(diff->changes, diff->count, sizeof *diff->changes, by_kind);
    return selector_close(&selector);
}

/* A view of `report` with only the runs that --env selects. Free its list of runs. */
static struct tg_report with_selected_envs(const struct tg_report *report, const tg_options *options, bool keeps_all)
{
    const struct selector selector = {.options = options};
    struct tg_report view = {.empty_logs = report->empty_logs};
    for (size_t r = 0; r < report->runs.count; r++)
        if (keeps_all || selector_accepts_run(&selector, report->runs.items[r]))
            run_list_add(&view.runs, report->runs.items[r]);
    return view;
}

static enum tg_verdict conclude(const struct diff *diff)
{
    if (diff->found[CHANGE_INCOMPLETE_RUN] || diff->found[CHANGE_UNNAMED_FAILURE] || diff->found[CHANGE_NEWLY_FAILING])
        return TG_VERDICT_FAILED;
    if (diff->found[CHANGE_UNKNOWN_RUN] || (diff->found[CHANGE_MISSING_LOG] && diff->new_runs))
        return TG_VERDICT_UNKNOWN;
    return diff->new_runs ? TG_VERDICT_PASSED : TG_VERDICT_EMPTY;
}

static enum tg_error compare(struct diff *diff, const struct tg_report *before, const struct tg_report *after,
                             const tg_options *options)
{
    struct result_set old_results = {0};
    struct result_set new_results = {0};
    result_set_fill(&old_results, before, &new_results, after);
    partners_find(&old_results, &new_results);
    size_t most = before->runs.count + after->runs.count + old_results.count + new_results.count;
    for (const struct empty_log *log = after->empty_logs; log; log = log->next)
        most++;
    *diff = (struct diff){
        .options = options, .changes = memory_new(most, sizeof(struct change)), .new_runs = after->runs.count};
    enum tg_error error = TG_OK;
    if (diff->changes) {
        for (size_t r = 0; r < after->runs.count; r++)
            add_run(diff, after->runs.items[r]);
        for (const struct empty_log *log = after->empty_logs; log; log = log->next)
            add_empty_log(diff, log);
        missing_logs_find(before, &old_results, after, &new_results, add_missing_log, diff);
        add_tests(diff, &old_results, &new_results);
        diff->verdict = conclude(diff);
        error = select_changes(diff, options);
    }
    result_set_free(&old_results);
    result_set_free(&new_results);
    return error;
}

enum tg_error diff_make(struct diff *diff, const struct tg_report *before, const struct tg_report *after,
                        const tg_options *options)
{
    const size_t failures = memory_failures();
    struct tg_report old_view = with_selected_envs(before, options, !identity_has_envs(before));
    struct tg_report new_view = with_selected_envs(after, options, false);
    enum tg_error error = compare(diff, &old_view, &new_view, options);
    /* A mistyped name must not read as "no regression". */
    if (after->runs.count && !new_view.runs.count && memory_failures() == failures) {
        diagnose(options, TG_SEVERITY_ERROR, "--env", 0, "no new run has that env");
        error = TG_ERROR_ARGUMENT;
    }
    run_list_free(&old_view.runs);
    run_list_free(&new_view.runs);
    return memory_failures() == failures ? error : TG_ERROR_MEMORY;
}

enum tg_error tg_diff_verdict(const tg_report *before, const tg_report *after, const tg_options *options,
                              enum tg_verdict *verdict)
{
    struct diff diff;
    const enum tg_error error = diff_make(&diff, before, after, options_or_defaults(options));
    *verdict = diff.verdict;
    diff_free(&diff);
    return error;
}

void diff_free(struct diff *diff)
{
    free(diff->changes);
    *diff = (struct diff){0};
}
