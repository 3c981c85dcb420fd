#include "write/summary.h"

#include "analysis/envs.h"
#include "analysis/slowest.h"
#include "write/phrases.h"
#include "write/terminal.h"

#include <stdlib.h>

enum {
    MOST_CAUSES = 50,
    MOST_ROWS = 5,
    MOST_KNOWN = 20,
    MOST_ENVS = 30,
    MOST_REASON_LINES = 4,
    MOST_REASON_BYTES = 400
};
enum { INDENT = 2, GAP = 2, ID_COLUMN = 12 };

/* What becomes of a place that does not fit beside its name. */
enum overflow { OVERFLOW_BELOW, OVERFLOW_DROPPED };

struct summary {
    struct terminal terminal;
    struct buffer scratch;
    struct buffer place;
    const struct tg_report *report;
    const tg_options *options;
};

static enum tint tint_of(const struct tg_run *run, const struct tg_test *test)
{
    if (test_is_red(run, test))
        return TINT_RED;
    return test->status == TG_PASSED && !test_is_flaky(test) ? TINT_GREEN : TINT_YELLOW;
}

static void add_line(struct summary *summary, size_t indent, enum tint tint, const char *text)
{
    terminal_pad(&summary->terminal, indent);
    terminal_add(&summary->terminal, tint, text);
    terminal_end_line(&summary->terminal);
}

/* Even in a pipe, where no width cuts it. The text is lent until summary->place is next used. */
static const char *shortened(struct summary *summary, const char *text)
{
    summary->place.length = 0;
    phrase_add_cut(&summary->place, span_of(text), MOST_REASON_BYTES);
    return buffer_text(&summary->place);
}

static void add_more(struct summary *summary, size_t count, const char *noun)
{
    if (!count)
        return;
    summary->scratch.length = 0;
    buffer_format(&summary->scratch, "and %zu more %s%s", count, noun, plural(count));
    add_line(summary, INDENT, TINT_DIM, buffer_text(&summary->scratch));
}

/* Ends the line with `name` and a place in the log. A name is only of use whole, so the place gives way first. */
static void end_with_place(struct summary *summary, const char *name, const char *place, enum overflow overflow)
{
    struct terminal *terminal = &summary->terminal;
    const size_t start = terminal->column;
    terminal_add_within(terminal, TINT_NONE, name, ANY_WIDTH);
    if (*place && terminal_room(terminal, GAP) >= terminal_columns(place)) {
        terminal_pad(terminal, terminal->column + GAP);
        terminal_add(terminal, TINT_DIM, place);
    } else if (*place && overflow == OVERFLOW_BELOW) {
        terminal_end_line(terminal);
        terminal_pad(terminal, start);
        terminal_add_within(terminal, TINT_DIM, place, ANY_WIDTH);
    }
    terminal_end_line(terminal);
}

static void add_label(struct summary *summary, enum tint tint, const char *label)
{
    terminal_pad(&summary->terminal, INDENT);
    terminal_add(&summary->terminal, tint, label);
    terminal_pad(&summary->terminal, summary->terminal.column < ID_COLUMN ? ID_COLUMN : summary->terminal.column + 1);
}

static void add_test(struct summary *summary, const struct tg_run *run, const struct tg_test *test)
{
    const bool is_excused = known_excuses(summary->options, run, test);
    add_label(summary, is_excused ? TINT_YELLOW : tint_of(run, test), phrase_outcome(&summary->scratch, test));
    end_with_place(summary, test->id, phrase_log_place(&summary->place, run, test), OVERFLOW_BELOW);
}

static void add_member(struct summary *summary, const struct cause_member *member)
{
    add_label(summary, TINT_RED, status_name(member->test->status));
    end_with_place(summary, member->test->id, phrase_log_line(&summary->place, member->run->source, member->test->line),
                   OVERFLOW_BELOW);
    if (!member->envs)
        return;
    terminal_pad(&summary->terminal, ID_COLUMN);
    terminal_add_wrapped(&summary->terminal, TINT_NONE, member->envs, ID_COLUMN, MOST_REASON_LINES);
    terminal_end_line(&summary->terminal);
}

static void add_cause(struct summary *summary, const struct cause *cause)
{
    struct terminal *terminal = &summary->terminal;
    const struct tg_test *example = cause->first->test;
    if (cause->count > 1) {
        summary->scratch.length = 0;
        buffer_format(&summary->scratch, cause->varies ? "%zu tests like " : "%zu tests: ", cause->count);
        terminal_add(terminal, TINT_RED, buffer_text(&summary->scratch));
    }
    terminal_add_wrapped(terminal, TINT_BOLD, shortened(summary, phrase_root_reason(&summary->scratch, example)),
                         INDENT, MOST_REASON_LINES);
    terminal_end_line(terminal);

    size_t shown = 0;
    const size_t most = rows_allowed(summary->options, cause->count == MOST_ROWS + 1 ? cause->count : MOST_ROWS);
    for (const struct cause_member *member = cause->first; member && shown < most; member = member->next, shown++)
        add_member(summary, member);
    add_more(summary, cause->count - shown, "test");
    terminal_end_line(terminal);
}

static void add_failures(struct summary *summary)
{
    struct causes causes = causes_of_unexcused(summary->report, summary->options);
    causes_fold_envs(&causes, summary->report);
    size_t left = causes.tests;
    for (size_t i = 0; i < causes.count && i < rows_allowed(summary->options, MOST_CAUSES); i++) {
        add_cause(summary, &causes.items[i]);
        left -= causes.items[i].count;
    }
    if (left) {
        summary->scratch.length = 0;
        buffer_format(&summary->scratch, "and %zu more failing test%s; --status failed,error lists them all", left,
                      plural(left));
        add_line(summary, 0, TINT_RED, buffer_text(&summary->scratch));
        terminal_end_line(&summary->terminal);
    }
    causes_free(&causes);
}

static void add_list(struct summary *summary, const char *heading, enum test_list list)
{
    const size_t most =
        rows_allowed(summary->options, list == LIST_KNOWN || list == LIST_IGNORED ? MOST_KNOWN : MOST_ROWS);
    size_t found = 0;
    for (size_t r = 0; r < summary->report->runs.count; r++) {
        const struct tg_run *run = summary->report->runs.items[r];
        for (size_t t = 0; t < run->test_count; t++) {
            const struct tg_test *test = run->tests[t];
            if (list_of(summary->options, run, test) != list || found++ >= most)
                continue;
            if (found == 1)
                add_line(summary, 0, TINT_BOLD, heading);
            add_test(summary, run, test);
        }
    }
    add_more(summary, found > most ? found - most : 0, "test");
    if (found)
        terminal_end_line(&summary->terminal);
}

static void add_slowest(struct summary *summary)
{
    size_t count = 0;
    struct placed_test *slowest = slowest_tests(summary->report, &count);
    const double least = summary->options->slowest ? 0 : NOTABLE_SECONDS;
    size_t shown = 0;
    for (; shown < count && shown < rows_allowed(summary->options, MOST_ROWS) && slowest[shown].test->duration >= least;
         shown++) {
        if (!shown)
            add_line(summary, 0, TINT_BOLD, "Slowest");
        const struct tg_test *test = slowest[shown].test;
        add_label(summary, TINT_CYAN, phrase_seconds(&summary->scratch, test->duration));
        end_with_place(summary, test->id, phrase_log_place(&summary->place, slowest[shown].run, test),
                       OVERFLOW_DROPPED);
    }
    if (shown)
        terminal_end_line(&summary->terminal);
    free(slowest);
}

static void add_skips(struct summary *summary)
{
    struct causes reasons = causes_of_skips(summary->report);
    size_t shown = 0;
    for (; shown < reasons.count && shown < rows_allowed(summary->options, MOST_ROWS); shown++) {
        if (!shown)
            add_line(summary, 0, TINT_BOLD, "Skipped");
        summary->scratch.length = 0;
        buffer_add_count(&summary->scratch, reasons.items[shown].count);
        add_label(summary, TINT_YELLOW, buffer_text(&summary->scratch));
        add_line(summary, 0, TINT_NONE,
                 shortened(summary, phrase_reason(&summary->scratch, reasons.items[shown].first->test)));
    }
    add_more(summary, reasons.count - shown, "reason");
    if (shown)
        terminal_end_line(&summary->terminal);
    causes_free(&reasons);
}

static void add_envs(struct summary *summary)
{
    size_t count = 0;
    struct env_totals *envs = envs_totals(summary->report, summary->options, &count);
    size_t shown = 0;
    for (; shown < count && shown < MOST_ENVS; shown++) {
        if (!shown)
            add_line(summary, 0, TINT_BOLD, "Environments");
        const struct verdict *verdict = &envs[shown].verdict;
        add_label(summary, verdict_tint(verdict->value), verdict_name(verdict->value));
        end_with_place(summary, envs[shown].env, phrase_findings(&summary->place, verdict, summary->options),
                       OVERFLOW_BELOW);
    }
    add_more(summary, count - shown, "environment");
    if (shown)
        terminal_end_line(&summary->terminal);
    free(envs);
}

static void add_totals(struct summary *summary, const struct verdict *verdict)
{
    struct terminal *terminal = &summary->terminal;
    const enum tint tint = verdict_tint(verdict->value);
    terminal_add(terminal, tint, verdict_name(verdict->value));
    terminal_add(terminal, tint, ": ");
    terminal_add_wrapped(terminal, TINT_BOLD, phrase_findings(&summary->scratch, verdict, summary->options), INDENT,
                         SIZE_MAX);
    terminal_end_line(terminal);
    terminal_add_wrapped(terminal, TINT_NONE, phrase_states(&summary->scratch, &verdict->totals), INDENT, SIZE_MAX);
    terminal_end_line(terminal);
}

static void add_remark(struct summary *summary, const char *remark)
{
    terminal_pad(&summary->terminal, INDENT + INDENT);
    terminal_add_wrapped(&summary->terminal, TINT_NONE, shortened(summary, remark), INDENT + INDENT, MOST_REASON_LINES);
    terminal_end_line(&summary->terminal);
}

static void add_runs(struct summary *summary)
{
    for (size_t r = 0; r < summary->report->runs.count; r++) {
        const struct tg_run *run = summary->report->runs.items[r];
        if (!run_remark(run))
            continue;
        add_label(summary, run_failure_note(run) ? TINT_RED : TINT_YELLOW, run_label(run));
        end_with_place(summary, phrase_run(&summary->scratch, run),
                       phrase_log_line(&summary->place, run->source, run->line), OVERFLOW_BELOW);
        add_remark(summary, phrase_remark(&summary->scratch, run));
    }
    for (const struct empty_log *log = summary->report->empty_logs; log; log = log->next) {
        if (!log->failure)
            continue;
        add_label(summary, TINT_YELLOW, verdict_word(verdict_of_empty_log(log).value));
        end_with_place(summary, "no run", phrase_log_line(&summary->place, log->source, log->failure->line),
                       OVERFLOW_BELOW);
        add_remark(summary, phrase_empty_log(&summary->scratch, log));
    }
}

void summary_write(struct writer *writer, const struct tg_report *report)
{
    const tg_options *options = writer->options;
    struct summary summary = {.terminal = {.writer = writer}, .report = report, .options = options};
    const struct verdict verdict = verdict_of_report(options, report);
    add_failures(&summary);
    if (verdict.totals.excused)
        add_list(&summary, "Known failures", LIST_KNOWN);
    if (verdict.totals.ignored)
        add_list(&summary, "Ignored failures", LIST_IGNORED);
    add_list(&summary, "Flaky", LIST_FLAKY);
    if (is_selection(options) && !options->slowest)
        add_list(&summary, "Selected", LIST_OTHER);
    else
        add_slowest(&summary);
    add_skips(&summary);
    add_envs(&summary);
    add_totals(&summary, &verdict);
    add_runs(&summary);
    buffer_free(&summary.scratch);
    buffer_free(&summary.place);
}
