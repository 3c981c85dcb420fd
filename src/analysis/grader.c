#include "analysis/grader.h"

#include "base/memory.h"

#include <stdlib.h>

/* In rising order: of several tests that fit one name, the highest counts. */
enum outcome { OUTCOME_MISSING, OUTCOME_PASSED, OUTCOME_NOT_PASSED };

/* One test of the log, in one env, under one listed name that fits it. */
struct graded_result {
    size_t listed; /* an index into the instance's tests */
    size_t run;
    size_t line;
    enum tg_status status;
    enum outcome outcome;
};

void grader_start(struct grader *grader, const struct instance *instance)
{
    grader->runs = grader->result_count = 0;
    table_free(&grader->by_test);
    arena_free(&grader->keys);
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

/* A later run of the same env is a retry, and replaces the result. Within one run the worse result stays. */
static void try_spelling(struct grader *grader, struct span spelling, const struct tg_run *run,
                         const struct tg_test *test)
{
    const size_t listed = spelling.length ? table_get(&grader->by_name, spelling) : NOT_FOUND;
    if (listed == NOT_FOUND)
        return;
    const bool passes = test->status == TG_SKIPPED ? listed >= grader->instance->must_run : !test_is_red(run, test);
    const struct graded_result result = {listed, grader->runs, test->line, test->status,
                                         passes ? OUTCOME_PASSED : OUTCOME_NOT_PASSED};
    grader->key.length = 0;
    buffer_add_count(&grader->key, listed);
    const char *const parts[] = {run->env, test->classname, test->id};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buffer_add_byte(&grader->key, '\n');
        buffer_add_text(&grader->key, parts[i]);
    }
    size_t *index = table_at(&grader->by_test, span_of(arena_text(&grader->keys, buffer_span(&grader->key))));
    struct graded_result *results =
        memory_grow(grader->results, grader->result_count, &grader->result_capacity, sizeof *results);
    if (results)
        grader->results = results;
    if (!results || !index)
        return;
    if (*index == NOT_FOUND)
        *index = grader->result_count++;
    else if (results[*index].run == result.run && results[*index].outcome >= result.outcome)
        return;
    results[*index] = result;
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
    for (size_t t = 0; grader->instance && t < run->test_count; t++)
        add_test(grader, run, run->tests[t]);
}

static struct unmet_test *list_unmet(const struct grader *grader, const struct graded_result *worst,
                                     enum outcome outcome, size_t *count, struct arena *arena)
{
    const struct instance *instance = grader->instance;
    size_t most = 0;
    for (size_t i = 0; i < instance->test_count; i++)
        most += worst[i].outcome == outcome;
    struct unmet_test *tests = most ? arena_new(arena, most, sizeof *tests) : NULL;
    for (size_t i = 0; tests && i < instance->test_count; i++)
        if (worst[i].outcome == outcome && table_get(&grader->by_name, span_of(instance->tests[i])) == i)
            tests[(*count)++] = (struct unmet_test){instance->tests[i], worst[i].line, worst[i].status};
    return tests;
}

struct grade grader_finish(struct grader *grader, struct arena *arena)
{
    struct grade grade = {.instance = grader->instance};
    struct graded_result *worst = grade.instance ? memory_new(grade.instance->test_count, sizeof *worst) : NULL;
    if (!worst)
        return grade;
    for (size_t i = 0; i < grader->result_count; i++) {
        const struct graded_result *result = &grader->results[i];
        if (result->outcome > worst[result->listed].outcome)
            worst[result->listed] = *result;
    }
    grade.missing = list_unmet(grader, worst, OUTCOME_MISSING, &grade.missing_count, arena);
    grade.not_passed = list_unmet(grader, worst, OUTCOME_NOT_PASSED, &grade.not_passed_count, arena);
    grade.met = grader->runs && !grade.missing_count && !grade.not_passed_count;
    free(worst);
    return grade;
}

void grader_free(struct grader *grader)
{
    grader_start(grader, NULL);
    free(grader->results);
    buffer_free(&grader->spelling);
    buffer_free(&grader->key);
    *grader = (struct grader){0};
}
