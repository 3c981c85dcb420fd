/* The rules of pytest's family. It counts reports, not tests: a teardown's error or a subtest is one more. In an
 * execution's extra, `failures` counts failed subtests and `errors` the errors beyond its own result.
 * `is_undecided` marks a test whose result line is missing: the summary gives its status, but not to the counts. */
#ifndef ASSEMBLE_PYTEST_FAMILY_H
#define ASSEMBLE_PYTEST_FAMILY_H

#include "assemble/family.h"

/* A teardown reports an error, which an xfail mark turns into an expected failure, or a skip. */
static inline bool may_end_teardown(enum tg_status status)
{
    return status == TG_ERRORED || status == TG_XFAILED || status == TG_SKIPPED;
}

static inline bool has_any_report(const struct execution *execution)
{
    return execution_confidence(execution) || execution->has_subtests || execution_extra(execution)->errors;
}

/* Such a run lists every red report as a failure, and each phase that went well as a pass. It has no line of progress
 * for a test whose setup or teardown failed, and leaves the reports of files out of its counts. */
static inline bool is_coarse(const struct open_run *run)
{
    return run->traits & TRAIT_COARSE_RESULTS;
}

/* progress.c: the events of the progress lines. */
bool pytest_take(struct open_run *run, const struct event *event, const struct moment *moment);
bool pytest_is_running(const struct open_run *run);
void pytest_end_progress(struct open_run *run);
/* Records a further report of the same execution: a subtest's, or a teardown's that is no error. */
void pytest_add_subtest(struct open_run *run, struct execution *execution, enum tg_status status, size_t line);
void pytest_add_error(struct open_run *run, struct execution *execution, size_t line);

/* summary.c: gives the tests what the short summary says of them. Where nothing else names them, this does. */
void pytest_apply_summary(struct open_run *run);
/* Gives the latest line of the summary its reason. False if it has one, or is no expected failure's. */
bool pytest_add_listed_reason(struct open_run *run, struct span reason);

/* skips.c: completes the reasons that result lines cut short or left out, wherever only one listed can be meant. */
void pytest_complete_skips(struct open_run *run);

/* titles.c: where nothing else names the failures, the titles of their sections do. */
void pytest_match_leftovers(struct open_run *run, enum section_kind kind);

/* retries.c: where only the report shows that a test was run again, its sections make the attempts. */
void pytest_match_attempts(struct open_run *run);

/* coarse.c: makes the summary of a coarse run say what any other's would. */
void pytest_refine_summary(struct open_run *run);

/* counts.c */
bool pytest_could_close(const struct open_run *run, const struct counts *counts, bool has_refused_some);
bool pytest_compare(struct open_run *run, struct tg_run *result, struct verification *verification);

#endif
