#include "assemble/pytest/family.h"

struct tally {
    size_t reports[STATUS_COUNT];
    size_t tests; /* without files */
    size_t collection_errors;
    size_t passed_unseen; /* tests known only by their teardown's error; each is among the closing line's passes too */
    bool hides_subtests;
};

static struct tally tally_of(const struct open_run *run)
{
    struct tally tally = {0};
    for (enum tg_status status = TG_FAILED; status <= TG_XPASSED; status++)
        tally.reports[status] = run->subtests[status];
    for (size_t i = 0; i < run->execution_count; i++) {
        const struct execution *execution = &run->executions[i];
        const struct execution_extra *extra = execution_extra(execution);
        if (execution->kind == EXECUTION_DROPPED || !has_any_report(execution))
            continue;
        tally.tests += execution->kind != EXECUTION_COLLECTION;
        tally.collection_errors += execution->kind == EXECUTION_COLLECTION ? extra->errors : 0;
        tally.hides_subtests |= extra->hides_subtests;
        tally.reports[TG_ERRORED] += extra->errors;
        if (execution_confidence(execution))
            tally.reports[execution_result(execution)] += !extra->is_undecided;
        else
            tally.passed_unseen += execution->has_subtests || (extra->errs_in_teardown && extra->errors == 1);
    }
    return tally;
}

/* A module that skips itself is counted, but is no test. In a parallel run, or without a header, nothing says how many
 * there were; then any skips left over are those, provided that every test was seen. Hidden subtests can skip too. */
static size_t skips_of_no_test(struct open_run *run, const struct tally *tally)
{
    const size_t declared = run->closing->counts.statuses[TG_SKIPPED];
    const struct progress *progress = &run->progress;
    const bool spans_all = run->selected == NOT_FOUND && tally->tests && progress->percent == 100 &&
                           progress->first_percent == 100 / tally->tests;
    const bool saw_all =
        spans_all || (run->traits & TRAIT_PARALLEL && (tally->tests == run->selected || run->is_stopped));
    if (progress->style != STYLE_VERBOSE || !(saw_all || tally->hides_subtests) ||
        declared <= tally->reports[TG_SKIPPED] + run->collected[TG_SKIPPED])
        return run->collected[TG_SKIPPED];
    open_run_decide(run, run->closing->counts.line, RULE("counts.skips-of-no-test"));
    return declared - tally->reports[TG_SKIPPED];
}

static size_t count_unnamed(const struct open_run *run, const struct tally *tally)
{
    size_t declared = 0;
    size_t seen = tally->passed_unseen;
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++) {
        declared += run->closing->counts.statuses[status];
        seen += tally->reports[status];
    }
    const size_t most = declared > seen ? declared - seen : 0;
    /* A run that stopped while collecting has skipped only files. */
    if (run->is_stopped && tally->collection_errors && run->progress.style == STYLE_UNKNOWN && !tally->tests &&
        most <= run->closing->counts.statuses[TG_SKIPPED])
        return 0;
    /* The count of collected tests knows better, unless some did not run: unnamed reports may be teardowns' too. */
    const bool all_ran = run->selected != NOT_FOUND && !run->is_stopped && run->selected >= tally->tests;
    const size_t by_collection =
        run->selected - tally->tests + (tally->collection_errors ? 0 : run->collected[TG_ERRORED]);
    return all_ran && by_collection < most ? by_collection : most;
}

/* An id that got no result was a line of output, if the counts can do without it. */
static void drop_ids_without_result(struct open_run *run)
{
    for (size_t i = 0; i < run->execution_count; i++) {
        if (run->executions[i].kind != EXECUTION_DROPPED && !has_any_report(&run->executions[i])) {
            run->executions[i].kind = EXECUTION_DROPPED;
            open_run_decide(run, run->executions[i].test->line, RULE("counts.id-without-result"));
        }
    }
}

/* The closing lines of a coarse run have no place for files, nor for an expected failure that was not run. */
static struct tally as_counted_coarsely(const struct open_run *run, struct tally tally)
{
    const bool is_verbose = run->progress.style == STYLE_VERBOSE;
    const size_t xfailed = run->closing->counts.statuses[TG_XFAILED];
    tally.reports[TG_ERRORED] -=
        tally.collection_errors || !is_verbose ? tally.collection_errors : run->collected[TG_ERRORED];
    tally.reports[TG_XFAILED] = tally.reports[TG_XFAILED] < xfailed ? tally.reports[TG_XFAILED] : xfailed;
    if (is_verbose) {
        tally.reports[TG_PASSED] += tally.passed_unseen;
        tally.passed_unseen = 0;
    }
    return tally;
}

bool pytest_compare(struct open_run *run, struct tg_run *result, struct verification *verification)
{
    const struct counts *counts = &run->closing->counts;
    struct tally tally = tally_of(run);
    tally.reports[TG_SKIPPED] += is_coarse(run) ? 0 : skips_of_no_test(run, &tally);
    const bool is_verbose = run->progress.style == STYLE_VERBOSE;
    /* Even -v names a file that could not be collected only in the report, which --tb=no -rN leaves out. */
    const size_t nameless_errors = tally.collection_errors ? 0 : run->collected[TG_ERRORED];
    tally.reports[TG_ERRORED] += is_verbose ? nameless_errors : 0;
    if (is_coarse(run)) {
        tally = as_counted_coarsely(run, tally);
        result->declared_failure |= tally.collection_errors || nameless_errors;
    }
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++) {
        /* Without -v, a kind of report is listed in full or not at all. */
        const size_t found = tally.reports[status];
        if (is_verbose || found > counts->statuses[status] || (found && status_is_bad(status)))
            verify_count(verification, status_name(status), counts->statuses[status], found);
    }
    /* In a coarse run, a test that fails in the end loses the line that showed its retries. */
    const bool hides_retries = is_coarse(run) && counts->failed && run->retries < counts->retries;
    if (is_verbose)
        verify_count(verification, "rerun", counts->retries, hides_retries ? counts->retries : run->retries);
    else if (run->traits & TRAIT_HEADER && !run->dots.are_mixed && run->progress.percent != NOT_FOUND &&
             !verification->count)
        verify_count(verification, "passed", counts->statuses[TG_PASSED], run->dots.statuses[TG_PASSED]);
    result->unnamed = is_verbose ? nameless_errors : count_unnamed(run, &tally);
    /* The counts of a session that a test ended leave that test out. */
    if (is_verbose && !run->is_stopped && run->selected != NOT_FOUND && tally.tests < run->selected &&
        open_run_current(run) && !has_any_report(open_run_current(run)))
        return false;
    if (!verification->count && !run->interrupt)
        drop_ids_without_result(run);
    return !verification->count || !open_run_current(run) || has_any_report(open_run_current(run));
}

bool pytest_could_close(const struct open_run *run, const struct counts *counts, bool has_refused_some)
{
    (void)has_refused_some;
    const size_t *declared = counts->statuses;
    if (run->progress.style != STYLE_VERBOSE)
        return declared[TG_FAILED] == run->bad_sections[SECTION_FAILURE] &&
               declared[TG_ERRORED] == run->bad_sections[SECTION_ERROR] &&
               (run->dots.are_mixed || run->progress.percent == NOT_FOUND ||
                declared[TG_PASSED] >= run->dots.statuses[TG_PASSED]);
    const struct tally tally = tally_of(run);
    return declared[TG_PASSED] == tally.reports[TG_PASSED] && declared[TG_FAILED] == tally.reports[TG_FAILED];
}
