#include "analysis/triage.h"

#include "analysis/cause_text.h"
#include "base/memory.h"
#include "model/run_copy.h"

#include <stdlib.h>

tg_triage *tg_triage_new(const tg_options *options)
{
    tg_triage *triage = memory_new(1, sizeof *triage);
    if (!triage)
        return NULL;
    triage->options = triage->known.options = options_or_defaults(options);
    triage->whole = NO_VERDICT;
    return triage;
}

enum tg_state triage_worst_state(const struct totals *totals)
{
    static const enum tg_state worst_first[] = {TG_INCOMPLETE, TG_MISMATCH, TG_UNVERIFIED};
    for (size_t i = 0; i < COUNT_OF(worst_first); i++)
        if (totals->states[worst_first[i]])
            return worst_first[i];
    return TG_VERIFIED;
}

static const char *keep(tg_triage *triage, const char *text)
{
    return text ? arena_text(&triage->arena, span_of(text)) : NULL;
}

struct log_row *triage_add_row(struct tg_triage *triage, const char *source)
{
    struct log_row *log = arena_new(&triage->arena, 1, sizeof *log);
    if (!log)
        return NULL;
    log->source = keep(triage, source);
    log->verdict = TG_VERDICT_EMPTY;
    *(triage->logs ? &triage->last_log->next : &triage->logs) = log;
    triage->last_log = log;
    return log;
}

static void close_log(tg_triage *triage)
{
    if (!triage->is_log_open)
        return;
    struct log_row *log = triage->last_log;
    triage->is_log_open = false;
    log->cause = triage->causes.commonest;
    triage->verdicts[log->verdict]++;
    triage->log_count++;
    triage_grade_log(triage);
}

static void open_log(tg_triage *triage, const char *source)
{
    close_log(triage);
    const struct log_row *log = triage_add_row(triage, source);
    if (!log)
        return;
    triage->is_log_open = true;
    triage->has_fatal_note = false;
    cause_counts_start_log(&triage->causes, log->source);
    const struct expected_list *expected = triage->options->expected;
    grader_start(&triage->grader, expected ? expected_list_find(expected, source) : NULL);
}

/* Its texts are kept only if they are the ones that count. */
static void add_verdict(tg_triage *triage, const struct verdict *verdict)
{
    struct verdict *whole = &triage->whole;
    const struct verdict before = *whole;
    verdict_add(whole, verdict);
    if (whole->reason != before.reason) {
        whole->reason = keep(triage, whole->reason);
        whole->log = keep(triage, whole->log);
    }
    if (whole->doubt != before.doubt)
        whole->doubt = keep(triage, whole->doubt);
    triage->last_log->verdict = verdict_worse(triage->last_log->verdict, verdict->value);
    totals_add(&triage->last_log->totals, &verdict->totals);
}

static void add_empty_log(tg_triage *triage, const struct empty_log *log)
{
    open_log(triage, log->source);
    triage->last_run_number = SIZE_MAX;
    if (!triage->is_log_open || !log->failure)
        return;
    const struct verdict verdict = verdict_of_empty_log(log);
    add_verdict(triage, &verdict);
    triage->last_log->note = verdict.reason;
    if (triage->options->by == ROW_TEST && !triage->options->expected)
        diagnose(triage->options, TG_SEVERITY_WARNING, log->source, log->failure->line, "%s", verdict.reason);
    cause_counts_add(&triage->causes, cause_text(&triage->scratch, log->failure), false);
}

/* A run's own failure comes first, and the note of a dead run last, since the earliest of equals is the commonest. */
static void count_causes(tg_triage *triage, struct cause_counts *counts, const struct tg_run *run,
                         const struct selector *selector)
{
    struct buffer *cause = &triage->scratch;
    if (run->failure && !run->is_ignored)
        cause_counts_add(counts, cause_of_run(cause, run), false);
    for (size_t t = 0; t < run->test_count; t++) {
        const struct tg_test *test = run->tests[t];
        if (test_is_red(run, test) && !known_excuses(triage->options, run, test) &&
            (!selector || selector_accepts(selector, test->id, test->status, false)))
            cause_counts_add(counts, cause_text(cause, test), true);
    }
    if (!run->failure && cause_of_run(cause, run))
        cause_counts_add(counts, buffer_text(cause), false);
}

static void add_run_row(tg_triage *triage, const struct tg_run *run, const struct verdict *verdict)
{
    struct run_row *row = arena_new(&triage->arena, 1, sizeof *row);
    if (!row)
        return;
    struct cause_counts counts = {0};
    cause_counts_start_log(&counts, run->source);
    count_causes(triage, &counts, run, NULL);
    *row = (struct run_row){run_copy_without_tests(run, &triage->arena), verdict->totals,
                            keep(triage, counts.commonest), verdict->value, NULL};
    cause_counts_free(&counts);
    *(triage->runs ? &triage->last_run->next : &triage->runs) = row;
    triage->last_run = row;
}

/* A run that died or never started explains more than one that is only not verified. */
static void take_note(tg_triage *triage, const struct tg_run *run, const struct verdict *verdict)
{
    const bool is_fatal = verdict->fault == FAULT_DIED || (run->failure && !run->is_ignored);
    const char *note = is_fatal || !run->note || run->state == TG_VERIFIED ? run_failure_note(run) : run->note;
    note = note ? note : verdict->doubt;
    if (note && (!triage->last_log->note || (is_fatal && !triage->has_fatal_note) || run_is_unreadable_input(run))) {
        triage->last_log->note = keep(triage, note);
        triage->has_fatal_note = is_fatal;
    }
}

static void note_unnamed(tg_triage *triage, const struct tg_run *run)
{
    struct unnamed_warning *warning = &triage->unnamed;
    if (!warning->runs++) {
        warning->source = triage->last_log->source;
        warning->line = run->line;
    }
    if (!warning->verbose_option && run_would_name_more(run))
        warning->verbose_option = run->runner->verbose_option;
}

static void add_run(tg_triage *triage, const struct tg_run *run, const struct selector *selector)
{
    const tg_options *options = triage->options;
    if (!triage->is_log_open || strcmp(run->source, triage->last_log->source) != 0 ||
        run->number <= triage->last_run_number)
        open_log(triage, run->source);
    if (!triage->is_log_open)
        return;
    triage->last_run_number = run->number;

    const struct verdict verdict = verdict_of_run(options, run);
    add_verdict(triage, &verdict);
    take_note(triage, run, &verdict);
    if (verdict.fault != FAULT_NONE && verdict.totals.excused && verdict.totals.excused == verdict.totals.red)
        diagnose(options, TG_SEVERITY_WARNING, run->source, run->line,
                 "%s run %zu is not excused, although its failing tests are known: %s", run->runner->name, run->number,
                 verdict.reason);
    if (run->unnamed)
        note_unnamed(triage, run);
    known_usage_add(&triage->known, run);
    grader_add(&triage->grader, run);

    const bool is_selected = selector_accepts_run(selector, run);
    if (is_selected && run->env && options->envs && table_get(&triage->envs_seen, span_of(run->env)) == NOT_FOUND)
        table_put(&triage->envs_seen, span_of(keep(triage, run->env)), 0);
    if (options->by == ROW_RUN && is_selected)
        add_run_row(triage, run, &verdict);
    else if (options->by == ROW_NAME && is_selected)
        name_rows_add(&triage->names, run);
    else if (options->by == ROW_CAUSE && is_selected)
        count_causes(triage, &triage->causes, run, selector);
    else if (options->by == ROW_LOG || (options->by == ROW_TEST && options->expected))
        count_causes(triage, &triage->causes, run, NULL);
}

enum tg_error tg_triage_add(tg_triage *triage, const tg_report *report)
{
    if (triage->is_finished)
        return TG_ERROR_ARGUMENT;
    const size_t failures = memory_failures();
    struct selector selector = {.options = triage->options};
    if (triage->options->by == ROW_CAUSE)
        selector_open(&selector, triage->options);
    const struct empty_log *empty = report->empty_logs;
    for (size_t r = 0; r <= report->runs.count; r++) {
        for (; empty && empty->position <= r; empty = empty->next)
            add_empty_log(triage, empty);
        if (r < report->runs.count)
            add_run(triage, report->runs.items[r], &selector);
    }
    const enum tg_error error = selector_close(&selector);
    return memory_failures() == failures ? error : TG_ERROR_MEMORY;
}

static void warn_of_unnamed(tg_triage *triage)
{
    const struct unnamed_warning *warning = &triage->unnamed;
    const size_t count = triage->whole.totals.unnamed;
    if (!count)
        return;
    struct buffer *message = &triage->scratch;
    message->length = 0;
    buffer_format(message, "%zu %s counted but not named in the log", count, count == 1 ? "test is" : "tests are");
    if (warning->runs > 1)
        buffer_format(message, ", in this run and %zu more", warning->runs - 1);
    if (warning->verbose_option)
        buffer_format(message, "; run the tests with %s to name them", warning->verbose_option);
    diagnose(triage->options, TG_SEVERITY_WARNING, warning->source, warning->line, "%s", buffer_text(message));
}

static void finish(tg_triage *triage)
{
    close_log(triage);
    triage->is_finished = true;
    cause_counts_sort(&triage->causes);
    warn_of_unnamed(triage);
    for (const struct env_name *env = triage->options->envs; env; env = env->next)
        if (table_get(&triage->envs_seen, span_of(env->name)) == NOT_FOUND)
            diagnose(triage->options, TG_SEVERITY_WARNING, "--env", 0, "no run has the env %s", env->name);
    if (triage->whole.totals.runs)
        known_usage_warn(&triage->known);
    if (triage->options->expected)
        triage_grade_instances(triage);

    triage->verdict = triage->whole.value;
    if (triage->options->expected && triage->verdict != TG_VERDICT_UNREADABLE)
        triage->verdict = triage->graded && triage->resolved == triage->graded ? TG_VERDICT_PASSED : TG_VERDICT_FAILED;
}

enum tg_error tg_triage_finish(tg_triage *triage, enum tg_verdict *verdict)
{
    const size_t failures = memory_failures();
    if (!triage->is_finished)
        finish(triage);
    *verdict = triage->verdict;
    return memory_failures() == failures ? TG_OK : TG_ERROR_MEMORY;
}

void tg_triage_free(tg_triage *triage)
{
    if (!triage)
        return;
    cause_counts_free(&triage->causes);
    name_rows_free(&triage->names);
    grader_free(&triage->grader);
    known_usage_free(&triage->known);
    table_free(&triage->envs_seen);
    buffer_free(&triage->scratch);
    arena_free(&triage->arena);
    free(triage);
}
