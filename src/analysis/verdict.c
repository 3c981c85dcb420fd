#include "analysis/verdict.h"

#include "analysis/completeness.h"

/* A selection changes no verdict, so these count all the run's tests. */
struct red_tests {
    size_t named;
    size_t excused;
    size_t unnamed;
};

static struct red_tests count_red(const tg_options *options, const struct tg_run *run, struct totals *totals)
{
    struct red_tests red = {0};
    for (size_t t = 0; t < run->test_count + run->unselected_count; t++) {
        const struct tg_test *test = run->tests[t];
        if (!test_is_red(run, test))
            continue;
        const bool is_excused = known_excuses(options, run, test);
        red.named++;
        red.excused += is_excused;
        if (is_excused && t < run->test_count) {
            totals->excused++;
            totals->accepted[test->status]++;
        }
    }
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++)
        red.unnamed += status_is_red(run, status) ? totals->unnamed_statuses[status] : 0;
    return red;
}

/* pytest runs no test at all once it has failed to collect a file, unless it is told to go on. */
static bool stopped_at_collection(const struct tg_run *run)
{
    for (size_t t = 0; run->runner->collects && t < run->test_count + run->unselected_count; t++)
        if (strstr(run->tests[t]->id, "::"))
            return false;
    return run->runner->collects && !run->unnamed;
}

/* A module that skips itself is counted, but is no test: pytest then exits 5. */
static bool skipped_only_files(const struct tg_run *run)
{
    return run->runner->collects && run->declared && run->unnamed_group_count == 1 && !run->unnamed_groups->file &&
           run->unnamed_groups->status == TG_SKIPPED;
}

static bool hides_failures(const struct tg_run *run, struct red_tests red)
{
    const size_t named = red.named + run->retried;
    if (red.unnamed)
        return true;
    if (!named)
        return run->failure ? run_declared_failures(run) > 0 : run->declared_failure;
    /* Where the counts add up, a surplus of failures is subtests. */
    return run->state == TG_MISMATCH && run_declared_failures(run) > named;
}

/* A crash is a failure of the test that was running, so a retry can mend it, unless dots showed further failures. */
static bool is_mended(const struct tg_run *run, struct red_tests red)
{
    return run->retried && !red.named && !run->failure && (run->declared || !run->declared_failure);
}

static const char *why_unproven(const struct tg_run *run)
{
    if (run->state == TG_MISMATCH || (run->state == TG_UNVERIFIED && run->declared_failure))
        return "the run's counts do not show that nothing else failed";
    if (stopped_at_collection(run))
        return "the run stopped before any test ran";
    return run->stopped_early ? "the run stopped early, so other tests may not have run" : NULL;
}

static void find_fault(struct verdict *verdict, const struct tg_run *run, struct red_tests red)
{
    if (red.named && (verdict->reason = why_unproven(run)))
        verdict->fault = FAULT_UNPROVEN;
    if (hides_failures(run, red)) {
        verdict->fault = FAULT_UNNAMED;
        verdict->reason = "the runner declared a failure that no named test accounts for";
    }
    if (run->state == TG_INCOMPLETE && !is_mended(run, red)) {
        verdict->fault = FAULT_DIED;
        verdict->reason = run->note ? run->note : "the run did not finish";
    }
    if (run->failure) {
        const char *const message = run->failure->extra->message;
        verdict->fault = verdict->fault > FAULT_OWN ? verdict->fault : FAULT_OWN;
        verdict->reason = run->note ? run->note : message ? message : run->failure->name;
    }
}

struct verdict verdict_of_run(const tg_options *options, const struct tg_run *run)
{
    struct verdict verdict = NO_VERDICT;
    totals_add_run(&verdict.totals, run);
    const struct red_tests red = count_red(options_or_defaults(options), run, &verdict.totals);
    if (!run->is_ignored) {
        find_fault(&verdict, run, red);
        verdict.doubt = run->doubt;
    }
    if (run_is_unreadable_input(run)) {
        verdict.value = TG_VERDICT_UNREADABLE;
    } else if (verdict.fault != FAULT_NONE || red.named > red.excused) {
        verdict.value = TG_VERDICT_FAILED;
    } else if (verdict.doubt) {
        verdict.value = TG_VERDICT_UNKNOWN;
        verdict.reason = verdict.doubt;
    } else if (run->test_count || run->unselected_count || (run->unnamed && !skipped_only_files(run)) || run->retried ||
               run_lacks_tests(run)) {
        verdict.value = TG_VERDICT_PASSED;
    }
    return verdict;
}

struct verdict verdict_of_empty_log(const struct empty_log *log)
{
    static const char doubt[] = "the log holds no test run, and ends in failure";
    if (!log->failure)
        return NO_VERDICT;
    return (struct verdict){.value = TG_VERDICT_UNKNOWN, .reason = doubt, .log = log->source, .doubt = doubt};
}

enum tg_verdict verdict_worse(enum tg_verdict a, enum tg_verdict b)
{
    static const int weight[VERDICT_COUNT] = {[TG_VERDICT_EMPTY] = 0,
                                              [TG_VERDICT_PASSED] = 1,
                                              [TG_VERDICT_UNKNOWN] = 2,
                                              [TG_VERDICT_FAILED] = 3,
                                              [TG_VERDICT_UNREADABLE] = 4};
    return weight[b] > weight[a] ? b : a;
}

void verdict_add(struct verdict *verdict, const struct verdict *more)
{
    const enum tg_verdict value = verdict_worse(verdict->value, more->value);
    if (value == more->value && (value != verdict->value || !verdict->reason)) {
        verdict->reason = more->reason;
        verdict->log = more->log;
    }
    verdict->value = value;
    verdict->fault = more->fault > verdict->fault ? more->fault : verdict->fault;
    verdict->doubt = verdict->doubt ? verdict->doubt : more->doubt;
    totals_add(&verdict->totals, &more->totals);
}

struct verdict verdict_of_report(const tg_options *options, const struct tg_report *report)
{
    struct verdict verdict = NO_VERDICT;
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct verdict more = verdict_of_run(options, report->runs.items[r]);
        verdict_add(&verdict, &more);
    }
    for (const struct empty_log *log = report->empty_logs; log; log = log->next) {
        const struct verdict more = verdict_of_empty_log(log);
        verdict_add(&verdict, &more);
    }
    return verdict;
}

const char *verdict_word(enum tg_verdict verdict)
{
    static const char *const words[VERDICT_COUNT] = {"passed", "failed", "empty", "unreadable", "unknown"};
    return words[verdict];
}

const char *run_hidden_failure(const struct tg_run *run)
{
    const struct verdict verdict = verdict_of_run(NULL, run);
    if (verdict.value != TG_VERDICT_FAILED && verdict.value != TG_VERDICT_UNREADABLE)
        return NULL;
    if (verdict.totals.red && !run->failure)
        return NULL;
    return verdict.fault > FAULT_UNPROVEN ? verdict.reason : "a test outside the selection failed";
}

const char *run_failure_note(const struct tg_run *run)
{
    const struct verdict verdict = verdict_of_run(NULL, run);
    return verdict.fault == FAULT_DIED ? verdict.reason : run_hidden_failure(run);
}

enum proof verdict_of_listed_test(const struct tg_run *run, const struct tg_test *test, enum allowance allowance)
{
    if (status_is_bad(test->status) || test_is_red(run, test) ||
        (test->status == TG_XFAILED && allowance < ALLOW_XFAIL) ||
        (test->status == TG_SKIPPED && allowance < ALLOW_XFAIL_AND_SKIP))
        return PROOF_NOT_PASSED;
    return run->state == TG_VERIFIED ? PROOF_PASSED : PROOF_UNVERIFIED;
}

bool verdict_voids_grade(const struct tg_run *run)
{
    return run_is_unreadable_input(run) || (run->failure && strcmp(run->runner->name, "swebench") == 0);
}

enum tg_verdict tg_report_verdict(const tg_report *report, const tg_options *options)
{
    return verdict_of_report(options, report).value;
}

bool tg_run_failed(const tg_run *run)
{
    return verdict_worse(verdict_of_run(NULL, run).value, TG_VERDICT_UNKNOWN) != TG_VERDICT_UNKNOWN;
}

enum tg_verdict tg_run_verdict(const tg_run *run, const tg_options *options, const char **reason)
{
    const struct verdict verdict = verdict_of_run(options, run);
    if (reason)
        *reason = verdict.reason;
    return verdict.value;
}
