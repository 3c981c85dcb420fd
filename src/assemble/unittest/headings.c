/* What the sections of the report say of the executions, beyond their statuses. */
#include "assemble/failures.h"
#include "assemble/unittest/family.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define AMBIGUOUS (NOT_FOUND - 1)

bool unittest_section_is_of_body(struct open_run *run, const struct section *section)
{
    if (!section->test || section->is_quoted || section->traits & (TRAIT_SUBTEST | TRAIT_FIXTURE))
        return false;
    const struct span text = buffer_span(&section->details);
    return run->parser->explain(&run->assembly->patterns, text, NO_SPAN, span_of(section->test->name)).is_in_test;
}

void unittest_separate_namesakes(struct open_run *run)
{
    struct table further = {0};
    for (size_t i = 0; i < run->section_count; i++) {
        size_t *count = table_at(&further, span_of(run->sections[i].key));
        if (count)
            ++*count; /* from NOT_FOUND, so the first is not counted */
    }
    for (size_t i = 0; i < run->section_count; i++) {
        struct section *section = &run->sections[i];
        if (!table_get(&further, span_of(section->key)) || !unittest_section_is_of_body(run, section))
            continue;
        struct execution *execution = open_run_add_test(run, section->test);
        if (execution)
            failures_give(run, section, execution);
        open_run_decide(run, section->line, RULE("unittest.traceback-is-an-execution"));
    }
    table_free(&further);
}

/* Such a runner may print one word for a test, whatever its sections are. */
static bool has_one_word_each(const struct open_run *run)
{
    return run->progress.is_timed || run->traits & TRAIT_COARSE_RESULTS;
}

/* For each docstring below a heading, the section that has it; AMBIGUOUS if those of several tests do. */
static void index_docstrings(const struct open_run *run, struct table *by_docstring)
{
    for (size_t i = 0; i < run->section_count; i++) {
        const struct tg_test *test = run->sections[i].is_quoted ? NULL : run->sections[i].test;
        size_t *section =
            test && test->extra->description ? table_at(by_docstring, span_of(test->extra->description)) : NULL;
        if (section && *section == NOT_FOUND)
            *section = i;
        else if (section && *section != AMBIGUOUS && strcmp(run->sections[*section].test->id, test->id) != 0)
            *section = AMBIGUOUS;
    }
}

void unittest_name_by_headings(struct open_run *run)
{
    struct table by_docstring = {0};
    struct table named = {0};
    index_docstrings(run, &by_docstring);
    for (size_t i = 0; by_docstring.count && i < run->execution_count; i++)
        if (run->executions[i].bad_confidence || run->executions[i].has_subtests)
            table_put(&named, span_of(run->executions[i].test->id), i);
    for (size_t i = 0; by_docstring.count && i < run->execution_count; i++) {
        struct tg_test *test = run->executions[i].test;
        const size_t section =
            run->executions[i].bad_confidence ? table_get(&by_docstring, span_of(test->id)) : NOT_FOUND;
        const struct tg_test *headed = section < run->section_count ? run->sections[section].test : NULL;
        if (!headed || table_has(&named, span_of(headed->id)))
            continue;
        table_put(&named, span_of(headed->id), i);
        test->id = headed->id;
        test->name = headed->name;
        test_edit(run->assembly->arena, test)->description = headed->extra->description;
        open_run_decide(run, test->line, RULE("unittest.named-by-heading"));
    }
    table_free(&named);
    table_free(&by_docstring);
}

/* Whether the runner printed a bad result when it recorded the section. `so_far` are due to that execution already. */
static bool is_due_a_word(const struct open_run *run, const struct section *section, size_t so_far)
{
    const struct execution *execution = &run->executions[section->execution];
    if (has_one_word_each(run))
        return !so_far && execution->kind != EXECUTION_FIXTURE && !(section->traits & TRAIT_SUBTEST);
    return execution->names_each_result || !(section->traits & TRAIT_SUBTEST);
}

static size_t words_shown(const struct open_run *run, const struct execution *execution, enum tg_status status)
{
    const struct execution_extra *extra = execution_extra(execution);
    if (has_one_word_each(run))
        return extra->bad_words;
    return status == TG_ERRORED ? extra->error_words : extra->bad_words - extra->error_words;
}

/* How many sections with that status lack their result. A fixture's may have no name, and then stands among those of
 * some test. */
static size_t count_missing_words(const struct open_run *run, enum tg_status status)
{
    size_t *due = memory_new(run->execution_count, sizeof *due);
    if (!due)
        return 0;
    for (size_t i = 0; i < run->section_count; i++) {
        const struct section *section = &run->sections[i];
        if (section->execution != NOT_FOUND && section->status == status)
            due[section->execution] += is_due_a_word(run, section, due[section->execution]);
    }
    size_t spare = run->progress.leading_bad_words;
    size_t nameless = 0;
    size_t missing = 0;
    for (size_t i = 0; i < run->execution_count; i++) {
        const size_t shown = words_shown(run, &run->executions[i], status);
        if (shown >= due[i])
            spare += shown - due[i];
        else if (run->executions[i].kind == EXECUTION_FIXTURE)
            nameless += due[i] - shown;
        else
            missing += due[i] - shown;
    }
    free(due);
    /* Those before the first test are lost if the output that was copied there holds a run. */
    return nameless > spare && !run->progress.starts_in_copy ? missing + nameless - spare : missing;
}

/* The tracebacks agree with the closing counts whatever became of the progress lines, so they are no proof that those
 * are whole. */
void unittest_compare_sections(const struct open_run *run, struct verification *verification)
{
    if (!run->section_count)
        return;
    size_t total = 0;
    size_t missing = count_missing_words(run, TG_FAILED) + count_missing_words(run, TG_ERRORED);
    for (size_t i = 0; i < run->section_count; i++) {
        const struct section *section = &run->sections[i];
        if (section->execution == NOT_FOUND)
            continue;
        const struct execution *execution = &run->executions[section->execution];
        total++;
        if (section->status == TG_XPASSED && !(run->traits & TRAIT_COARSE_RESULTS))
            missing += execution->good != TG_XPASSED;
        else if (run->progress.is_timed && section->traits & TRAIT_SUBTEST)
            missing += !has_result(execution); /* its last, whichever that was */
    }
    verify_count(verification, "failing results", total, total - missing);
}
