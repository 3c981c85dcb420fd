/* pytest-xdist: a test is named when a worker starts it, and later gets "[gw0] [ 50%] PASSED id". */
#include "runners/pytest/node.h"
#include "runners/pytest/plugins/plugins.h"

/* Takes "[gw0] " off the start. "--tx popen//id=north" gives a worker any name. */
static bool take_worker(struct span *text)
{
    size_t end = 1;
    while (is_word(span_at(*text, end)) || span_starts_among(span_from(*text, end), ".-"))
        end++;
    const bool is_one = span_at(*text, 0) == '[' && end > 1;
    *text = span_from(*text, end);
    return is_one && span_skip(text, "] ");
}

static bool split_result(struct span text, struct result_line *result)
{
    const bool is_usual = span_starts(text, "[gw");
    if (!take_worker(&text))
        return false;
    text = span_trim_start(text);
    *result = (struct result_line){.marker = marker_take(&text)};
    const size_t names = span_find(text, 0, "::");
    if (outcome_take_word(text, &result->outcome) || outcome_take_described_word(text, &result->outcome))
        result->outcome.place = WORD_ALONE;
    else if (result->marker.is_present && (is_usual || result->marker.percent != NOT_FOUND) && names != NOT_FOUND)
        result->outcome.after = span_from(text, span_find_last_byte(span_head(text, names), ' '));
    struct span id = span_trim_end(result->outcome.after);
    if (result->outcome.kind == REPORT_OF_SUBTEST && span_at(id, 0) != ' ')
        id = node_after_subtest(id);
    /* A plugin's own words can follow pytest's too, and pytest-pretty repeats the marker. */
    const size_t own_words = span_find(span_head(id, span_find(id, 0, "::")), 1, "  ");
    id = own_words == NOT_FOUND || !span_contains(id, "::") ? id : span_from(id, own_words + 1);
    struct span shorter = id;
    id = marker_chop(&shorter).percent == result->marker.percent && result->marker.is_present &&
                 result->marker.percent != NOT_FOUND
             ? shorter
             : id;
    result->outcome.after = span_head(text, id.length ? (size_t)(id.start - text.start) : 0);
    result->id = node_without_origin(span_from(id, 1));
    return span_at(id, 0) == ' ' && result->id.length &&
           (span_contains(result->id, "::") ? is_usual || result->marker.is_present
                                            : is_usual && result->marker.is_present);
}

const struct shape *xdist_find_result(struct span text, struct extent *extent)
{
    struct result_line result;
    const size_t usual = span_find(text, 0, "[gw");
    if (!split_result(text, &result)) {
        if (!usual || usual == NOT_FOUND || !split_result(span_from(text, usual), &result))
            return NULL;
        extent->start = usual;
    } else if (usual && usual != NOT_FOUND) {
        return NULL;
    }
    return &pytest_shapes[status_is_bad(result.outcome.status) && result.outcome.kind != REPORT_OF_RETRY
                              ? XDIST_FAILURE
                              : XDIST_RESULT];
}

/* Another worker's output can follow an id, whose line is not ended at once. Each line is ended only when the next one
 * starts, so a test's time is that between the beginnings of its two. */
static void read_result(struct session *session, size_t index)
{
    struct builder *builder = session->builder;
    const struct span text = range_text(session->range, index);
    struct result_line line;
    /* It writes a space after an id; without it, the log was cut within the id. */
    if (!split_result(
            span_from(text, range_line(session->range, index)->is_behind_text ? span_find(text, 0, "[gw") : 0),
            &line) ||
        (range_line(session->range, index)->is_unfinished && span_last(text) != ' '))
        return;
    size_t test = builder_find(builder, line.id);
    if (test == NOT_FOUND)
        test = builder_find(builder, span_head(line.id, node_length(line.id)));
    const struct outcome any = {.place = WORD_ALONE,
                                .kind = line.outcome.kind,
                                .status = line.outcome.place ? line.outcome.status : TG_ERRORED};
    test = pytest_test_for(session, test, line.id, &any, index);
    if (test == NOT_FOUND)
        return;
    if (line.outcome.kind != REPORT_OF_SUBTEST && !session->executions[test].has_result)
        test_set_clock_time(builder->tests[test], session->executions[test].begun, builder_begun(builder, index));
    line.outcome.duration =
        line.outcome.duration < 0 && line.marker.is_present ? line.marker.duration : line.outcome.duration;
    pytest_note_marker(session, &line.marker);
    if (line.outcome.place)
        pytest_add_report(session, test, &line.outcome, index);
    else
        pytest_add_own_word(session, test, line.outcome.after, index);
    range_mark(session->range, index, ROLE_RESULT, builder->tests[test]->id);
}

static void read_start(struct session *session, size_t index)
{
    struct builder *builder = session->builder;
    const struct span text = range_text(session->range, index);
    struct result_line line;
    if (!result_line_read(text, &line) || (range_line(session->range, index)->is_unfinished && span_last(text) != ' '))
        return;
    const size_t test =
        pytest_test_for(session, builder_find(builder, line.id), line.id, &(struct outcome){.place = WORD_NONE}, index);
    if (test == NOT_FOUND)
        return;
    if (session->executions[test].begun < 0)
        session->executions[test].begun = builder_begun(builder, index);
    range_mark(session->range, index, ROLE_TEST_START, builder->tests[test]->id);
}

void xdist_read_progress(struct session *session)
{
    const struct range *range = session->range;
    for (size_t i = range->start; i < session->first_part; i++) {
        const struct held_line *line = range_line(range, i);
        const struct shape *const shape = range_quotes(range, i) || line->looks_wrapped ? NULL : line->shape;
        if (line->role != ROLE_RUNNER)
            continue;
        range_mark(range, i, shape && !line->is_behind_text && line->table == range->table ? ROLE_RUNNER : ROLE_OUTPUT,
                   NULL);
        if (shape == &pytest_shapes[XDIST_RESULT] || shape == &pytest_shapes[XDIST_FAILURE])
            read_result(session, i);
        else if (range_sign(range, i) == SIGN_TEST_START)
            read_start(session, i);
        session->death.from = line->role >= ROLE_TEST_START ? i + 1 : session->death.from;
    }
}

bool xdist_is_platform(const struct session *session, const struct section *section, size_t index)
{
    struct span text = range_text(session->range, index);
    return index == section->heading + 1 && take_worker(&text) && span_contains(text, " -- Python ");
}

struct span xdist_crashed_test(const struct session *session, const struct section *section)
{
    static const char lead[] = " crashed while running '";
    const struct span text = section->details < section->end ? range_text(session->range, section->details) : NO_SPAN;
    struct span id = span_trim_end(span_from(span_from(text, span_find(text, 0, lead)), strlen(lead)));
    return span_starts(text, "worker '") && span_chop(&id, "'") ? id : NO_SPAN;
}
