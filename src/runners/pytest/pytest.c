/* A session is read from its end: the closing line, then the parts with their sections and the summary, and only then
 * the progress, in which any word may be a test's output. */
#include "runners/pytest/pytest.h"

#include "runners/pytest/failure.h"
#include "runners/pytest/node.h"
#include "runners/pytest/plugins/plugins.h"

#include <stdlib.h>

static size_t count_in(struct session *session, size_t index, const char *group)
{
    struct span digits = builder_group(session->builder, index, group);
    size_t count = 0;
    span_take_count(&digits, &count);
    return count;
}

static void read_preamble(struct session *session)
{
    const struct range *range = session->range;
    struct tg_run *run = session->builder->run;
    const struct span first = span_trim_end(range_text(range, range->start));
    session->has_header = range_sign(range, range->start) == SIGN_HEADER;
    session->width = range_shape(range, range->start) == PYTEST(HEADER) ? first.length : 0;
    session->is_sugar = range_shape(range, range->start) == &pytest_shapes[SUGAR_HEADER];
    for (size_t i = range->start; i < range->closing && (i == range->start || range_sign(range, i) != SIGN_HEADER);
         i++) {
        const struct shape *const shape = range_shape(range, i);
        session->is_parallel |= shape == &pytest_shapes[XDIST_WORKERS] || shape == &pytest_shapes[XDIST_START] ||
                                shape == &pytest_shapes[XDIST_RESULT] || shape == &pytest_shapes[XDIST_FAILURE];
        session->is_sugar |= shape == &pytest_shapes[SUGAR_FIRST_PROGRESS];
        run->is_retry |= shape == PYTEST(LAST_FAILED);
        if (shape == PYTEST(ROOT) && !session->root.length) {
            session->root = builder_group(session->builder, i, "root");
            run->directory = arena_text_or_null(session->builder->assembly->arena, session->root);
        } else if (shape == PYTEST(COLLECTED) || shape == &pytest_shapes[XDIST_WORKERS]) {
            session->selected = count_in(session, i, "items") - count_in(session, i, "deselected");
            session->collected[TG_ERRORED] += count_in(session, i, "errors");
            session->collected[TG_SKIPPED] += count_in(session, i, "skipped");
        } else if (shape != &pytest_shapes[XDIST_START] && shape != PYTEST(FILE_DOTS) &&
                   (range_sign(range, i) == SIGN_TEST || range_sign(range, i) == SIGN_DOTS ||
                    range_sign(range, i) == SIGN_PART)) {
            break;
        }
    }
}

/* Dots do not name the test that was running, but the dump of a crash does. */
static void blame_test_in_dump(struct session *session)
{
    struct frame frame;
    if (!death_find_test(session->builder, &session->death, &frame) || !frame.function.length)
        return;
    const struct span dots_file = session->file_count ? session->files[session->file_count - 1].file : NO_SPAN;
    struct buffer id = {0};
    node_from_title(&id, path_ends(frame.file, dots_file) ? dots_file : node_path_from(session->root, frame.file),
                    frame.function);
    const size_t test =
        pytest_add_test(session, buffer_span(&id), session->death.from - (session->death.from > session->range->start));
    buffer_free(&id);
    if (test != NOT_FOUND)
        death_blame(session->builder, &session->death, test, false);
}

/* pytest names the next test as soon as it has torn one down, so a crash before then is this one's. */
static void blame_running_tests(struct session *session)
{
    struct builder *builder = session->builder;
    struct death *death = &session->death;
    const bool has_parts = session->first_part < session->range->end;
    struct frame frame;
    if (session->style != STYLE_VERBOSE) {
        if (!has_parts)
            blame_test_in_dump(session);
    } else if (session->is_parallel) {
        for (size_t i = 0; i < session->named && !session->is_sugar; i++)
            if (builder->tests[i] && !session->executions[i].has_result && !status_is_bad(builder->tests[i]->status))
                death_blame(builder, death, i, false);
    } else if (session->running != NOT_FOUND && (!has_parts || !session->executions[session->running].has_result)) {
        death_blame(builder, death, session->running, false);
    } else if (session->last != NOT_FOUND && !has_parts && death_find_test(builder, death, &frame)) {
        death_blame(builder, death, session->last,
                    builder->tests[session->last]->status == TG_FAILED &&
                        !session->executions[session->last].has_subtests);
    }
}

/* Returns whether there is enough of it to be a run. */
static bool conclude_death(struct session *session)
{
    struct builder *builder = session->builder;
    struct death *death = &session->death;
    const bool has_closing = range_has_closing(session->range);
    const bool has_parts = session->first_part < session->range->end;
    bool has_any = session->has_header || has_closing || death->interrupt.length || session->style == STYLE_DOTS;
    for (size_t i = 0; i < builder->test_count; i++)
        has_any |= builder->tests[i] && session->executions[i].has_report;
    if (!has_any)
        return false;
    if (has_closing || session->style == STYLE_VERBOSE)
        memset(death->dots, 0, sizeof death->dots);
    builder->run->declared_failure |= death->dots[TG_FAILED] || death->dots[TG_ERRORED];
    death->to = session->first_part;
    death->from =
        death->from < death->to && (!has_parts || death->interrupt.length || has_closing) ? death->from : death->to;
    death->is_certain = session->has_header || (session->style == STYLE_DOTS && !has_parts && session->percent < 100);
    death->has_reached_end =
        !session->has_header && (session->percent == 100 || (has_parts && session->style == STYLE_DOTS));
    blame_running_tests(session);
    death_conclude(builder, death);
    if (builder->run->state == TG_UNVERIFIED && death->has_reached_end)
        pytest_count_dots_as_unnamed(session);
    return true;
}

/* An id that got no result was a line of output, or part of a dry run, if the counts can do without it. */
static void settle_tests_without_report(struct session *session)
{
    struct builder *builder = session->builder;
    for (size_t i = 0; i < builder->test_count; i++) {
        struct tg_test *test = builder->tests[i];
        if (!test || session->executions[i].has_report || status_is_bad(test->status))
            continue;
        if (i >= session->named || builder->run->state == TG_VERIFIED) {
            builder->tests[i] = NULL;
        } else {
            test->status = TG_ERRORED;
            test_set_message(builder->assembly, test, span_of("the log shows no result for this test"));
        }
    }
}

static bool read_run(struct builder *builder)
{
    struct range *range = builder->range;
    struct session session = {builder,
                              range,
                              pytest_counts(builder->assembly, range),
                              .root = NO_SPAN,
                              .selected = NOT_FOUND,
                              .first_percent = NOT_FOUND,
                              .percent = NOT_FOUND,
                              .running = NOT_FOUND,
                              .last = NOT_FOUND,
                              .death.from = range->start};
    read_preamble(&session);
    pytest_read_parts(&session);
    pytest_read_summary(&session);
    pytest_read_progress(&session);
    session.named = builder->test_count;
    pytest_settle_own_words(&session);
    pytest_apply_summary(&session);
    pytest_match_sections(&session);
    pytest_complete_skips(&session);
    pytest_read_durations(&session);
    if (range_has_closing(range))
        pytest_compare(&session);
    const bool is_run = (range_has_closing(range) && !session.death.interrupt.length) || conclude_death(&session);
    settle_tests_without_report(&session);
    pytest_read_thresholds(&session);
    builder_list_files_first(builder);

    free(session.listed);
    free(session.executions);
    free(session.files);
    free(session.own_words);
    free(session.promises);
    table_free(&session.bad_ids);
    table_free(&session.bad_titles);
    return is_run;
}

const struct grammar pytest_grammar = {
    "pytest",       {pytest_shapes, PYTEST_SHAPE_COUNT}, ACTIVITY_BUSY_ON_STDOUT, pytest_find_start, read_run,
    failure_explain};
