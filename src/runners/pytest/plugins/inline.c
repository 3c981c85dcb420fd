/* pytest-instafail and pytest-sugar print each failure's section at once, and the progress goes on after it. */
#include "runners/pytest/dots.h"
#include "runners/pytest/plugins/plugins.h"

/* A failure cuts a line of dots short of its marker, so letters alone count if a title follows them. */
static bool is_progress(const struct session *session, size_t index)
{
    const struct range *range = session->range;
    const struct shape *const shape = range_shape(range, index);
    const struct span text = range_text(range, index);
    const struct dots_line dots = dots_line_read(text);
    if (session->is_sugar)
        return shape == &pytest_shapes[SUGAR_FIRST_PROGRESS] || shape == &pytest_shapes[SUGAR_PROGRESS] ||
               shape == PYTEST(COLLECTED);
    if (shape == PYTEST(COLLECTED) || shape == PYTEST(DOTS) || range_sign(range, index) == SIGN_TEST ||
        (shape == PYTEST(TEST_START) && span_last(text) == ' '))
        return true;
    const size_t next = dots.is_clean && dots.letters.length ? range_skip_blank(range, index + 1, session->first_part)
                                                             : session->first_part;
    return dots.is_clean &&
           (dots.file.length ? shape == PYTEST(FILE_DOTS)
                             : next < session->first_part && range_shape(range, next) == PYTEST(TITLE) &&
                                   !(span_is(dots.letters, "E") && span_starts(range_text(range, index - 1), "E")));
}

static bool follows_failure(const struct range *range, size_t index)
{
    while (index > range->start + 1 && !range_line(range, index - 1)->length)
        index--;
    const struct dots_line dots = dots_line_read(range_text(range, index - 1));
    return range_line(range, index - 1)->has_failed ||
           (dots.is_clean && (span_last(dots.letters) == 'F' || span_last(dots.letters) == 'E'));
}

void inline_read_sections(struct session *session)
{
    const struct range *range = session->range;
    const bool may_have = !session->has_main_parts && (!range_has_closing(range) || counts_bad(&session->counts));
    struct section *section = NULL;
    for (size_t i = range->start + 1; (may_have || session->is_sugar) && i < session->first_part; i++) {
        const struct shape *const shape = range_shape(range, i);
        const struct span title = shape == (session->is_sugar ? &pytest_shapes[SUGAR_TITLE] : PYTEST(TITLE))
                                      ? builder_group(session->builder, i, "title")
                                      : NO_SPAN;
        if (title.length && (session->is_sugar || span_starts(title, "ERROR collecting ") ||
                             follows_failure(range, i) || (section && section->output == section->end)))
            section = pytest_add_section(session, i, title, span_starts(title, "ERROR ") ? PART_ERRORS : PART_FAILURES);
        else if (section && is_progress(session, i))
            section = NULL;
        else if (section && xdist_is_platform(session, section, i))
            section->details = section->output = section->end = i + 1;
        else if (section)
            section_extend(session->builder, section, i, shape == PYTEST(CAPTURED));
    }
}
