#include "analysis/diff.h"

#include "analysis/completeness.h"
#include "analysis/identity.h"
#include "analysis/partners.h"
#include "analysis/select.h"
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
    [CHANGE_NEWLY_FAILING] = {"newly_failing", "newly failing"},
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
    change.order = diff->count;
    diff->changes[diff->count++] = change;
    diff->found[change.kind]++;
}

static void add_run(struct diff *diff, const struct tg_run *run)
{
    if (run->state == TG_INCOMPLETE)
        add(diff, (struct change){.kind = CHANGE_INCOMPLETE_RUN,
                                  .run = run,
                                  .message = run->note ? run->note : "the run did not finish"});
    else if (run_hides_failures(run))
        add(diff, (struct change){.kind = CHANGE_UNNAMED_FAILURE,
                                  .run = run,
                                  .message = "the runner declared a failure that no named test accounts for"});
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

static void add_pair(struct diff *diff, const struct result *before, const struct result *after)
{
    if (is_red(after))
        add_test(diff, is_red(before) ? CHANGE_STILL_FAILING : CHANGE_NEWLY_FAILING, before, after);
    else if (is_skipped(after) && !is_skipped(before))
        add_test(diff, CHANGE_NEWLY_SKIPPED, before, after);
    else if (is_red(before))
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
            add_test(diff, CHANGE_NEWLY_FAILING, NULL, now);
        else
            add_test(diff, result_set_would_show(before, now) ? CHANGE_ADDED : CHANGE_FIRST_SEEN, NULL, now);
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
    const size_t runs = diff->found[CHANGE_INCOMPLETE_RUN] + diff->found[CHANGE_UNNAMED_FAILURE];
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

static enum tg_error compare(struct diff *diff, const struct tg_report *before, const struct tg_report *after,
                             const tg_options *options)
{
    struct result_set old_results = {0};
    struct result_set new_results = {0};
    result_set_fill(&old_results, before, &new_results, after);
    partners_find(&old_results, &new_results);
    const size_t most = after->runs.count + old_results.count + new_results.count;
    *diff = (struct diff){.changes = memory_new(most, sizeof(struct change)), .new_runs = after->runs.count};
    enum tg_error error = TG_OK;
    if (diff->changes) {
        for (size_t r = 0; r < after->runs.count; r++)
            add_run(diff, after->runs.items[r]);
        add_tests(diff, &old_results, &new_results);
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

bool diff_is_regression(const struct diff *diff)
{
    return diff->found[CHANGE_INCOMPLETE_RUN] || diff->found[CHANGE_UNNAMED_FAILURE] ||
           diff->found[CHANGE_NEWLY_FAILING];
}

void diff_free(struct diff *diff)
{
    free(diff->changes);
    *diff = (struct diff){0};
}
