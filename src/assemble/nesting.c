#include "assemble/nesting.h"

#include "assemble/counts.h"
#include "assemble/family.h"
#include "assemble/sections.h"

enum { MOST_COUNTS_WEIGHED = 64 };

static const struct open_run *inner_run(const struct level *level)
{
    return level->inner && level->inner->active ? &level->inner->active->run : NULL;
}

/* A run that stopped among its tests with nothing to report will print no report. */
static bool has_stopped_short(const struct open_run *run)
{
    if (run->progress.style == STYLE_VERBOSE)
        return run->family->is_running(run);
    const size_t *dots = run->dots.statuses;
    return run->selected != NOT_FOUND && dots_total(&run->dots) < run->selected && !run->collected[TG_ERRORED] &&
           !dots[TG_FAILED] && !dots[TG_ERRORED] && !run->dots.are_mixed;
}

bool nesting_is_outer_line(const struct level *level, enum event_kind kind, const struct line *line)
{
    const struct open_run *inner = inner_run(level);
    if (!inner)
        return true;
    struct slot *slot = level->inner->active;
    switch (kind) {
    case EVENT_FAILURE_HEADING:
        return !inner->parser->peek || inner->parser->peek(slot->state, &slot->sink, line) != kind;
    case EVENT_REPORT:
        return level->active->run.phase == RUN_IN_REPORT && inner->phase != RUN_IN_REPORT && has_stopped_short(inner);
    case EVENT_TEST_START:
        return inner->phase != RUN_IN_REPORT && !(inner->traits & TRAIT_HEADER);
    default:
        return false;
    }
}

static bool could_close(struct level *level, const struct counts *counts)
{
    const struct open_run *run = &level->active->run;
    const bool takes_a_pass = !run->family->later_run_start;
    return (!takes_a_pass || level->refused.weighed++ < MOST_COUNTS_WEIGHED) &&
           run->family->could_close(run, counts, level->refused.count);
}

static bool refuse(struct level *level, const struct counts *counts, size_t line, bool fits, const char *rule)
{
    struct open_run *run = &level->active->run;
    struct refused_counts *refused = &level->refused;
    if (!refused->closing || (fits && !refused->could_close)) {
        refused->closing = closing_new(run->assembly->arena, counts, line);
        refused->could_close = fits;
        refused->has_inner_start = level->inner && (level->inner->active || level_has_dots(level->inner));
    }
    refused->count++;
    /* Without a header, nothing showed where the quoted run began, so its tracebacks were taken for this run's. */
    const size_t quoted =
        run->family->later_run_start && sections_bad_count(run) > counts_bad(counts) ? counts_bad(counts) : 0;
    if (run->section_count)
        sections_quote(run, quoted, counts->line);
    open_run_decide(run, line, rule);
    return false;
}

/* It began within a test of `outer` that went on to its result, and `outer` went on after that. */
static bool is_uncaptured_output(const struct open_run *outer, const struct ended_run *held)
{
    return held->host < outer->execution_count && execution_confidence(&outer->executions[held->host]) &&
           held->run->line < outer->alive_line;
}

/* The report of `outer` was under way. */
static bool is_after_report(const struct level *level, const struct open_run *outer, const struct ended_run *held)
{
    if (held->run->line < outer->alive_line || (outer->closing && held->run->line <= outer->closing->last_line))
        return false;
    return held->closing_line || !held->began_in_section ||
           (level->refused.closing && held->run->line > level->refused.closing->last_line);
}

/* 0 if it shows none. A run that merely has no end shows none. */
static size_t line_of_failure(const struct ended_run *ended)
{
    if (ended->doubt_line || !ended->run->declared_failure)
        return ended->doubt_line;
    return ended->closing_line ? ended->closing_line : ended->run->line;
}

/* Leaves in `held` only the runs that may be real, whatever the state of `outer` turns out to be. */
static struct ended_runs drop_certain_output(struct level *level, struct open_run *outer, struct ended_runs held,
                                             size_t *doubt_line)
{
    struct ended_runs kept = {0};
    for (struct ended_run *ended = held.first, *next; ended; ended = next) {
        next = ended->next;
        const bool is_in_report = outer->report_line && ended->run->line >= outer->report_line;
        if (is_in_report ? is_after_report(level, outer, ended) : !is_uncaptured_output(outer, ended)) {
            ended_runs_add(&kept, ended);
            continue;
        }
        if (!ended->began_in_section && !*doubt_line)
            *doubt_line = line_of_failure(ended);
        open_run_decide(outer, ended->closing_line,
                        is_in_report ? RULE("nesting.captured-run") : RULE("nesting.run-within-test"));
    }
    return kept;
}

/* Reports `outer` to `into`, and after it those of the held runs that its closing counts do not show to be output. */
static void finish_with_held(struct level *level, struct open_run *outer, struct ended_runs held,
                             struct ended_runs *into)
{
    size_t doubt_line = 0;
    held = drop_certain_output(level, outer, held, &doubt_line);
    const size_t last_line = outer->progress.last_line;
    const bool has_header = outer->traits & TRAIT_HEADER;
    struct ended_run *ended = open_run_finish(outer);
    ended_runs_add(into, ended);
    for (struct ended_run *later = held.first, *next; later; later = next) {
        next = later->next;
        /* Without a header, closing lines after the last test and another run may be those of yet another. */
        const bool may_be_later =
            !has_header && later->run->line > last_line && later->closing_line && tg_run_failed(later->run);
        if (!ended || ended->run->state != TG_VERIFIED || later->run->line > ended->closing_line || may_be_later) {
            ended_runs_add(into, later);
            continue;
        }
        doubt_line = doubt_line ? doubt_line : line_of_failure(later);
        if (level->assembly->explanation)
            notes_add_decision(&ended->notes, level->assembly, later->closing_line, RULE("nesting.run-between-tests"));
    }
    if (ended && !ended->doubt_line)
        ended->doubt_line = doubt_line;
}

/* The last executions and the report were a run of their own. It is held like any other inner run. */
static void split_off(struct level *level, size_t start)
{
    struct open_run *run = &level->active->run;
    level_forget(level->inner, run->parser);
    level_end_inner(level, NULL);
    run->family->end_progress(run);
    struct open_run later = open_run_split(run, start);
    later.name = level->active->next_name;
    struct ended_runs lists[2] = {{0}};
    for (struct ended_run *held = level->held.first, *next; held; held = next) {
        next = held->next;
        const bool is_later = held->run->line >= later.line;
        held->host -= is_later && held->host != NOT_FOUND ? start : 0;
        ended_runs_add(&lists[is_later], held);
    }
    level->held = lists[0];

    struct execution *host = open_run_current(run);
    const bool is_copy = execution_extra(host)->has_output_copy && host->bad_confidence == CONFIDENCE_ALONE;
    struct ended_runs split = {0};
    finish_with_held(level, &later, lists[1], &split);
    open_run_free(&later);
    level->refused = (struct refused_counts){0};
    level->claim = is_copy ? CLAIM_ECHO : CLAIM_PROOF;
    run->progress.split_at = is_copy ? 0 : start;
    if (!is_copy && !execution_confidence(host))
        execution_edit(run->assembly->arena, host)->has_inner_run = true;
    for (struct ended_run *ended = is_copy ? NULL : split.first, *next; ended; ended = next) {
        next = ended->next;
        ended->host = execution_confidence(host) ? NOT_FOUND : start - 1;
        ended_runs_add(&level->held, ended);
    }
}

static bool is_amid_output(const struct open_run *run)
{
    if (run->family->later_run_start)
        return run->section_count;
    if (run->phase == RUN_IN_REPORT)
        return run->section.place == TEXT_OUTPUT;
    return !run->interrupt && !(run->traits & TRAIT_PARALLEL) && run->family->is_running(run);
}

bool nesting_take_counts(struct level *level, const struct counts *counts, size_t line)
{
    struct open_run *run = &level->active->run;
    const struct open_run *inner = level->is_suspended ? inner_run(level) : NULL;
    const bool has_header = run->traits & TRAIT_HEADER;
    if ((inner && (inner->traits & TRAIT_HEADER || !counts->goes_with_header)) ||
        (has_header && !counts->goes_with_header && run->parser->peek)) {
        /* The inner run may have died, leaving this line to the outer one. */
        if (run->phase == RUN_IN_REPORT && counts->goes_with_header == has_header && !level->refused.could_close &&
            could_close(level, counts))
            refuse(level, counts, line, true, RULE("nesting.counts-fit-both"));
        return false;
    }
    if (is_amid_output(run) && !could_close(level, counts))
        return counts->has_outcome && refuse(level, counts, line, false, RULE("nesting.counts-do-not-fit"));

    const size_t start =
        run->family->later_run_start && !level->refused.count ? run->family->later_run_start(run, counts) : 0;
    run->closing = closing_new(run->assembly->arena, counts, line);
    if (start && run->closing)
        split_off(level, start);
    else
        run->has_ended = true;
    return true;
}

/* Refused counts stand after all, unless they have verified an inner run. Where they fit the outer run too, that takes
 * an inner run which named every test. */
static void fall_back_on_refused(struct level *level, struct open_run *run)
{
    const struct refused_counts *refused = &level->refused;
    for (const struct ended_run *held = level->held.first; held; held = held->next) {
        if (held->closing_line == refused->closing->last_line && held->run->state == TG_VERIFIED &&
            refused->has_inner_start && (!refused->could_close || (held->run->test_count && !held->run->unnamed))) {
            run->alive_line = run->alive_line < held->run->line ? run->alive_line : held->run->line - 1;
            sections_cut(run, held->run->line, true);
            open_run_decide(run, held->run->line, RULE("nesting.died-in-report"));
            return;
        }
    }
    run->closing = refused->closing;
    run->alive_line = run->closing->last_line;
    sections_cut(run, run->closing->counts.line, true);
    open_run_decide(run, run->closing->last_line, RULE("nesting.refused-counts-stand"));
}

/* Dots open no run, so the runs in the output that was copied among them were taken for real ones. The report has
 * quoted them since. */
static void drop_copied_runs(struct level *level, struct slot *slot)
{
    size_t copied = 0;
    for (const struct ended_run *ended = level->runs.first; ended; ended = ended->next)
        copied += ended->run->line > slot->copy_line;
    size_t spared = copied > level->refused.count ? copied - level->refused.count : 0;
    struct ended_runs kept = {0};
    for (struct ended_run *ended = level->runs.first, *next; ended; ended = next) {
        next = ended->next;
        if (ended->run->line <= slot->copy_line || (spared && spared--))
            ended_runs_add(&kept, ended);
        else
            open_run_decide(&slot->run, ended->closing_line, RULE("nesting.copied-run"));
    }
    level->runs = kept;
}

/* Why a runner never started, or why it stopped, can follow its closing line, and has then been read as a run. */
static bool join_with_earlier(struct level *level, struct ended_run *ended)
{
    enum { MOST_LINES_BETWEEN = 4 };
    struct ended_run *earlier = level->runs.last;
    const struct tg_run *run = ended->run;
    if (!earlier || !earlier->closing_line || earlier->run->runner != run->runner || run->test_count || run->declared)
        return false;
    if (run->failure && !earlier->run->test_count && !earlier->run->unnamed &&
        run->line <= earlier->alive_line + MOST_LINES_BETWEEN) {
        earlier->run->note = earlier->run->failure ? earlier->run->note : run->note;
        earlier->run->failure = earlier->run->failure ? earlier->run->failure : run->failure;
        earlier->run->declared_failure = true;
    } else if (run->state == TG_INCOMPLETE && run->line == earlier->closing_line + 1 &&
               ended->report_line == run->line) {
        earlier->run->state = TG_INCOMPLETE;
        earlier->run->note = run->note;
    } else {
        return false;
    }
    earlier->alive_line = run->line;
    notes_append(&earlier->notes, ended->notes);
    envs_see_run(&level->envs, earlier->run);
    return true;
}

void nesting_end_run(struct level *level, const struct stream_end *end)
{
    struct slot *slot = level->active;
    struct open_run *run = &slot->run;
    if (run->closing)
        level_forget(level->inner, run->parser);
    level_end_inner(level, end);
    if (run->closing) {
        run->alive_line = run->report_line ? run->closing->last_line : run->alive_line;
        run->progress.starts_in_copy = slot->copy_line;
        if (slot->copy_line && sections_have_output(run)) {
            if (level->refused.count)
                drop_copied_runs(level, slot);
            slot->copy_line = 0;
        }
    } else if (level->refused.closing) {
        fall_back_on_refused(level, run);
    }
    /* A run that another has followed was dead before the stream ended. */
    if (end && end->kind != END_QUIET && !(level->held.last && level->held.last->run->line > run->alive_line))
        run->killed = assembly_sentence(run->assembly, "%.*s", REASON_ARGUMENTS(end->reason));

    struct ended_runs runs = {0};
    finish_with_held(level, run, level->held, &runs);
    open_run_free(run);
    level->active = NULL;
    level->held = (struct ended_runs){0};
    level->refused = (struct refused_counts){0};
    for (struct ended_run *ended = runs.first, *next; ended; ended = next) {
        next = ended->next;
        if (!join_with_earlier(level, ended))
            level_add_run(level, ended);
    }
}
