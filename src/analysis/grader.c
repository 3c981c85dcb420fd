#include "analysis/grader.h"

#include "analysis/spellings.h"
#include "analysis/verdict.h"
#include "base/memory.h"

#include <stdlib.h>

/* What counts of all the results that fit one listed name. */
struct graded_result {
    size_t line;
    enum tg_status status;
    enum proof proof;
    bool is_rewritten; /* only rewritten ids fit the name */
};

void grader_start(struct grader *grader, const struct instance *instance)
{
    grader->runs = 0;
    grader->is_void = false;
    free(grader->results);
    grader->results = instance ? memory_new(instance->test_count, sizeof *grader->results) : NULL;
    if (instance == grader->instance)
        return;
    grader->instance = instance;
    table_free(&grader->by_name);
    if (!instance)
        return;
    table_reserve(&grader->by_name, instance->test_count);
    for (size_t i = instance->test_count; i--;)
        table_put(&grader->by_name, span_of(instance->tests[i]), i);
}

static void try_spelling(void *user, const struct spelling *spelling)
{
    struct grader *grader = user;
    const size_t listed = table_get(&grader->by_name, spelling->name);
    if (listed == NOT_FOUND)
        return;
    enum allowance allowance = grader->instance->is_record ? ALLOW_XFAIL : ALLOW_NOTHING;
    allowance = listed < grader->instance->must_run ? allowance : ALLOW_XFAIL_AND_SKIP;
    const struct tg_test *test = spelling->test;
    const struct graded_result found = {test->line, test->status,
                                        verdict_of_listed_test(spelling->run, test, allowance),
                                        spelling->kind == SPELLING_REWRITTEN};
    struct graded_result *result = &grader->results[listed];
    if (result->proof == PROOF_MISSING ||
        (found.is_rewritten == result->is_rewritten ? found.proof > result->proof : result->is_rewritten))
        *result = found;
}

void grader_add(struct grader *grader, const struct tg_run *run)
{
    grader->runs++;
    grader->is_void |= verdict_voids_grade(run);
    if (grader->results)
        spellings_of_run(run, try_spelling, grader);
}

static bool is_unmet(enum proof proof, bool as_missing)
{
    return as_missing ? proof == PROOF_MISSING : proof != PROOF_MISSING && proof != PROOF_PASSED;
}

static struct unmet_test *list_unmet(const struct grader *grader, bool as_missing, size_t *count, struct arena *arena)
{
    const struct instance *instance = grader->instance;
    const struct graded_result *results = grader->results;
    size_t most = 0;
    for (size_t i = 0; i < instance->test_count; i++)
        most += is_unmet(results[i].proof, as_missing);
    struct unmet_test *tests = most ? arena_new(arena, most, sizeof *tests) : NULL;
    for (size_t i = 0; tests && i < instance->test_count; i++)
        if (is_unmet(results[i].proof, as_missing) && table_get(&grader->by_name, span_of(instance->tests[i])) == i)
            tests[(*count)++] = (struct unmet_test){instance->tests[i], results[i].line, results[i].status,
                                                    results[i].proof == PROOF_UNVERIFIED};
    return tests;
}

static size_t count_passed(const struct grader *grader, size_t first, size_t end)
{
    size_t passed = 0;
    for (size_t i = first; !grader->is_void && i < end; i++) {
        const size_t listed = table_get(&grader->by_name, span_of(grader->instance->tests[i]));
        passed += listed != NOT_FOUND && grader->results[listed].proof == PROOF_PASSED;
    }
    return passed;
}

struct grade grader_finish(struct grader *grader, struct arena *arena)
{
    struct grade grade = {.instance = grader->instance};
    if (!grader->results)
        return grade;
    grade.missing = list_unmet(grader, true, &grade.missing_count, arena);
    grade.not_passed = list_unmet(grader, false, &grade.not_passed_count, arena);
    grade.met = grader->runs && !grader->is_void && !grade.missing_count && !grade.not_passed_count;
    const size_t must_run = grader->instance->must_run;
    const size_t count = grader->instance->test_count;
    grade.fail_to_pass = (struct list_score){count_passed(grader, 0, must_run), must_run};
    grade.pass_to_pass = (struct list_score){count_passed(grader, must_run, count), count - must_run};
    return grade;
}

void grader_free(struct grader *grader)
{
    grader_start(grader, NULL);
    *grader = (struct grader){0};
}
