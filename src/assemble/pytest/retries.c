#include "assemble/attempts.h"
#include "assemble/failures.h"
#include "assemble/pytest/family.h"
#include "base/memory.h"

#include <stdlib.h>

#define AMBIGUOUS (NOT_FOUND - 1)

/* The sections give a test's name alone. Of several tests with that name, one that is known to have been retried is
 * meant; failing that, none is chosen. */
static void find_tests(const struct open_run *run, struct table *by_name)
{
    for (size_t i = 0; i < run->execution_count; i++) {
        const struct tg_test *test = run->executions[i].test;
        const struct span name = span_of(test->name);
        if (run->executions[i].kind != EXECUTION_TEST || !table_has(by_name, name) ||
            (run->retries && run->progress.style == STYLE_VERBOSE && !test->extra->retry))
            continue;
        table_put(by_name, name, table_get(by_name, name) == NOT_FOUND ? i : AMBIGUOUS);
    }
}

/* The test's time and output are those of its last attempt, and the closing line does not count this one. */
static void add_attempt(struct open_run *run, struct execution *execution, size_t line)
{
    struct arena *arena = run->assembly->arena;
    struct tg_test *test = execution->test;
    const struct tg_test last = *test;
    const char *const output = test->extra->output;
    const size_t retries = run->retries;
    test->duration = UNKNOWN_TIME;
    test->duration_source = DURATION_NONE;
    test_edit(arena, test)->output = NULL;
    attempts_start_next(run, execution, line);
    test->duration = last.duration;
    test->duration_source = last.duration_source;
    test_edit(arena, test)->output = output;
    run->retries = retries;
}

void pytest_match_attempts(struct open_run *run)
{
    struct table by_name = {0};
    for (size_t i = 0; i < run->section_count; i++)
        if (section_is_unmatched(&run->sections[i], SECTION_RETRY))
            table_at(&by_name, span_of(run->sections[i].key));
    if (by_name.count)
        find_tests(run, &by_name);
    /* `due` has the attempts that the progress lines showed, and that have no section yet. */
    size_t *due = by_name.count ? memory_new(run->execution_count + 1, sizeof *due) : NULL;
    for (size_t i = 0; due && i < run->execution_count; i++)
        due[i] = test_retry_count(run->executions[i].test);
    for (size_t i = 0; due && i < run->section_count; i++)
        if (run->sections[i].kind == SECTION_RETRY && run->sections[i].execution != NOT_FOUND)
            due[run->sections[i].execution]--;
    for (size_t i = 0; due && i < run->section_count; i++) {
        struct section *section = &run->sections[i];
        const size_t index =
            section_is_unmatched(section, SECTION_RETRY) ? table_get(&by_name, span_of(section->key)) : NOT_FOUND;
        if (index >= run->execution_count)
            continue;
        if (due[index])
            due[index]--;
        else
            add_attempt(run, &run->executions[index], section->line);
        failures_give(run, section, &run->executions[index]);
        open_run_decide(run, section->line, RULE("pytest.attempt-from-report"));
    }
    free(due);
    table_free(&by_name);
}
