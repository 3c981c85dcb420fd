/* The parts after the progress, and the sections under "____ title ____" within some of them. */
#include "runners/pytest/dots.h"
#include "runners/pytest/node.h"
#include "runners/pytest/plugins/plugins.h"

enum part pytest_part_of(struct span text)
{
    static const struct {
        const char *title;
        enum part part;
    } parts[] = {{"RERUNS", PART_RERUNS},
                 {"ERRORS", PART_ERRORS},
                 {"FAILURES", PART_FAILURES},
                 {"XFAILURES", PART_PASSES},
                 {"PASSES", PART_PASSES},
                 {"XPASSES", PART_PASSES},
                 {"short test summary info", PART_SUMMARY},
                 {"rerun test summary info", PART_SUMMARY}};
    const struct span title = rule_title(text, '=');
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (span_is(title, parts[i].title))
            return parts[i].part;
    return span_starts(title, "slowest ") ? PART_DURATIONS : PART_OTHER;
}

static struct span without_phase(struct span title, unsigned *kind)
{
    if (span_skip(&title, "ERROR at setup of "))
        *kind |= AT_SETUP;
    else if (span_skip(&title, "ERROR at teardown of "))
        *kind |= AT_TEARDOWN;
    else if (span_skip(&title, "ERROR collecting "))
        *kind |= OF_FILE;
    else
        span_skip(&title, "ERROR at call of ");
    return title;
}

struct span pytest_section_name(const struct section *section, bool is_whole)
{
    unsigned kind = 0;
    struct span name = without_phase(section->title, &kind);
    /* A subtest's description follows its test's title. */
    if (span_skip(&name, "[doctest] ") || is_whole || kind & OF_FILE || span_at(name, node_length(name)) != ' ' ||
        !span_starts_among(span_from(name, node_length(name) + 1), "[("))
        return name;
    return span_head(name, node_length(name));
}

struct section *pytest_add_section(struct session *session, size_t heading, struct span title, enum part part)
{
    const enum tg_status status = part == PART_PASSES ? TG_PASSED : part == PART_ERRORS ? TG_ERRORED : TG_FAILED;
    struct section *section = sections_add(session->builder, heading, builder_copy(session->builder, title), status);
    if (!section)
        return NULL;
    section->kind = part == PART_PASSES   ? SECTION_PASS
                    : part == PART_ERRORS ? SECTION_ERROR
                    : part == PART_RERUNS ? SECTION_RETRY
                                          : SECTION_FAILURE;
    without_phase(title, &section->kind);
    session->file_sections += (section->kind & OF_FILE) != 0;
    size_t *worst = part == PART_ERRORS || part == PART_FAILURES
                        ? table_at(&session->bad_titles, pytest_section_name(section, false))
                        : NULL;
    if (worst && *worst != TG_FAILED)
        *worst = status;
    return section;
}

struct outline {
    struct session *session;
    enum part part;
    struct section *section; /* that is open, or NULL */
    size_t last_summary;     /* the last line that starts one, or 0 */
    size_t last_part;        /* likewise, of any part or title */
};

static bool is_in_captured(const struct outline *outline)
{
    return outline->section && outline->section->output < outline->section->end;
}

static bool has_width(struct span text, size_t width)
{
    const size_t columns = span_characters(span_trim_end(text));
    return !width || (columns + 4 >= width && (columns <= width + 4 || text.start[1] == ' '));
}

/* pytest prints each part once, and in order. Any other is a child's, in a test's output or in its message. */
static enum part own_part(const struct outline *outline, size_t index)
{
    const struct session *session = outline->session;
    const struct shape *const shape = range_shape(session->range, index);
    const struct span text = range_text(session->range, index);
    if (shape == PYTEST(PLUGIN_PART) || shape == PYTEST(NOTE))
        return outline->part &&
                       (shape == PYTEST(NOTE) ||
                        (span_trim_end(text).length == session->width && !is_in_captured(outline))) &&
                       outline->part != PART_SUMMARY
                   ? PART_OTHER
                   : PART_NONE;
    if (shape == PYTEST(INTERRUPT) || shape == PYTEST(STOP) || shape == PYTEST(INTERNAL_ERROR))
        return (!outline->section || index > outline->last_part) && pytest_is_stop(session, index) &&
                       (shape != PYTEST(INTERNAL_ERROR) || !is_in_captured(outline))
                   ? PART_OTHER
                   : PART_NONE;
    if (shape != PYTEST(MAIN_PART) && shape != PYTEST(PART))
        return PART_NONE;
    const enum part part = pytest_part_of(text);
    const bool is_repeated =
        part == PART_SUMMARY
            ? outline->section && index < outline->last_summary
            : (part == PART_ERRORS || part == PART_FAILURES) && part <= outline->part &&
                  (is_in_captured(outline) || (outline->part == PART_SUMMARY && session->has_main_parts));
    return is_repeated ? PART_NONE : part;
}

/* A subtest's message can hold a line break, which leaves its title without the second half of the rule. In pytest 2
 * and 3, a long title fills the width by itself. */
static struct span title_at(const struct outline *outline, size_t index)
{
    static const char broken_pattern[] = "^_++ (?<title>[\\w.]*?test[\\w.]*+(?:\\[.*?\\])? \\[.*+)(?<!_)$";
    static const char bare_pattern[] = "^ (?<title>ERROR collecting \\S.*?|(?:ERROR at (?:setup|teardown) of |"
                                       "\\[doctest\\] |(?=[\\w.]*?[Tt]est))[\\w.]++(?:\\[.*\\])?)(?: _)?$";
    struct session *session = outline->session;
    const struct span text = span_trim_end(range_text(session->range, index));
    if (outline->part < PART_RERUNS || outline->part > PART_PASSES || range_quotes(session->range, index))
        return NO_SPAN;
    if (range_shape(session->range, index) == PYTEST(TITLE))
        return !outline->section || has_width(text, session->width) ? builder_group(session->builder, index, "title")
                                                                    : NO_SPAN;
    const char *const pattern =
        span_at(text, 0) == '_' && outline->part == PART_FAILURES ? broken_pattern
        : span_at(text, 0) == ' ' && span_at(text, 1) != ' ' && session->width && text.length + 2 >= session->width
            ? bare_pattern
            : NULL;
    const struct pattern *match = pattern ? patterns_match(&session->builder->assembly->patterns, pattern, text) : NULL;
    return match ? pattern_group(match, "title") : NO_SPAN;
}

/* --tb=line has no titles: each failure ends in "path:line: message", or in the words of a strict xfail, which pytest 9
 * prints twice. */
static void read_untitled(struct outline *outline, size_t index)
{
    static const char last_line_pattern[] = "^[^ >:][^:]*+(?::\\\\[^:]++)?:\\d++: .";
    struct session *session = outline->session;
    const struct span text = range_text(session->range, index);
    if (!outline->section &&
        (!text.length || (span_starts(text, "[XPASS(") && span_equal(text, range_text(session->range, index - 1)))))
        return;
    if (!outline->section && (outline->section = pytest_add_section(session, index, NO_SPAN, PART_FAILURES)))
        outline->section->details = outline->section->output = outline->section->end = index;
    if (!outline->section)
        return;
    const bool is_last =
        span_starts(text, "[XPASS(") || patterns_match(&session->builder->assembly->patterns, last_line_pattern, text);
    /* The line with the place comes after any captured output, and is no part of that. */
    if (is_last && is_in_captured(outline)) {
        clip_clear(&session->builder->text);
        range_add_text(session->range, outline->section->details, outline->section->output, &session->builder->text);
        outline->section->text = builder_copy(session->builder, builder_text(session->builder, index, index + 1));
        range_mark(session->range, index, ROLE_TRACEBACK, NULL);
    } else {
        section_extend(session->builder, outline->section, index,
                       range_shape(session->range, index) == PYTEST(CAPTURED));
    }
    outline->section = is_last ? NULL : outline->section;
}

static void start_part(struct outline *outline, size_t index, enum part part)
{
    struct session *session = outline->session;
    session->first_part = outline->part ? session->first_part : index;
    session->width = session->width || range_shape(session->range, index) != PYTEST(MAIN_PART)
                         ? session->width
                         : span_trim_end(range_text(session->range, index)).length;
    session->has_main_parts |= part == PART_ERRORS || part == PART_FAILURES;
    if (outline->part == PART_SUMMARY && part != PART_SUMMARY)
        session->summary_end = index;
    if (part == PART_SUMMARY) {
        session->summary = session->summary < session->summary_end ? session->summary : index;
        session->summary_end = session->range->closing;
    }
    outline->part = part;
    outline->section = NULL;
    pytest_read_stop(session, index);
}

static void read_line(struct outline *outline, size_t index)
{
    struct session *session = outline->session;
    const struct shape *const shape = range_shape(session->range, index);
    const struct span title = title_at(outline, index);
    if (title.length)
        outline->section = pytest_add_section(session, index, title, outline->part);
    else if (outline->part == PART_FAILURES && (!outline->section || !outline->section->title.length))
        read_untitled(outline, index);
    else if (outline->part == PART_OTHER &&
             (shape == &pytest_shapes[FLAKY_ATTEMPT] || shape == &pytest_shapes[RETRY_ATTEMPT]))
        outline->section = attempts_add_section(session, index);
    else if (outline->section && xdist_is_platform(session, outline->section, index))
        outline->section->details = outline->section->output = outline->section->end = index + 1;
    else if (outline->section)
        section_extend(session->builder, outline->section, index, shape == PYTEST(CAPTURED));
}

void pytest_read_parts(struct session *session)
{
    const struct range *range = session->range;
    struct outline outline = {.session = session};
    size_t first = range->closing;
    for (size_t i = range->closing; i-- > range->start;) {
        const struct shape *const shape = range_shape(range, i);
        if (!shape || shape->sign < SIGN_PART)
            continue;
        first = shape->sign == SIGN_PART ? i : first;
        if (!outline.last_part && (shape == PYTEST(MAIN_PART) || shape == PYTEST(TITLE) || shape == PYTEST(PART)))
            outline.last_part = i;
        if (!outline.last_summary && shape == PYTEST(MAIN_PART) && pytest_part_of(range_text(range, i)) == PART_SUMMARY)
            outline.last_summary = i;
    }
    session->first_part = range->closing;
    for (size_t i = first; i < range->closing; i++) {
        const enum part part = own_part(&outline, i);
        if (part)
            start_part(&outline, i, part);
        else if (outline.part)
            read_line(&outline, i);
    }
    /* Why it stopped can also follow its closing line. */
    if (range_has_closing(range) && range->end < range->limit && !range_quotes(range, range->end) &&
        pytest_is_stop(session, range->end)) {
        pytest_read_stop(session, range->end);
        range_mark(range, range->end, ROLE_ECHO, NULL);
    }
    attempts_mend_sections(session);
    inline_read_sections(session);
}
