/* "!!!! KeyboardInterrupt !!!!" and its like, INTERNALERROR, and the thresholds for coverage and warnings. */
#include "runners/pytest/pytest.h"

static struct span stop_title(const struct session *session, size_t index)
{
    return rule_title(range_text(session->range, index), '!');
}

static bool is_orderly(struct span title)
{
    return span_contains(title, "stopping after ") || span_contains(title, " during collection");
}

static bool is_interrupt(struct span title)
{
    return span_starts(title, "KeyboardInterrupt") || span_contains(title, "Interrupted: ") ||
           span_contains(title, "Exit: ");
}

/* A plugin that stops the session has its reason printed last of all. One that follows a child's closing line is that
 * child's. */
bool pytest_is_stop(const struct session *session, size_t index)
{
    const struct range *range = session->range;
    const struct shape *const shape = range_shape(range, index);
    if (shape != PYTEST(INTERRUPT) && shape != PYTEST(STOP))
        return shape == PYTEST(INTERNAL_ERROR) && index < range->end;
    const struct span title = stop_title(session, index);
    if (index > range->start && index < range->end && range_quotes(range, index - 1) &&
        sign_is_closing(line_sign(range_line(range, index - 1))) &&
        range_skip_blank(range, index + 1, range->closing) < range->closing && !is_orderly(title) &&
        range_sign(range, index + 1) == SIGN_PART)
        return false;
    return is_orderly(title) || is_interrupt(title) ||
           (range_has_closing(range) && range_skip_blank(range, index + 1, range->end) == range->closing);
}

/* Each of its lines has a margin. */
static struct span internal_error(struct session *session, size_t first)
{
    struct builder *builder = session->builder;
    for (size_t i = first; i < session->range->closing; i++) {
        struct span text = range_text(session->range, i);
        if (span_skip(&text, "INTERNALERROR>"))
            clip_add_line(&builder->text, span_from(text, 1));
    }
    const struct span exception = dump_exception(builder->assembly, clip_take(&builder->text));
    return span_of(assembly_sentence(builder->assembly, "INTERNALERROR%s%.*s", exception.length ? ": " : "",
                                     REASON_ARGUMENTS(exception)));
}

void pytest_read_stop(struct session *session, size_t index)
{
    const struct shape *const shape = range_shape(session->range, index);
    if (shape != PYTEST(INTERRUPT) && shape != PYTEST(STOP) && shape != PYTEST(INTERNAL_ERROR))
        return;
    const struct span title = stop_title(session, index);
    session->is_stopped = session->builder->run->stopped_early = true;
    range_mark(session->range, index, is_orderly(title) ? ROLE_RUNNER : ROLE_RUN_FAILURE, NULL);
    if (is_orderly(title) || session->death.interrupt.length)
        return;
    if (shape == PYTEST(INTERNAL_ERROR))
        session->death.interrupt = internal_error(session, index);
    else if (is_interrupt(title))
        session->death.interrupt = title;
    else
        session->plugin_stop = index;
}

/* Since version 6, pytest-cov compares the total as it would round it, but prints FAIL by the exact one. It then says
 * "Coverage failure" too, if it fails the session. */
static bool may_round_up(struct session *session, size_t index)
{
    struct span required = builder_group(session->builder, index, "required");
    struct span total = builder_group(session->builder, index, "total");
    double least = 0;
    double reached = 0;
    return span_take_decimal(&required, &least) && span_take_decimal(&total, &reached) && reached + 0.5 >= least;
}

void pytest_read_thresholds(struct session *session)
{
    struct builder *builder = session->builder;
    const struct range *range = session->range;
    bool is_new_cov = false;
    if (session->plugin_stop)
        run_fail(builder->assembly, builder->run, range_line(range, session->plugin_stop)->number,
                 stop_title(session, session->plugin_stop));
    for (size_t i = range->start; i < range->closing; i++) {
        const struct shape *const shape =
            lines_have(range->lines, i) && range_line(range, i)->role <= ROLE_OUTPUT ? range_shape(range, i) : NULL;
        is_new_cov |= shape == &pytest_shapes[COV_NEW_VERSION] ||
                      (shape == PYTEST(PART) && span_contains(range_text(range, i), " tests coverage "));
        if (shape == PYTEST(TOO_MANY_WARNINGS) || shape == &pytest_shapes[COV_FAILURE] ||
            (shape == &pytest_shapes[COV_VERDICT] && !(is_new_cov && may_round_up(session, i)))) {
            run_fail(builder->assembly, builder->run, range_line(range, i)->number, builder_group(builder, i, "why"));
            range_mark(range, i, ROLE_RUN_FAILURE, NULL);
        } else if (shape && range_sign(range, i) == SIGN_NO_START && !builder->test_count && !builder->run->unnamed) {
            run_fail_to_start(builder->assembly, builder->run, range_line(range, i)->number,
                              builder_group(builder, i, "why"));
            range_mark(range, i, ROLE_RUN_FAILURE, NULL);
        }
    }
}
