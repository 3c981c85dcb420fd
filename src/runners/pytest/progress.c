/* The progress of a session: ids with their results and the output between them, or dots. */
#include "base/memory.h"
#include "runners/pytest/dots.h"
#include "runners/pytest/plugins/plugins.h"

enum { LONGEST_WRAPPED_REASON = 8192 };

/* An inline section has taken some lines already. */
static bool is_free(const struct range *range, size_t index)
{
    return range_line(range, index)->role == ROLE_RUNNER && !range_quotes(range, index);
}

static bool names_test(const struct range *range, size_t index)
{
    return (range_sign(range, index) == SIGN_TEST || range_sign(range, index) == SIGN_TEST_START) &&
           is_free(range, index);
}

void pytest_note_marker(struct session *session, const struct marker *marker)
{
    if (!marker->is_present || marker->percent == NOT_FOUND)
        return;
    session->first_percent = session->first_percent == NOT_FOUND ? marker->percent : session->first_percent;
    session->percent = marker->percent;
}

/* A teardown reports an error, which an xfail mark turns into an expected failure, or a skip. */
size_t pytest_test_for(struct session *session, size_t earlier, struct span id, const struct outcome *outcome,
                       size_t index)
{
    const struct execution *execution = earlier == NOT_FOUND ? NULL : &session->executions[earlier];
    const bool may_end_teardown =
        outcome->status == TG_ERRORED || outcome->status == TG_XFAILED || outcome->status == TG_SKIPPED;
    if (execution &&
        (!execution->has_result ||
         (outcome->place && (may_end_teardown || outcome->kind != REPORT_OF_TEST || execution->has_subtests))))
        return earlier;
    return pytest_add_test(session, id, index);
}

/* A word, and the line that it is on. */
struct word {
    struct outcome outcome;
    struct marker marker;
    size_t line;
};

/* A plugin may print more after the marker. */
static struct word word_at(const struct range *range, size_t index)
{
    struct span text = range_text(range, index);
    struct word word = {.marker = marker_chop(&text), .line = index};
    const size_t marker_end = word.marker.is_present ? NOT_FOUND : span_find(text, 0, "%]");
    struct span head = span_head(text, marker_end == NOT_FOUND ? 0 : marker_end + strlen("%]"));
    const struct marker inner = marker_chop(&head);
    const bool ends_early = inner.is_present && outcome_is_alone(head);
    word.marker = ends_early ? inner : word.marker;
    word.outcome = outcome_read(ends_early ? head : text);
    return word;
}

/* Whether the report says that the test failed: TG_PASSED if it does not, and STATUS_COUNT if it is not whole enough.
 */
static size_t status_in_report(struct session *session, size_t test)
{
    const size_t listed = table_get(&session->bad_ids, span_of(session->builder->tests[test]->id));
    if (listed != NOT_FOUND)
        return listed;
    if (!range_has_closing(session->range))
        return STATUS_COUNT;
    if (!counts_bad(&session->counts) ||
        (session->bad_ids.count && session->listed_count >= counts_bad(&session->counts)))
        return TG_PASSED;
    return session->bad_titles.count && table_get(&session->bad_titles, pytest_title_of(session, test)) == NOT_FOUND
               ? TG_PASSED
               : STATUS_COUNT;
}

/* The one with the marker is pytest's. Without markers, the report says whether a red word is, and of the others the
 * one in the best place is. A subtest's word is a report whatever else follows. */
static struct word find_word(struct session *session, size_t test, const struct word *first, size_t to)
{
    struct word best[2] = {{.line = NOT_FOUND}, {.line = NOT_FOUND}}; /* good and red */
    if (first->outcome.place == WORD_ALONE)
        best[status_is_bad(first->outcome.status)] = *first;
    for (size_t i = first->line + 1; i < to; i++) {
        if (!is_free(session->range, i))
            continue;
        const struct word word = word_at(session->range, i);
        const bool is_marked = word.marker.is_present && word.marker.percent != NOT_FOUND;
        if (word.outcome.kind == REPORT_OF_SUBTEST && word.outcome.place >= WORD_AT_START && test != NOT_FOUND &&
            i + 1 < to) {
            pytest_add_report(session, test, &word.outcome, i);
        } else if (is_marked &&
                   (word.outcome.place >= WORD_AT_END || !dots_line_read(range_text(session->range, i)).is_clean)) {
            return first->outcome.place == WORD_ALONE && !word.outcome.place ? *first : word;
        } else if (word.outcome.place > (word.outcome.kind == REPORT_OF_TEST ? WORD_NONE : WORD_WITHIN)) {
            struct word *kept = &best[status_is_bad(word.outcome.status)];
            *kept = word.outcome.place >= kept->outcome.place ? word : *kept;
        }
    }
    if (!best[0].outcome.place || !best[1].outcome.place || best[1].outcome.kind == REPORT_OF_RETRY)
        return best[best[1].outcome.place > 0];
    const size_t status = test == NOT_FOUND ? STATUS_COUNT : status_in_report(session, test);
    const bool is_later = best[1].outcome.place == best[0].outcome.place && best[1].line > best[0].line;
    /* An error in its teardown has a line of its own. */
    const bool is_red = status == STATUS_COUNT || (status == TG_ERRORED && best[1].outcome.status == TG_ERRORED)
                            ? best[1].outcome.place > best[0].outcome.place || is_later
                            : status == best[1].outcome.status;
    return best[is_red];
}

/* -vv wraps a reason that does not fit. Returns its last line. */
static size_t read_wrapped_reason(struct session *session, struct word *word, size_t to)
{
    struct outcome *outcome = &word->outcome;
    const bool has_markers = session->percent != NOT_FOUND;
    size_t i = word->line + 1;
    if (outcome->status < TG_SKIPPED || word->marker.is_present || outcome->place != WORD_ALONE || i == to ||
        (outcome->reason.length ? !outcome->reason_goes_on && !has_markers
                                : !span_starts(range_text(session->range, i), "(")))
        return word->line;
    struct buffer reason = {0};
    buffer_set(&reason, outcome->reason);
    for (bool is_last = false;
         !is_last && i < to && !range_line(session->range, i)->has_failed && reason.length < LONGEST_WRAPPED_REASON;
         i++) {
        struct span text = range_text(session->range, i);
        struct span words = text;
        word->marker = marker_chop(&words);
        text = span_trim(word->marker.is_present && span_last(words) == ')' ? words : text);
        is_last = span_last(text) == ')' && (word->marker.is_present || !has_markers);
        buffer_add_text(&reason, reason.length && text.length ? " " : "");
        buffer_add(&reason, span_from(text, !reason.length));
    }
    outcome->reason = builder_copy(session->builder, buffer_span(&reason));
    buffer_free(&reason);
    return i - 1;
}

static void add_word(struct session *session, size_t test, struct word *word, size_t name, size_t end)
{
    struct builder *builder = session->builder;
    struct tg_test *record = builder->tests[test];
    const size_t last = read_wrapped_reason(session, word, end);
    const bool is_alone = word->outcome.place == WORD_ALONE;
    const bool is_marked = word->marker.is_present && word->marker.percent != NOT_FOUND;
    const bool is_own_word = !is_alone && word->line != NOT_FOUND && (is_marked || !word->outcome.place);
    for (size_t i = name + 1; i < end; i++)
        if (range_line(session->range, i)->role == ROLE_RUNNER)
            range_mark(session->range, i,
                       i >= word->line && i <= last && (is_alone || (is_own_word && word->outcome.place < WORD_AT_END))
                           ? ROLE_RESULT
                           : ROLE_OUTPUT,
                       record->id);
    range_mark(session->range, name,
               word->line != name                      ? ROLE_TEST_START
               : word->outcome.kind == REPORT_OF_TEST  ? ROLE_RESULT
               : word->outcome.kind == REPORT_OF_RETRY ? ROLE_RETRY
                                                       : ROLE_SUBTEST,
               record->id);
    if (name + 1 < end)
        builder_keep_output(builder, record, name + 1, end,
                            word->outcome.place < WORD_AT_END || status_is_bad(word->outcome.status) ||
                                table_has(&session->bad_ids, span_of(record->id)) ||
                                table_has(&session->bad_titles, pytest_title_of(session, test)));
    if (word->line == NOT_FOUND)
        return;
    pytest_note_marker(session, &word->marker);
    session->executions[test].hides_subtests &= word->outcome.kind != REPORT_OF_SUBTEST;
    if (word->outcome.duration < 0 && word->marker.is_present && word->outcome.place >= WORD_AT_END)
        word->outcome.duration = word->marker.duration;
    if (word->outcome.kind != REPORT_OF_SUBTEST && !session->executions[test].has_result)
        builder_time(builder, record, name, word->line);
    if (is_own_word)
        pytest_add_own_word(session, test, range_text(session->range, word->line), word->line);
    else
        pytest_add_report(session, test, &word->outcome, word->line);
}

/* Without markers, only a plugin's word stands where it does: alone between the id and the end of its line. */
static struct word unmarked_word(const struct session *session, size_t name, size_t end)
{
    const struct range *range = session->range;
    const bool is_one = range_has_closing(range) && !session->death.interrupt.length && session->percent == NOT_FOUND &&
                        name + 1 < end && is_free(range, name + 1) && range_line(range, name + 1)->continues &&
                        range_skip_blank(range, name + 2, end) == end;
    return (struct word){.outcome.duration = -1, .line = is_one ? name + 1 : NOT_FOUND};
}

/* Whether the line names the test again, with a word that no teardown gives. */
static bool goes_on_at(struct session *session, struct span id, size_t index)
{
    struct result_line line;
    if (index == session->first_part || !result_line_read(range_text(session->range, index), &line) ||
        !span_equal(line.id, id))
        return false;
    const struct outcome outcome = line.outcome.place || index + 1 == session->first_part
                                       ? line.outcome
                                       : word_at(session->range, index + 1).outcome;
    return outcome.place >= WORD_AT_START && (outcome.kind == REPORT_OF_SUBTEST || outcome.status <= TG_FAILED);
}

/* Of a line that repeats the last id. A plugin's word there is for the teardown, unless it holds another of pytest's.
 */
static struct outcome likely_outcome(struct session *session, const struct word *first, size_t end)
{
    struct word word = find_word(session, NOT_FOUND, first, end);
    if (word.line == NOT_FOUND || word.outcome.place)
        return word.outcome;
    if (!outcome_find_word(range_text(session->range, word.line), &word.outcome))
        word.outcome.status = TG_ERRORED;
    word.outcome.place = WORD_WITHIN;
    return word.outcome;
}

static void read_verbose(struct session *session)
{
    struct range *range = session->range;
    struct span earlier_id = NO_SPAN;
    size_t index = range->start;
    while (index < session->first_part && !names_test(range, index))
        index++;
    for (size_t end; index < session->first_part; index = end) {
        for (end = index + 1; end < session->first_part && !names_test(range, end);)
            end++;
        struct result_line line;
        const struct span text = nbval_mend(session, index);
        if (!result_line_read(text, &line))
            continue;
        size_t test = span_equal(line.id, earlier_id) ? session->last : NOT_FOUND;
        struct word word = {line.outcome, line.marker, index};
        if (test != NOT_FOUND && !session->executions[test].has_report && !session->executions[test].latest_attempt)
            session->executions[test].hides_subtests = true;
        const bool may_be_output = line.outcome.place != WORD_ALONE ||
                                   (!line.marker.is_present && session->percent == NOT_FOUND && index + 1 < end);
        const struct outcome likely =
            may_be_output && test != NOT_FOUND ? likely_outcome(session, &word, end) : word.outcome;
        test = pytest_test_for(session, test, line.id, &likely, index);
        if (test == NOT_FOUND)
            break;
        if (may_be_output)
            word = find_word(session, test, &word, end);
        if (word.line == NOT_FOUND)
            word = unmarked_word(session, index, end);
        if (word.outcome.place < WORD_ALONE && word.outcome.kind == REPORT_OF_TEST && !word.marker.is_present &&
            goes_on_at(session, line.id, end))
            word = (struct word){.line = NOT_FOUND};
        add_word(session, test, &word, index, end);
        /* The log may stop straight after what is the start of a longer word. */
        const bool is_sure = word.line != NOT_FOUND &&
                             (word.marker.is_present ||
                              (word.outcome.place == WORD_ALONE && !range_line(range, word.line)->is_unfinished));
        session->running = is_sure && session->executions[test].has_result ? NOT_FOUND : test;
        session->last = test;
        session->death.from = (is_sure ? word.line : index) + 1;
        earlier_id = line.id;
        if (!session->builder->section_count ||
            session->builder->sections[session->builder->section_count - 1].heading > session->first_part)
            range_release(range, index);
    }
}

void pytest_note_file(struct session *session, struct span file)
{
    if (!file.length || (session->file_count && span_equal(file, session->files[session->file_count - 1].file)))
        return;
    struct file_dots *files = memory_grow(session->files, session->file_count, &session->file_capacity, sizeof *files);
    if (!files)
        return;
    session->files = files;
    files[session->file_count++] = (struct file_dots){.file = builder_copy(session->builder, file)};
}

static void add_dots(struct session *session, const struct dots_line *dots, size_t index)
{
    pytest_note_file(session, dots->file);
    dots_line_count(dots, session->death.dots);
    if (session->file_count)
        dots_line_count(dots, session->files[session->file_count - 1].statuses);
    pytest_note_marker(session, &dots->marker);
    session->style = STYLE_DOTS;
    session->death.dots_are_mixed |= !dots->is_clean;
    session->death.from = dots->is_clean ? index + 1 : index;
    range_mark(session->range, index, dots->is_clean ? ROLE_DOTS : ROLE_OUTPUT, NULL);
}

/* Letters alone are dots only where the runner's would come. Under -s any output can stand among them. */
static void read_dots(struct session *session)
{
    const struct range *range = session->range;
    bool has_crashed = false;
    for (size_t i = range->start; i < session->first_part; i++) {
        const struct shape *const shape = range_shape(range, i);
        const struct span text = range_text(range, i);
        session->death.dots_are_mixed |= range_quotes(range, i);
        if (shape == &pytest_shapes[PRETTY_FAILURE])
            pretty_read_failure(session, i);
        if (!is_free(range, i) || !span_trim(text).length ||
            (range_sign(range, i) == SIGN_NONE && shape && range_line(range, i)->table == range->table) ||
            shape == &pytest_shapes[XDIST_START])
            continue;
        const struct dots_line dots = dots_line_read(text);
        const bool has_begun = session->style == STYLE_DOTS || !session->has_header || session->is_parallel;
        const bool has_marker = dots.marker.is_present && dots.marker.percent != NOT_FOUND;
        const bool names_file = span_ends(dots.file, ".py") && !span_contains(dots.file, " ") &&
                                (has_begun || session->selected != NOT_FOUND);
        const bool goes_on =
            has_marker || (dots.is_clean && i + 1 < session->first_part && range_line(range, i + 1)->continues);
        has_crashed = (has_crashed && !goes_on) || line_sign(range_line(range, i)) == SIGN_CRASH;
        if (has_marker || (!has_crashed && (names_file || (dots.is_clean && !dots.file.length &&
                                                           (has_begun || dots.marker.is_present))))) {
            add_dots(session, &dots, i);
        } else {
            session->death.dots_are_mixed |=
                !has_crashed && (session->style == STYLE_DOTS || dots_line_read(span_head(text, 1)).is_clean);
            range_mark(range, i, ROLE_OUTPUT, NULL);
        }
    }
}

void pytest_read_progress(struct session *session)
{
    const struct range *range = session->range;
    size_t first = range->start;
    while (first < session->first_part && !names_test(range, first) &&
           (range_sign(range, first) != SIGN_DOTS || range_shape(range, first) == &pytest_shapes[XDIST_START] ||
            (range_shape(range, first) == PYTEST(FILE_DOTS) && session->selected == NOT_FOUND)))
        first++;
    if (session->is_sugar) {
        sugar_read_progress(session);
    } else if (first == session->first_part || !names_test(range, first)) {
        read_dots(session);
    } else {
        session->style = STYLE_VERBOSE;
        (session->is_parallel ? xdist_read_progress : read_verbose)(session);
    }
}
