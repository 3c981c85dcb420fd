/* The one verdict. --check, --known, --expect, --exec, diff, history and every writer read it from here.
 * testglean(5) states the rules. The options give the known failures, and may be NULL. */
#ifndef ANALYSIS_VERDICT_H
#define ANALYSIS_VERDICT_H

#include "analysis/known.h"
#include "model/totals.h"

enum { VERDICT_COUNT = TG_VERDICT_UNKNOWN + 1 };

/* What would keep a run from passing even if all its red tests were accepted. Of several, the last. */
enum fault {
    FAULT_NONE,
    FAULT_UNPROVEN, /* it has red tests, and stopped at them or does not show that nothing else failed */
    FAULT_OWN,      /* it has a `failure` */
    FAULT_UNNAMED,  /* more failed than it names */
    FAULT_DIED,
};

/* On any number of runs and logs. Starts as NO_VERDICT, and borrows from their report. */
struct verdict {
    enum tg_verdict value;
    enum fault fault;
    const char *reason;   /* one line on the fault or the doubt that the value rests on; else NULL */
    const char *log;      /* the log without a run that the reason is about, or NULL */
    const char *doubt;    /* the first, even if something failed; or NULL */
    struct totals totals; /* of the selected tests, while all else tells of whole runs */
};

#define NO_VERDICT ((struct verdict){.value = TG_VERDICT_EMPTY})

struct verdict verdict_of_run(const tg_options *options, const struct tg_run *run);
struct verdict verdict_of_empty_log(const struct empty_log *log);
struct verdict verdict_of_report(const tg_options *options, const struct tg_report *report);

/* Results that fall together count as their worst. */
void verdict_add(struct verdict *verdict, const struct verdict *more);
enum tg_verdict verdict_worse(enum tg_verdict a, enum tg_verdict b);

/* The word of the contract: "passed", "unknown". */
const char *verdict_word(enum tg_verdict verdict);

/* A report is never greener than the run. If the run has a `failure`, or if it failed and none of its selected tests
 * is red, this is the sentence that a writer must show as an error; otherwise NULL. */
const char *run_hidden_failure(const struct tg_run *run);

/* The same, and also the note of a run that died after a test was red. */
const char *run_failure_note(const struct tg_run *run);

/* What one result says of a test that --expect lists. Of several results, the last in this order counts. */
enum proof { PROOF_MISSING, PROOF_UNVERIFIED, PROOF_PASSED, PROOF_NOT_PASSED };

/* What a list takes for a pass, besides a pass. */
enum allowance { ALLOW_NOTHING, ALLOW_XFAIL, ALLOW_XFAIL_AND_SKIP };

enum proof verdict_of_listed_test(const struct tg_run *run, const struct tg_test *test, enum allowance allowance);

/* Whether the run keeps its log from meeting any list: the harness reported a time-out or an unexplained exit code. */
bool verdict_voids_grade(const struct tg_run *run);

#endif
