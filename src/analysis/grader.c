#include "analysis/grader.h"

#include "analysis/verdict.h"
#include "base/memory.h"

#include <stdlib.h>

/* What counts of all the results that fit one listed name. */
struct graded_result {
    size_t line;
    enum tg_status status;
    enum proof proof;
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

static void try_spelling(struct grader *grader, struct span spelling, const struct tg_run *run,
                         const struct tg_test *test)
{
    const size_t listed = spelling.length ? table_get(&grader->by_name, spelling) : NOT_FOUND;
    if (listed == NOT_FOUND)
        return;
    enum allowance allowance = grader->instance->is_record ? ALLOW_XFAIL : ALLOW_NOTHING;
    allowance = listed < grader->instance->must_run ? allowance : ALLOW_XFAIL_AND_SKIP;
    const enum proof proof = verdict_of_listed_test(run, test, allowance);
    if (proof > grader->results[listed].proof)
        grader->results[listed] = (struct graded_result){test->line, test->status, proof};
}

/* "test_x (module.Class)" and "test_x (module.Class.test_x)", as unittest prints them. */
static void try_unittest_spellings(struct grader *grader, const struct tg_run *run, const struct tg_test *test)
{
    struct span owner = span_of(test->id);
    const struct span name = span_of(test->name);
    if (!span_chop(&owner, test->name) || !span_chop(&owner, "."))
        return;
    struct buffer *spelling = &grader->spelling;
    buffer_set(spelling, name);
    buffer_add_text(spelling, " (");
    buffer_add(spelling, owner);
    buffer_add_byte(spelling, ')');
    try_spelling(grader, buffer_span(spelling), run, test);
    spelling->length -= spelling->length > 0;
    buffer_add_byte(spelling, '.');
    buffer_add(spelling, name);
    buffer_add_byte(spelling, ')');
    try_spelling(grader, buffer_span(spelling), run, test);

    if (span_starts(owner, "__main__")) {
        spelling->length = 0;
        buffer_format(spelling, "%s.%s", test->classname, test->name);
        try_spelling(grader, buffer_span(spelling), run, test);
    }
}

static void add_test(struct grader *grader, const struct tg_run *run, const struct tg_test *test)
{
    const struct span id = span_of(test->id);
    try_spelling(grader, id, run, test);
    try_spelling(grader, span_trim(span_of(test->extra->description)), run, test);
    /* SWE-bench splits pytest's lines at blanks, which leaves "test_query[a" of "test_query[a - b]". */
    const size_t blank = span_find_byte(id, ' ');
    if (blank != NOT_FOUND && span_find_byte(id, '[') < blank)
        try_spelling(grader, span_head(id, blank), run, test);
    if (run->runner->id_style == ID_DOTTED)
        try_unittest_spellings(grader, run, test);
    else if (strcmp(run->runner->name, "sympy") == 0)
        try_spelling(grader, span_of(test->name), run, test);
}

void grader_add(struct grader *grader, const struct tg_run *run)
{
    grader->runs++;
    grader->is_void |= verdict_voids_grade(run);
    for (size_t t = 0; grader->results && t < run->test_count; t++)
        add_test(grader, run, run->tests[t]);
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

struct grade grader_finish(struct grader *grader, struct arena *arena)
{
    struct grade grade = {.instance = grader->instance};
    if (!grader->results)
        return grade;
    grade.missing = list_unmet(grader, true, &grade.missing_count, arena);
    grade.not_passed = list_unmet(grader, false, &grade.not_passed_count, arena);
    grade.met = grader->runs && !grader->is_void && !grade.missing_count && !grade.not_passed_count;
    return grade;
}

void grader_free(struct grader *grader)
{
    grader_start(grader, NULL);
    buffer_free(&grader->spelling);
    *grader = (struct grader){0};
}
