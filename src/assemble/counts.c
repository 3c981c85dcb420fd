#include "assemble/counts.h"

#include "assemble/death.h"
#include "assemble/family.h"

struct closing *closing_new(struct arena *arena, const struct counts *counts, size_t last_line)
{
    struct closing *closing = arena_new(arena, 1, sizeof *closing);
    struct declared_count *declared = arena_new(arena, counts->word_count + 1, sizeof *declared);
    if (!closing || !declared)
        return NULL;
    *closing = (struct closing){*counts, declared, last_line};
    closing->counts.line = counts->line ? counts->line : last_line;
    for (size_t i = 0; i < counts->word_count; i++)
        declared[i] = (struct declared_count){arena_text(arena, counts->words[i].word), counts->words[i].count};
    return closing;
}

void counts_conclude(struct open_run *run, struct tg_run *result)
{
    const struct closing *closing = run->closing;
    result->duration = closing ? closing->counts.duration : UNKNOWN_TIME;
    if (!closing || !closing->counts.has_outcome) {
        death_conclude(run, result);
        return;
    }
    result->declared = closing->declared;
    result->declared_count = closing->counts.word_count;
    result->declared_failure = closing->counts.failed;
    struct verification verification = {0};
    if (!run->family->compare(run, result, &verification) || run->interrupt) {
        death_conclude(run, result);
        return;
    }
    verify_conclude(&verification, result, closing->counts.line, run->assembly->arena);
    if (run->cut_line && result->state == TG_VERIFIED) {
        result->state = TG_UNVERIFIED;
        result->note = assembly_sentence(run->assembly, "line %zu may have been wrapped, and so a test's id cut short",
                                         run->cut_line);
    }
}

/* Leaves only the dots of unnamed tests. False if a named one has none. */
static bool remove_named(struct open_run *run)
{
    struct table by_file = {0};
    for (size_t i = 0; i < run->dots.file_count; i++) {
        size_t *first = table_at(&by_file, span_of(run->dots.files[i].file));
        for (size_t status = 0; first && *first != NOT_FOUND && status < STATUS_COUNT; status++) {
            run->dots.files[*first].statuses[status] += run->dots.files[i].statuses[status];
            run->dots.files[i].statuses[status] = 0;
        }
        if (first && *first == NOT_FOUND)
            *first = i;
    }
    bool all_have_dots = true;
    for (size_t i = 0; all_have_dots && i < run->execution_count; i++) {
        const struct execution *execution = &run->executions[i];
        const struct span id = span_of(execution->test->id);
        const size_t file = table_get(&by_file, span_head(id, span_find(id, 0, "::")));
        if (execution->kind != EXECUTION_TEST)
            continue;
        size_t *statuses = file == NOT_FOUND ? NULL : run->dots.files[file].statuses;
        all_have_dots = statuses && statuses[execution->test->status]--;
        /* An error in teardown is a second letter. */
        const enum tg_status other = execution->test->status == TG_ERRORED ? TG_PASSED : TG_ERRORED;
        if (all_have_dots && execution_extra(execution)->errs_in_teardown)
            all_have_dots = statuses[other]--;
    }
    table_free(&by_file);
    return all_have_dots;
}

void counts_group_unnamed(struct open_run *run, struct tg_run *result)
{
    if (!result->unnamed || result->state != TG_VERIFIED || !run->dots.file_count || run->dots.are_mixed ||
        !remove_named(run))
        return;
    size_t count = 0;
    size_t total = 0;
    for (size_t i = 0; i < run->dots.file_count * STATUS_COUNT; i++) {
        count += run->dots.files[i / STATUS_COUNT].statuses[i % STATUS_COUNT] > 0;
        total += run->dots.files[i / STATUS_COUNT].statuses[i % STATUS_COUNT];
    }
    result->unnamed_groups =
        total == result->unnamed ? arena_new(run->assembly->arena, count, sizeof *result->unnamed_groups) : NULL;
    for (size_t i = 0; result->unnamed_groups && i < run->dots.file_count; i++)
        for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++)
            if (run->dots.files[i].statuses[status])
                result->unnamed_groups[result->unnamed_group_count++] =
                    (struct unnamed_tests){run->dots.files[i].file, run->dots.files[i].statuses[status], status};
}
