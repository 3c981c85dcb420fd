/* Follows a run from its progress lines through its report to its closing lines. */
#include "runners/unittest/unittest.h"

#include "base/memory.h"
#include "runners/unittest/blocks.h"
#include "runners/unittest/dialects.h"
#include "runners/unittest/entry.h"
#include "runners/unittest/later_run.h"
#include "runners/unittest/mirror.h"
#include "runners/unittest/settle.h"
#include "runners/unittest/verbose.h"

#include <stdlib.h>

/* Buffered stdout can come between "Ran N" and the result. */
enum { MOST_LINES_BEFORE_RESULT = 200 };

struct unittest {
    struct findings *findings;
    struct evidence evidence;
    struct progress progress;
    struct blocks blocks;
    struct mirror mirror;
    const char *next_module;
    size_t first_hint_line; /* 0 until a module has been named */
    struct closing closing; /* while it has a line, the result is awaited */
    bool ran_followed_rule;

    /* The first closing that promised fewer tracebacks than there were. It is taken for a quotation, and stands only
     * if no better one comes. */
    struct closing quoted;
    size_t blocks_before_quoted;
    size_t quotations;
    size_t idle_mirror_line; /* where -b first showed output outside any run; 0 if it has not */

    bool has_just_split; /* a whole run has just ended within the last test */
    size_t split_at;     /* how many entries came before the latest such run; 0 if none did */
};

static void *create(struct findings *findings)
{
    struct unittest *state = memory_new(1, sizeof *state);
    if (!state)
        return NULL;
    state->findings = findings;
    state->progress = progress_new(findings, &state->evidence);
    state->blocks = blocks_new(findings->gleaning, &state->evidence);
    return state;
}

static void destroy(void *opaque)
{
    struct unittest *state = opaque;
    progress_free(&state->progress);
    blocks_free(&state->blocks);
    mirror_free(&state->mirror);
    free(state);
}

static void settle(struct unittest *state, struct evidence *evidence, struct run_list *into)
{
    struct gleaning *gleaning = state->findings->gleaning;
    arena_adopt(gleaning->arena, &state->progress.tentative);
    struct tg_run *run = unittest_settle(gleaning, evidence, &state->closing, clip_take(&state->progress.after));
    if (run)
        run_list_add(into, run);
    blocks_clear(&state->blocks);
    state->quotations = 0;
    state->closing = state->quoted = (struct closing){0};
}

static void end_run(struct unittest *state)
{
    if (!state->progress.certain) {
        state->evidence.module = state->next_module;
        state->next_module = NULL;
    }
    settle(state, &state->evidence, &state->findings->runs);
    progress_clear(&state->progress);
    state->split_at = 0;
    state->has_just_split = false;
}

static void finish(void *opaque)
{
    struct unittest *state = opaque;
    blocks_pause(&state->blocks);
    progress_pause(&state->progress);
    if (state->quoted.line) {
        state->closing = state->quoted;
        state->evidence.block_count = state->blocks_before_quoted;
        for (size_t i = 0; i < state->evidence.block_count; i++)
            state->evidence.blocks[i].is_nested = false;
    }
    if (state->progress.certain || state->evidence.block_count || (state->closing.line && state->ran_followed_rule))
        end_run(state);
    state->closing = (struct closing){0};
    blocks_clear(&state->blocks);
}

static void split_off(struct unittest *state, size_t start)
{
    struct evidence later = state->evidence;
    later.entries += start;
    later.entry_count -= start;
    later.leading_skips = 0;
    later.module = state->next_module;
    later.watch.first = later.watch.started = UNKNOWN_TIME;
    progress_resume(&state->progress, start);
    const size_t doubtful = state->findings->doubtful.count;
    settle(state, &later, &state->findings->doubtful);
    state->has_just_split = state->findings->doubtful.count > doubtful;
    state->progress.mirror_end = state->progress.mirror_end > start ? 0 : state->progress.mirror_end;
    if (progress_current(&state->progress)->mirrors && progress_current(&state->progress)->bad_fit == FIT_WHOLE)
        state->findings->doubtful.count = doubtful;
    else
        state->split_at = start;
}

/* Dots open no run, so the runs that -b showed among them were taken for real ones. The report has quoted them since.
 */
static void forget_mirrored_runs(struct unittest *state)
{
    struct run_list *runs = &state->findings->runs;
    if (!evidence_has_captured(&state->evidence))
        return;
    for (size_t left = state->quotations;
         left && runs->count && state->idle_mirror_line && runs->items[runs->count - 1]->line > state->idle_mirror_line;
         left--)
        runs->count--;
    state->idle_mirror_line = 0;
}

static enum claim read_result(struct unittest *state)
{
    const size_t promised = closing_bad_count(&state->closing);
    if (state->blocks.live_bad > promised || (state->quoted.line && state->blocks.live_bad < promised)) {
        const bool is_first = !state->quoted.line;
        state->quotations = is_first ? 1 : state->quotations + 1;
        if (is_first) {
            state->quoted = state->closing;
            state->blocks_before_quoted = state->evidence.block_count;
        }
        blocks_nest(&state->blocks, state->blocks.live_bad > promised ? promised : 0, state->closing.line);
        state->closing = (struct closing){0};
        return is_first ? CLAIM_OWN : CLAIM_OUTPUT;
    }
    const size_t start = state->quoted.line ? 0 : find_later_run(&state->progress, &state->closing, state->split_at);
    if (start) {
        split_off(state, start);
        return CLAIM_PERHAPS;
    }
    state->evidence.starts_in_mirror = state->idle_mirror_line;
    forget_mirrored_runs(state);
    mirror_expect(&state->mirror, &state->evidence, state->quotations);
    end_run(state);
    return CLAIM_CLOSED;
}

static enum claim read_progress(struct unittest *state, const struct line *line)
{
    struct progress *progress = &state->progress;
    const bool was_open = progress->certain;
    const bool was_pending = progress->pending_line && progress->pending_is_convincing;
    /* Once a whole run has passed without the running test's verdict, a stray "ok" proves nothing. */
    const bool stranded = state->split_at && state->split_at == state->evidence.entry_count;

    const enum progress_event event = verbose_read(progress, line);
    const bool follows_split = state->has_just_split;
    state->has_just_split &= !line->text.length;
    if (!progress->certain) {
        const bool is_pending = progress->pending_line && progress->pending_is_convincing;
        return is_pending ? CLAIM_OWN : was_pending ? CLAIM_OVER : CLAIM_IDLE;
    }
    if (!was_open) {
        state->evidence.module = state->next_module;
        state->next_module = NULL;
    }
    switch (event) {
    case PROGRESS_TEST:
        return CLAIM_PERHAPS;
    case PROGRESS_VERDICT:
        if (stranded && !follows_split) {
            entry_doubt_verdict(progress_current(progress));
            return CLAIM_OUTPUT;
        }
        if (stranded) {
            state->findings->doubtful.count -= state->findings->doubtful.count > 0;
            state->split_at = 0;
        }
        return CLAIM_PROOF;
    case PROGRESS_RESTART:
        return CLAIM_OVER;
    case PROGRESS_HINT:
        return CLAIM_OWN;
    case PROGRESS_NOTHING:
        break;
    }
    return progress_current(progress)->mirrors ? CLAIM_OWN : CLAIM_OUTPUT;
}

static bool is_at_rest(const struct unittest *state)
{
    return !state->evidence.entry_count && !state->progress.pending_line && !state->closing.line &&
           !state->blocks.held_rule && state->blocks.place == BLOCK_NONE && !state->evidence.leading_skips;
}

/* Most lines of a log are a build's, and this is all that they cost. The rest hold " ...", or start like a hint,
 * absltest's line, "Ran" or "Stdout:", or end like a rule, a description, a reason or the name of a file or case. */
static bool may_matter(struct span text)
{
    static const bool starts[256] = {
        ['F'] = true, ['P'] = true, ['T'] = true, ['R'] = true, ['S'] = true, ['['] = true};
    static const bool endings[256] = {
        ['='] = true, ['-'] = true, [')'] = true, ['\''] = true, ['"'] = true, [' '] = true};
    const char first = span_at(text, 0);
    const char last = span_last(text);
    return starts[(unsigned char)first] || is_digit(first) || endings[(unsigned char)last] ||
           span_contains(text, " ...") || may_name_a_file_or_case(text);
}

static enum claim read_line(void *opaque, const struct line *line)
{
    struct unittest *state = opaque;
    if (state->mirror.is_open)
        return mirror_read(&state->mirror, line->text) ? CLAIM_OWN : CLAIM_OVER;
    if (state->mirror.lines.count && is_at_rest(state) && mirror_read(&state->mirror, line->text))
        return CLAIM_OWN;
    if (is_at_rest(state) && !may_matter(line->text))
        return CLAIM_IDLE;
    struct gleaning *gleaning = state->findings->gleaning;
    const enum claim in_report = state->quoted.line ? CLAIM_OUTPUT : CLAIM_OWN;
    if (state->evidence.entry_count && !state->quoted.line)
        stopwatch_see(&state->evidence.watch, line);

    if (state->closing.line) {
        if (closing_read_result(gleaning, line->text, &state->closing))
            return read_result(state);
        const bool goes_on = span_contains(line->text, " ... ") || span_starts(line->text, "====");
        if (!goes_on && line->number - state->closing.line < MOST_LINES_BEFORE_RESULT)
            return state->quoted.line || line->text.length ? CLAIM_OUTPUT : CLAIM_OWN;
        if (state->ran_followed_rule && !state->quoted.line)
            return CLAIM_OVER;
        state->closing = (struct closing){0};
        if (!state->progress.certain && !state->evidence.block_count)
            return CLAIM_OVER;
    }
    const bool follows_rule = state->blocks.held_rule == '-';
    /* Within a run, a test may print such a line; the runner's has a rule above it. */
    if ((follows_rule || (!state->progress.certain && !state->evidence.block_count)) &&
        closing_read_ran(gleaning, line->text, line->number, &state->closing)) {
        state->ran_followed_rule = follows_rule;
        if (!state->evidence.entry_count && !state->evidence.block_count)
            state->evidence.watch = stopwatch_new(line, UNKNOWN_TIME);
        blocks_pause(&state->blocks);
        progress_pause(&state->progress);
        return in_report;
    }

    const bool had_report = state->blocks.place != BLOCK_NONE;
    if (blocks_read(&state->blocks, line)) {
        if (!had_report && !state->evidence.entry_count)
            state->evidence.watch = stopwatch_new(line, UNKNOWN_TIME);
        return in_report;
    }
    if (state->blocks.held_rule && span_count_leading(line->text, "=- ") == line->text.length)
        return state->progress.certain ? CLAIM_OUTPUT : CLAIM_IDLE;
    if (module_hint_read(gleaning, line->text, &state->next_module) && !state->first_hint_line)
        state->first_hint_line = line->number;
    if (state->first_hint_line && !state->progress.certain)
        regrtest_read_result(state->findings, line, state->first_hint_line);
    if (!state->progress.certain && !state->idle_mirror_line && starts_captured_output(line->text))
        state->idle_mirror_line = line->number;
    return read_progress(state, line);
}

/* A frame does not show the class, so the id is the file's module and the method. */
static void name_test(struct gleaning *gleaning, struct tg_test *test, struct span file, struct span function)
{
    file = span_from(file, span_find_last_byte(file, '/') + 1);
    file = span_from(file, span_find_last_byte(file, '\\') + 1);
    span_chop(&file, ".py");
    description_apply(&(struct description){.name = function, .owner = file}, test, gleaning->arena);
    test_classify(gleaning, test, NULL);
}

static const char *const harness[] = {"/unittest/case.py", "/unittest/suite.py", "/unittest/async_case.py",
                                      "/nose/case.py", NULL};

const struct runner_reader unittest_runner = {"unittest", ACTIVITY_BUSY, create,  read_line,
                                              finish,     destroy,       harness, name_test};
