/* Deciding which executions are tests, with the help of the closing lines' total. */
#include "assemble/counts.h"
#include "assemble/names.h"
#include "assemble/sections.h"
#include "assemble/unittest/family.h"

enum { MOST_PRINTED_NAMES = 16 };

static size_t count_kind(const struct open_run *run, enum execution_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < run->execution_count; i++)
        count += run->executions[i].kind == kind;
    return count;
}

static void set_kind(struct open_run *run, struct execution *execution, enum execution_kind kind, const char *rule)
{
    execution->kind = (uint8_t)kind;
    open_run_decide(run, execution->test->line, rule);
}

size_t unittest_printed_names_after(const struct open_run *run, size_t index, size_t most)
{
    const struct execution *execution = &run->executions[index];
    if (has_convincing_result(execution) || execution->kind == EXECUTION_DROPPED)
        return 0;
    for (size_t count = 1; count <= most && count <= MOST_PRINTED_NAMES && index + count < run->execution_count;
         count++)
        if (execution[count].results > 1 && !execution[count].has_subtests)
            return has_result(execution) && are_of_one_class(execution, &execution[count]) ? 0 : count;
    return 0;
}

/* Gives `execution` the last result of `other`, which turned out to be no test. */
static void inherit_result(struct arena *arena, struct execution *execution, const struct execution *other)
{
    const enum tg_status status = other->results ? other->last : other->good;
    if (!has_result(other))
        return;
    struct execution_extra *extra = execution_edit(arena, execution);
    if (status_is_bad(status) || !other->good_confidence) {
        execution->bad_confidence = execution->bad_confidence ? execution->bad_confidence : CONFIDENCE_AT_END;
        extra->failures += status == TG_FAILED;
        extra->errors += status == TG_ERRORED;
    } else if (status == TG_SKIPPED && execution->good_confidence == CONFIDENCE_ALONE &&
               !execution->names_each_result) {
        extra->later_skips++;
    } else if (execution->good_confidence != CONFIDENCE_ALONE || other->results > 1) {
        execution->good_confidence = other->good_confidence;
        execution->good = (uint8_t)status;
        extra->skips = status == TG_SKIPPED;
        test_set_message(arena, execution->test, other->test->extra->message);
    }
    if (other->results > 1)
        count_result(execution, execution->last);
}

static void drop_printed_names(struct open_run *run, size_t excess, bool has_total)
{
    for (size_t i = 0; excess && i < run->execution_count; i++) {
        struct execution *execution = &run->executions[i];
        /* Before 3.11 failing subtests also leave a test without a result, so only a total can tell. */
        const size_t count = has_total || (execution->names_each_result && !has_result(execution))
                                 ? unittest_printed_names_after(run, i, excess)
                                 : 0;
        if (count)
            inherit_result(run->assembly->arena, execution, &execution[count]);
        for (size_t k = 1; k <= count; k++) {
            excess -= is_counted(&execution[k]);
            set_kind(run, &execution[k], EXECUTION_DROPPED, RULE("unittest.name-printed-by-test"));
        }
        i += count;
    }
}

/* A name in the copy of a test's output stands again in its section. */
static void drop_copied_names(struct open_run *run)
{
    bool in_copy = run->progress.starts_in_copy;
    for (size_t i = 0; run->owners_in_output.count && i < run->execution_count; i++) {
        struct execution *execution = &run->executions[i];
        const size_t section = in_copy ? table_get(&run->owners_in_output, test_owner(execution->test)) : NOT_FOUND;
        const struct tg_test *host = section < run->section_count ? run->sections[section].test : NULL;
        if (section < run->section_count && (!host || !span_equal(test_owner(host), test_owner(execution->test))))
            set_kind(run, execution, EXECUTION_DROPPED, RULE("unittest.name-in-copied-output"));
        /* Among dots nothing marks where the copy ends. */
        in_copy = execution_extra(execution)->has_output_copy ||
                  (in_copy && (execution->kind == EXECUTION_DROPPED || execution->kind == EXECUTION_DOUBTFUL));
    }
}

/* A fixture's section does not repeat its output. But a failure in that output has no section in a whole report. */
static void drop_copied_failures(struct open_run *run)
{
    if (!run->progress.copy_end || !run->closing || sections_bad_count(run) != counts_bad(&run->closing->counts))
        return;
    struct table headed = {0};
    for (size_t i = 0; i < run->section_count; i++)
        table_put(&headed, span_of(run->sections[i].key), i);
    for (size_t i = 1; i < run->execution_count; i++) {
        struct execution *execution = &run->executions[i];
        if (execution->kind == EXECUTION_TEST && execution_extra(execution - 1)->has_output_copy &&
            execution->bad_confidence == CONFIDENCE_ALONE && !execution->good_confidence &&
            !are_of_one_class(execution - 1, execution) && !table_has(&headed, span_of(execution->test->id)))
            set_kind(run, execution, EXECUTION_DROPPED, RULE("unittest.failure-in-copied-output"));
    }
    table_free(&headed);
}

static void merge_repeat(struct arena *arena, struct execution *execution, const struct execution *repeat)
{
    struct execution_extra *extra = execution_edit(arena, execution);
    const struct execution_extra *more = execution_extra(repeat);
    extra->failures += more->failures;
    extra->errors += more->errors;
    extra->skips += more->skips;
    extra->later_skips += more->later_skips;
    execution->bad_confidence =
        repeat->bad_confidence > execution->bad_confidence ? repeat->bad_confidence : execution->bad_confidence;
    if (repeat->results)
        count_result(execution, repeat->last);
    if (repeat->good_confidence) {
        execution->good = (uint8_t)status_worse(execution->good, repeat->good);
        execution->good_confidence = repeat->good_confidence;
        if (!execution->test->extra->message)
            test_set_message(arena, execution->test, repeat->test->extra->message);
    }
}

/* A line that was only output hid the results after it from the test before. */
static void return_results(struct arena *arena, struct execution *execution, const struct execution *output)
{
    const struct execution_extra *hidden = execution_extra(output);
    if (hidden->later_skips) {
        struct execution_extra *extra = execution_edit(arena, execution);
        extra->later_reason = extra->later_skips ? extra->later_reason : hidden->later_reason;
        extra->later_skips += hidden->later_skips;
    } else if (output->results > 1 || execution->good_confidence != CONFIDENCE_ALONE) {
        inherit_result(arena, execution, output);
    }
}

static void return_bad_words(struct open_run *run, struct execution *previous, const struct execution_extra *hidden)
{
    if (!previous) {
        run->progress.leading_bad_words += hidden->error_words;
    } else if (hidden->bad_words) {
        struct execution_extra *extra = execution_edit(run->assembly->arena, previous);
        extra->bad_words += hidden->bad_words;
        extra->error_words += hidden->error_words;
    }
}

static void keep_only_tests(struct open_run *run)
{
    struct arena *arena = run->assembly->arena;
    size_t kept = 0;
    for (size_t i = 0; i < run->execution_count; i++) {
        const struct execution *execution = &run->executions[i];
        struct execution *previous = kept ? &run->executions[kept - 1] : NULL;
        const bool repeats_fixture =
            previous && execution->kind == EXECUTION_FIXTURE && !strcmp(previous->test->id, execution->test->id);
        const bool is_kept =
            !repeats_fixture && (execution->kind == EXECUTION_TEST || execution->kind == EXECUTION_FIXTURE);
        if (!is_kept)
            return_bad_words(run, previous, execution_extra(execution));
        if (previous && (execution->kind == EXECUTION_REPEAT || repeats_fixture))
            merge_repeat(arena, previous, execution);
        else if (is_kept)
            run->executions[kept++] = *execution;
        else if (previous && (execution->kind != EXECUTION_DROPPED || execution_extra(execution)->later_skips))
            return_results(arena, previous, execution);
    }
    run->execution_count = run->from_progress = kept;
    for (size_t i = 1; i < kept; i++)
        if (execution_extra(&run->executions[i - 1])->later_skips &&
            are_of_one_class(&run->executions[i - 1], &run->executions[i]))
            unittest_claim_later_skips(run, &run->executions[i - 1]);
}

/* A teardown that fails repeats its test's name too. Only a further traceback through the test's own function shows
 * that the test was run again. */
static size_t promote_repeats(struct open_run *run, size_t wanted)
{
    struct table in_test = {0};
    for (size_t i = 0; wanted && i < run->section_count; i++) {
        const struct section *section = &run->sections[i];
        size_t *count =
            unittest_section_is_of_body(run, section) ? table_at(&in_test, span_of(section->test->id)) : NULL;
        if (count)
            ++*count; /* from NOT_FOUND, so the first is not counted */
    }
    for (size_t i = 0; wanted && in_test.count && i < run->execution_count; i++) {
        struct execution *execution = &run->executions[i];
        size_t *further = execution->kind == EXECUTION_REPEAT ? table_at(&in_test, span_of(execution->test->id)) : NULL;
        if (further && *further && *further != NOT_FOUND) {
            --*further;
            wanted--;
            set_kind(run, execution, EXECUTION_TEST, RULE("unittest.test-run-again"));
        }
    }
    table_free(&in_test);
    return wanted;
}

/* The latest are kept, since a build's own "checking ... ok" lines come before the run. Returns how many are still
 * wanted. */
static size_t promote_doubtful(struct open_run *run, size_t wanted, bool needs_owner)
{
    for (size_t i = run->execution_count; wanted && i-- > 0;) {
        struct execution *execution = &run->executions[i];
        if (execution->kind == EXECUTION_DOUBTFUL &&
            (needs_owner ? test_owner(execution->test).length > 0 : has_result(execution))) {
            set_kind(run, execution, EXECUTION_TEST, RULE("unittest.counted-by-total"));
            wanted--;
        }
    }
    return wanted;
}

/* A runner that prints a docstring below a name never prints one in its place. */
static bool may_have_docstrings_for_names(const struct open_run *run)
{
    for (size_t i = 0; i < run->execution_count; i++) {
        const struct execution *execution = &run->executions[i];
        if (execution->kind == EXECUTION_TEST && execution->test->extra->description &&
            strncmp(execution->test->name, "test", 4) == 0)
            return false;
    }
    return true;
}

/* Before a run is open, a name after other text is only doubtful: it may be a wrapper's echo of an earlier run. */
static void promote_first_after_output(struct open_run *run)
{
    size_t first = 0;
    while (run->executions[first].kind != EXECUTION_TEST)
        first++;
    struct execution *before = first ? &run->executions[first - 1] : NULL;
    if (before && before->kind == EXECUTION_DOUBTFUL && are_of_one_class(before, before + 1))
        set_kind(run, before, EXECUTION_TEST, RULE("unittest.first-of-its-class"));
}

/* With no other names, they are docstrings of tests only if they lead up to the report, are most of the total, and
 * show that something failed if the report does. */
static bool are_doubtful_names_a_run(const struct open_run *run, const struct counts *counts)
{
    size_t count = 0;
    bool has_bad = false;
    for (size_t i = 0; i < run->execution_count; i++) {
        const struct execution *execution = &run->executions[i];
        count += execution->good_confidence || (execution->bad_confidence && run->section_count);
        has_bad |= execution->bad_confidence != CONFIDENCE_NONE;
    }
    return run->progress.ends_in_result && (has_bad || !counts_bad(counts)) &&
           (count >= counts->tests || (count > 2 && count > counts->tests / 2));
}

static void take_last_words(struct open_run *run)
{
    for (size_t i = run->execution_count; i-- > 0 && !run->last_words;) {
        run->last_words = execution_extra(&run->executions[i])->last_words;
        if (run->executions[i].kind != EXECUTION_DOUBTFUL && run->executions[i].kind != EXECUTION_DROPPED)
            break;
    }
}

void unittest_choose_tests(struct open_run *run)
{
    const size_t total = run->closing ? run->closing->counts.tests : NOT_FOUND;
    drop_copied_names(run);
    drop_copied_failures(run);
    const size_t named = count_kind(run, EXECUTION_TEST) + count_kind(run, EXECUTION_AFTER_OUTPUT);
    if (total == NOT_FOUND || named > total)
        drop_printed_names(run, total == NOT_FOUND ? SIZE_MAX : named - total, total != NOT_FOUND);

    const size_t sure = count_kind(run, EXECUTION_TEST);
    size_t wanted = total > sure ? total - sure : 0;
    /* Python 3.12.1 leaves skips out of the total, so a name that repeats itself is believed without it. */
    for (size_t i = 0; named > sure && i < run->execution_count; i++) {
        struct execution *execution = &run->executions[i];
        if (execution->kind == EXECUTION_AFTER_OUTPUT && (wanted || execution->names_each_result)) {
            execution->kind = EXECUTION_TEST;
            wanted -= wanted > 0;
        }
    }
    if (total == NOT_FOUND && sure) {
        promote_first_after_output(run);
    } else if (total != NOT_FOUND && wanted && (sure || are_doubtful_names_a_run(run, &run->closing->counts))) {
        const bool takes_docstrings = may_have_docstrings_for_names(run);
        wanted = promote_doubtful(run, promote_repeats(run, wanted), true);
        if (takes_docstrings)
            promote_doubtful(run, wanted, false);
    }
    take_last_words(run);
    keep_only_tests(run);
    if (run->execution_count) {
        unittest_name_by_headings(run);
        run->progress.style = STYLE_VERBOSE;
        run->line = run->executions[0].test->line;
    } else if (run->report_line || run->closing) {
        run->line = run->report_line ? run->report_line : run->closing->counts.line;
        unittest_separate_namesakes(run);
    }
}
