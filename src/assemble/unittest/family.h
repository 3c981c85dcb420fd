/* The rules of unittest's family: runs without a header, whose tests may print anything between a name and its
 * result, and whose closing lines count tests and, apart from them, each failing subtest, fixture and cleanup. */
#ifndef ASSEMBLE_UNITTEST_FAMILY_H
#define ASSEMBLE_UNITTEST_FAMILY_H

#include "assemble/family.h"

static inline bool has_result(const struct execution *execution)
{
    return execution_confidence(execution) != CONFIDENCE_NONE;
}

static inline bool has_convincing_result(const struct execution *execution)
{
    return execution->results || execution_extra(execution)->is_retried;
}

static inline void count_result(struct execution *execution, enum tg_status status)
{
    if (execution->results < UINT8_MAX)
        execution->results++;
    execution->last = (uint8_t)status;
}

static inline void count_bad_word(struct execution_extra *extra, enum tg_status status)
{
    extra->bad_words++;
    extra->error_words += status == TG_ERRORED;
}

static inline bool is_counted(const struct execution *execution)
{
    return execution->kind == EXECUTION_TEST || execution->kind == EXECUTION_AFTER_OUTPUT;
}

/* How many of the sections those counts include among their failures and errors. */
size_t unittest_sections_counted(const struct open_run *run, const struct counts *counts);

bool are_of_one_class(const struct execution *a, const struct execution *b);

/* progress.c: the events of the progress lines. */
bool unittest_take(struct open_run *run, const struct event *event, const struct moment *moment);
void unittest_end_progress(struct open_run *run);

/* results.c: weighing the results that follow one name. */
void unittest_add_result(struct open_run *run, struct arena *arena, struct execution *execution,
                         const struct event *result);
void unittest_add_subtest(struct open_run *run, struct execution *execution, const struct event *subtest);
/* The next test is of the same class, so no class or module fixture can have printed a result since. */
void unittest_claim_later_skips(struct open_run *run, struct execution *execution);

/* tests.c: which executions are tests. */
void unittest_choose_tests(struct open_run *run);
/* Whether executions[index] was still running when the next began, and the result that it lacks stands after one of
 * the next `most`: those were lines that it printed. Returns how many they are, or 0. */
size_t unittest_printed_names_after(const struct open_run *run, size_t index, size_t most);

/* later_run.c */
size_t unittest_later_run_start(struct open_run *run, const struct counts *counts);

/* headings.c: what the sections of the report say of the executions. */
/* Whether the section is a traceback through the test's own function, of which one execution has at most one. */
bool unittest_section_is_of_body(struct open_run *run, const struct section *section);
/* For a run that names no test but in its report: tests that share an id become one execution each. */
void unittest_separate_namesakes(struct open_run *run);
/* A failed test whose name was lost in other output is left with its docstring. Its heading has both. */
void unittest_name_by_headings(struct open_run *run);
/* For a verbose run: the progress lines must show a result for each section. */
void unittest_compare_sections(const struct open_run *run, struct verification *verification);

/* counts.c */
void unittest_decide_statuses(struct open_run *run);
bool unittest_compare(struct open_run *run, struct tg_run *result, struct verification *verification);

#endif
