/* What many logs come to: a row for each log, run, cause or name, their grades, and the verdict of --check.
 * Reports pass through one at a time, so memory follows the rows and not the tests. */
#ifndef ANALYSIS_TRIAGE_H
#define ANALYSIS_TRIAGE_H

#include "analysis/cause_counts.h"
#include "analysis/grader.h"
#include "analysis/name_rows.h"
#include "analysis/select.h"
#include "analysis/verdict.h"

struct log_row {
    const char *source; /* NULL for an instance without a log */
    struct totals totals;
    const char *cause; /* the commonest, or NULL */
    const char *note;  /* why a run failed besides tests or is not verified, or why listed tests are missing; or NULL */
    struct grade grade;
    enum tg_verdict verdict;
    struct log_row *next;
};

struct run_row {
    struct tg_run run; /* a copy without its tests */
    struct totals totals;
    const char *cause; /* the commonest, or NULL */
    enum tg_verdict verdict;
    struct run_row *next;
};

/* The one warning of unnamed tests, as far as it is known. */
struct unnamed_warning {
    const char *source; /* of the first run that has any */
    size_t line;
    size_t runs;
    const char *verbose_option; /* of the first run in which it would help, or NULL */
};

struct tg_triage {
    const tg_options *options;
    struct verdict whole; /* on all logs, whatever the expect option says */
    struct log_row *logs;
    struct log_row *last_log;
    size_t log_count; /* without the instances that have no log */
    size_t verdicts[VERDICT_COUNT];
    struct run_row *runs; /* only under --by run */
    struct run_row *last_run;
    struct name_rows names;     /* only under --by name */
    struct cause_counts causes; /* of the failures that are not excused; only if some row shows them */
    size_t graded;              /* instances; or logs, under a list that every log must meet */
    size_t resolved;
    enum tg_verdict verdict;
    bool is_finished;

    bool is_log_open; /* the last log may get further runs */
    bool has_fatal_note;
    size_t last_run_number;
    struct grader grader;
    struct known_usage known;
    struct unnamed_warning unnamed;
    struct table envs_seen; /* of those that --env names */
    struct buffer scratch;
    struct arena arena;
};

/* Tests have no rows here, so under --by test a row is a log. */
static inline enum row_kind triage_row_kind(const struct tg_triage *triage)
{
    return triage->options->by == ROW_TEST ? ROW_LOG : triage->options->by;
}

/* The state that deserves most attention. There must be a run. */
enum tg_state triage_worst_state(const struct totals *totals);

/* In triage_grades.c: gives the last log its grade, and once all logs are in, counts and completes the grades. */
void triage_grade_log(struct tg_triage *triage);
void triage_grade_instances(struct tg_triage *triage);

/* Adds an empty row, or returns NULL. */
struct log_row *triage_add_row(struct tg_triage *triage, const char *source);

#endif
