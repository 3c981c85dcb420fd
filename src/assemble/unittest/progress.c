#include "assemble/events.h"
#include "assemble/failures.h"
#include "assemble/unittest/family.h"
#include "runners/crash.h"

enum {
    LINES_BEFORE_FORGETTING = 2000, /* doubtful names that no run has claimed */
    MOST_DOUBTFUL_IN_A_ROW = 32768, /* or up to twice as many */
};

static struct arena *current_arena(struct open_run *run)
{
    return run->progress.doubtful ? &run->progress.doubtful_memory[0] : run->assembly->arena;
}

/* What followed the announcement of a retry is the traceback of an attempt that is set aside. */
static void end_attempt(struct open_run *run, struct execution *execution, struct span after)
{
    struct failure failure;
    if (!execution->bad_confidence || !traceback_read(&run->assembly->patterns, after, NO_SPAN, &failure))
        return;
    failure_explain(run, execution->test, after);
    execution_edit(run->assembly->arena, execution)->is_set_aside = true;
    test_edit(run->assembly->arena, execution->test)->details = assembly_keep(run->assembly, after);
}

static void end_test(struct open_run *run)
{
    struct progress *progress = &run->progress;
    struct execution *execution = open_run_current(run);
    if (!execution || (!progress->output.kept.length && !progress->after.kept.length))
        return;
    const bool has_ended = has_convincing_result(execution);
    if (!has_ended)
        clip_add(&progress->output, clip_take(&progress->after));
    const struct span output = clip_take(&progress->output);
    const struct span after = clip_take(&progress->after);
    const struct span last_words = has_ended ? after : output;
    if (!progress->doubtful)
        open_run_keep_output(run, execution, output);
    if (execution_extra(execution)->is_retried)
        end_attempt(run, execution, after);
    if (!crash_cause(span_of(execution_extra(execution)->last_words)).length &&
        (!has_result(execution) || crash_cause(last_words).length))
        execution_edit(current_arena(run), execution)->last_words = arena_text(current_arena(run), last_words);
}

static void adopt_doubtful(struct open_run *run)
{
    run->assembly->reading->tests_made += run->progress.doubtful;
    run->progress.doubtful = 0;
    arena_adopt(run->assembly->arena, &run->progress.doubtful_memory[0]);
    arena_adopt(run->assembly->arena, &run->progress.doubtful_memory[1]);
}

void unittest_end_progress(struct open_run *run)
{
    if (!run->execution_count)
        run->last_words = arena_text_or_null(run->assembly->arena, clip_take(&run->progress.output));
    end_test(run);
    adopt_doubtful(run);
}

/* A build can print millions of lines such as "checking for x ... ok". Keeps the latest `kept` of those at the end. */
static void forget_doubtful(struct open_run *run, size_t kept)
{
    struct progress *progress = &run->progress;
    const size_t first = run->execution_count - progress->doubtful;
    const size_t forgotten = progress->doubtful - kept;
    memmove(&run->executions[first], &run->executions[first + forgotten], kept * sizeof *run->executions);
    run->execution_count -= forgotten;
    if (progress->copy_end > first)
        progress->copy_end = progress->copy_end > first + forgotten ? progress->copy_end - forgotten : first;
    progress->current = run->execution_count - 1;
    progress->named = run->phase == RUN_NOT_OPEN ? progress->current : progress->named;
    progress->doubtful = kept;
    run->clock.stopping = NULL;
    arena_free(&progress->doubtful_memory[1]);
    if (kept)
        arena_adopt(&progress->doubtful_memory[1], &progress->doubtful_memory[0]);
    arena_free(&progress->doubtful_memory[0]);
}

/* A second result follows only one that was not ok. Since 3.15 a doctest prints ok even after failing subtests. */
static bool is_repeat(const struct open_run *run, const struct event *start)
{
    const struct execution *previous = run->progress.named == NOT_FOUND ? NULL : &run->executions[run->progress.named];
    const struct event *result = start->result;
    return previous && result && start->traits & TRAIT_NAMES_EACH_RESULT &&
           (previous->bad_confidence || previous->good != TG_PASSED) && !execution_extra(previous)->is_retried &&
           test_name_is(&start->test, previous->test->id) && result->confidence == CONFIDENCE_ALONE &&
           (result->status != TG_PASSED || previous->has_subtests) && !result->has_duration;
}

static enum execution_kind kind_of(const struct open_run *run, const struct event *start)
{
    if (start->confidence < CONFIDENCE_AT_END)
        return EXECUTION_DOUBTFUL;
    if (start->traits & TRAIT_FIXTURE)
        return EXECUTION_FIXTURE;
    if (is_repeat(run, start))
        return EXECUTION_REPEAT;
    if (start->confidence == CONFIDENCE_AT_END)
        return run->phase == RUN_NOT_OPEN ? EXECUTION_DOUBTFUL : EXECUTION_AFTER_OUTPUT;
    return EXECUTION_TEST;
}

static bool has_crashed(const struct open_run *run)
{
    const struct progress *progress = &run->progress;
    const struct execution *execution = open_run_current(run);
    if (!execution || (!progress->output.kept.length && !progress->after.kept.length) ||
        execution_extra(execution)->has_output_copy)
        return false;
    const struct span text = buffer_span(has_result(execution) ? &progress->after.kept : &progress->output.kept);
    struct frame frame;
    return crash_cause(text).length &&
           (!has_result(execution) || crash_find_test(&run->assembly->patterns, text, run->parser->harness, &frame));
}

static bool start_test(struct open_run *run, const struct event *start, const struct moment *moment)
{
    struct progress *progress = &run->progress;
    const enum execution_kind kind = kind_of(run, start);
    const size_t line = event_line(start, moment);
    if (kind != EXECUTION_DOUBTFUL && has_crashed(run)) {
        open_run_decide(run, progress->last_line, RULE("unittest.test-after-crash"));
        run->is_over = true;
        return false;
    }
    end_test(run);
    if (kind != EXECUTION_DOUBTFUL)
        adopt_doubtful(run);
    else if (progress->doubtful && progress->doubtful % MOST_DOUBTFUL_IN_A_ROW == 0)
        forget_doubtful(run, MOST_DOUBTFUL_IN_A_ROW);
    const double begun = start->line ? start->begun : line_begun(moment->line, moment->previous_time);
    if (run->phase == RUN_NOT_OPEN &&
        (!run->execution_count || (kind != EXECUTION_DOUBTFUL && start->test.owner.length))) {
        run->clock = run_clock_new(moment->line, moment->previous_time);
        run->clock.before = begun;
    }
    struct execution *execution = open_run_add(
        run, &start->test, line, kind == EXECUTION_DOUBTFUL ? progress->doubtful_memory : run->assembly->arena);
    if (!execution)
        return false;
    execution->kind = (uint8_t)kind;
    execution->names_each_result = start->traits & TRAIT_NAMES_EACH_RESULT;
    if (kind != EXECUTION_DOUBTFUL)
        open_run_open(run, line, moment);
    run->clock.mark = begun;
    run->dots = (struct dots){0};
    progress->current = run->execution_count - 1;
    progress->named = kind != EXECUTION_DOUBTFUL || run->phase == RUN_NOT_OPEN ? progress->current : progress->named;
    progress->doubtful += kind == EXECUTION_DOUBTFUL;
    progress->tests += is_counted(execution);
    progress->last_line = line;
    return true;
}

static bool is_output_after_all(const struct open_run *run, const struct execution *execution,
                                const struct event *result)
{
    const struct execution_extra *extra = execution_extra(execution);
    /* Only a convincing result can follow a convincing one, but for the nameless ones of fixtures. */
    const bool is_late = has_convincing_result(execution) && execution->good_confidence &&
                         result->confidence != CONFIDENCE_ALONE && result->status == TG_PASSED && !result->has_duration;
    const bool is_copied = extra->has_output_copy && execution->bad_confidence == CONFIDENCE_ALONE &&
                           !(result->traits & TRAIT_MAY_BE_NAMELESS);
    const bool lacks_duration = run->progress.is_timed && !result->has_duration && result->status != TG_SKIPPED;
    return is_late || is_copied || lacks_duration || extra->is_retried;
}

static bool add_result(struct open_run *run, const struct event *result, const struct moment *moment)
{
    struct progress *progress = &run->progress;
    struct execution *execution = open_run_current(run);
    if (run->phase == RUN_NOT_OPEN && result->traits & TRAIT_MAY_BE_NAMELESS && (!execution || has_result(execution))) {
        progress->leading_skips++;
        progress->last_line = moment->line->number;
        return true;
    }
    if (status_is_bad(result->status) && execution)
        count_bad_word(execution_edit(current_arena(run), execution), result->status);
    else if (result->status == TG_ERRORED)
        progress->leading_bad_words++;
    if (execution && result->confidence == CONFIDENCE_WITHIN && !has_result(execution))
        execution_edit(current_arena(run), execution)->has_ok_within = true;
    if (!execution || result->confidence == CONFIDENCE_WITHIN || is_output_after_all(run, execution, result))
        return false;
    const bool was_running = !has_convincing_result(execution);
    if (progress->after.kept.length)
        clip_add(&progress->output, clip_take(&progress->after));
    if (result->output.length && result->has_duration && run->phase != RUN_NOT_OPEN)
        clip_add_line(&progress->output, result->output);
    unittest_add_result(run, current_arena(run), execution, result);
    if (progress->split_at == run->execution_count && result->confidence == CONFIDENCE_ALONE)
        progress->split_at = 0;
    if (was_running)
        run_clock_stop(&run->clock, execution->test, moment->line);
    progress->is_timed |= result->has_duration;
    progress->ends_in_result = true;
    progress->last_line = moment->line->number;
    return true;
}

/* Doubtful names between two of a test's subtests were its output. */
static bool add_subtest(struct open_run *run, const struct event *subtest, const struct moment *moment)
{
    if (run->phase == RUN_NOT_OPEN)
        adopt_doubtful(run);
    else if (run->progress.doubtful)
        forget_doubtful(run, 0);
    unittest_add_subtest(run, open_run_current(run), subtest);
    run_clock_stop(&run->clock, open_run_current(run)->test, moment->line);
    return true;
}

static void add_output(struct open_run *run, struct span text, size_t line)
{
    const struct execution *execution = open_run_current(run);
    if (span_trim(text).length) {
        run->progress.ends_in_result = false;
        if (run->dots.line && run->dots.line != line)
            run->dots = (struct dots){0};
    }
    if (run->phase != RUN_NOT_OPEN)
        clip_add_line(execution && (has_result(execution) || has_convincing_result(execution)) ? &run->progress.after
                                                                                               : &run->progress.output,
                      text);
}

/* Dots say too little to open a run, and within a verbose one they are output. They count if a report follows them
 * at once, or a sign of death. */
static bool add_dots(struct open_run *run, const struct event *dots, const struct moment *moment)
{
    const size_t line = event_line(dots, moment);
    if (!run->dots.line && run->phase == RUN_NOT_OPEN && !run->execution_count)
        run->clock = run_clock_new(moment->line, moment->previous_time);
    open_run_add_dots(run, dots, line);
    if (run->phase != RUN_NOT_OPEN && run->execution_count)
        return false;
    if (dots->output.length) {
        open_run_open(run, line, moment);
        clip_add_line(&run->progress.output, dots->output);
        run->has_ended = true;
    }
    run->progress.ends_in_result = false;
    run->progress.style = run->phase == RUN_NOT_OPEN ? STYLE_UNKNOWN : STYLE_DOTS;
    return true;
}

bool unittest_take(struct open_run *run, const struct event *event, const struct moment *moment)
{
    struct progress *progress = &run->progress;
    if (run->phase == RUN_NOT_OPEN && progress->last_line &&
        moment->line->number - progress->last_line > LINES_BEFORE_FORGETTING) {
        const struct notes notes = run->notes;
        open_run_free(run);
        run->notes = notes;
    }
    struct execution *execution = open_run_current(run);
    switch (event->kind) {
    case EVENT_TEST_START:
        return start_test(run, event, moment);
    case EVENT_RESULT:
        return add_result(run, event, moment);
    case EVENT_SUBTEST:
        return execution && add_subtest(run, event, moment);
    case EVENT_DOTS:
        return add_dots(run, event, moment);
    case EVENT_OUTPUT:
        add_output(run, event->text, moment->line->number);
        return true;
    default:
        break;
    }
    if (!execution || (event->kind == EVENT_DURATION && !progress->is_timed))
        return false;
    if (event->kind == EVENT_DURATION) {
        test_set_duration(execution->test, event->duration);
    } else if (event->kind == EVENT_COPY_START) {
        execution_edit(current_arena(run), execution)->has_output_copy = true;
        progress->copy_end = run->execution_count;
    } else if (event->kind == EVENT_RETRY) {
        struct execution_extra *extra = execution_edit(current_arena(run), execution);
        extra->is_retried = true;
        extra->is_set_aside = event->status == TG_PASSED;
        clip_clear(&progress->after);
    }
    return true;
}
