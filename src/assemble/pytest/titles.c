#include "assemble/failures.h"
#include "assemble/pytest/family.h"

static size_t due_to_hidden_subtests(const struct execution *execution, enum section_kind kind)
{
    (void)kind;
    return execution_extra(execution)->hides_subtests ? SIZE_MAX : 0;
}

static void match_hidden_subtests(struct open_run *run)
{
    /* `next` is free until all are matched. It marks those that had no test before. */
    for (size_t i = 0; i < run->section_count; i++)
        run->sections[i].next = section_is_unmatched(&run->sections[i], SECTION_FAILURE);
    failures_match_by(run, SECTION_FAILURE, due_to_hidden_subtests);
    for (size_t i = 0; i < run->section_count; i++) {
        const struct section *section = &run->sections[i];
        if (section->next && section->execution != NOT_FOUND) {
            pytest_add_subtest(run, &run->executions[section->execution], TG_FAILED, section->line);
            open_run_decide(run, section->line, RULE("pytest.subtest-only-in-section"));
        }
    }
}

/* The test that a title stands for. A teardown's traceback rarely shows the test's file, nor does "contains 1 failed
 * subtest", but the test may be among those that have `failed` already. */
static struct execution *test_of_title(struct open_run *run, const struct section *section, const struct table *failed)
{
    const struct span title = span_of(section->title);
    if (section->traits & TRAIT_COLLECTION)
        return open_run_find(run, title) ? open_run_find(run, title) : open_run_add_id(run, title, section->line);
    if (section->test)
        return open_run_add_test(run, section->test);
    const struct span file =
        run->dots.file_count == 1
            ? span_of(run->dots.files[0].file)
            : open_run_relative(run, run->parser->file_of(&run->assembly->patterns, buffer_span(&section->details)));
    const bool may_be_earlier = section->traits & TRAIT_TEARDOWN || (section->kind == SECTION_FAILURE && !file.length);
    const size_t earlier = may_be_earlier ? table_get(failed, title) : NOT_FOUND;
    if (earlier != NOT_FOUND && (section->kind == SECTION_ERROR || !execution_confidence(&run->executions[earlier])))
        return &run->executions[earlier];

    struct buffer id = {0};
    run->parser->id_of(&id, file, title);
    struct execution *execution = open_run_find(run, buffer_span(&id));
    if (!execution ||
        (section->kind == SECTION_FAILURE && !(section->traits & TRAIT_SUBTEST) && execution_confidence(execution)) ||
        (section->traits & TRAIT_SETUP && execution_extra(execution)->errors))
        execution = open_run_add_id(run, buffer_span(&id), section->line);
    buffer_free(&id);
    return execution;
}

static void add_tests(struct open_run *run, enum section_kind kind, bool only_files)
{
    struct table failed = {0};
    for (size_t i = 0; kind == SECTION_ERROR && i < run->section_count; i++)
        if (run->sections[i].kind != SECTION_ERROR && run->sections[i].execution != NOT_FOUND)
            table_put(&failed, span_of(run->sections[i].key), run->sections[i].execution);
    for (size_t i = 0; i < run->section_count; i++) {
        struct section *section = &run->sections[i];
        const bool is_file = section->traits & TRAIT_COLLECTION;
        struct execution *execution = section_is_unmatched(section, kind) && *section->title && (is_file || !only_files)
                                          ? test_of_title(run, section, &failed)
                                          : NULL;
        if (!execution)
            continue;
        failures_give(run, section, execution);
        open_run_decide(run, section->line, RULE("pytest.test-from-title"));
        if (section->traits & TRAIT_SUBTEST)
            table_put(&failed, span_of(section->title), section->execution);
        execution->kind = is_file ? EXECUTION_COLLECTION : EXECUTION_TEST;
        if (kind == SECTION_ERROR)
            pytest_add_error(run, execution, section->line);
        else if (section->traits & TRAIT_SUBTEST && !section->test)
            pytest_add_subtest(run, execution, TG_FAILED, section->line);
        else
            execution_add_result(run->assembly->arena, execution, TG_FAILED, CONFIDENCE_CERTAIN, section->line);
    }
    table_free(&failed);
}

void pytest_match_leftovers(struct open_run *run, enum section_kind kind)
{
    if (kind == SECTION_RETRY)
        pytest_match_attempts(run);
    if (kind != SECTION_FAILURE && kind != SECTION_ERROR)
        return;
    /* Without the short summary, or with only the start of it, titles are all there is. */
    const bool has_summary = run->summary_count && run->summary[run->summary_count - 1].line > run->report_line;
    bool is_list_whole = run->progress.style == STYLE_VERBOSE && (!is_coarse(run) || has_summary);
    for (size_t i = 0; !is_list_whole && run->closing && has_summary && i < run->execution_count; i++)
        is_list_whole = run->family->sections_due(&run->executions[i], kind);
    if (kind == SECTION_FAILURE)
        match_hidden_subtests(run);
    if (kind == SECTION_ERROR || !is_list_whole)
        add_tests(run, kind, is_list_whole);
}
