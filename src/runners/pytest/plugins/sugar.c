/* pytest-sugar: a progress line that is drawn again after each test. It lists every red report as a failure, and each
 * phase that went well as a pass. It has no line of progress for a test whose setup or teardown failed, and leaves the
 * reports of files out of its counts. */
#include "runners/pytest/node.h"
#include "runners/pytest/plugins/plugins.h"

#define TICK "\xE2\x9C\x93"
#define CROSS "\xE2\xA8\xAF"

enum { MOST_PERCENT_SIGNS = 8, LEAST_INDENT = 20 };

/* " tests/test_a.py ✓✓s     50% █████     " */
struct progress_line {
    struct span name; /* a file, or under -v "file::Class.test"; empty where the line goes on from another */
    struct span letters;
    struct span output; /* under -s */
    bool has_bar;
};

static bool chop_letter(struct span *text, enum tg_status *status)
{
    static const char *const letters[] = {
        [TG_PASSED] = TICK, [TG_FAILED] = CROSS, [TG_SKIPPED] = "s", [TG_XFAILED] = "x", [TG_XPASSED] = "X"};
    for (*status = TG_PASSED; *status <= TG_XPASSED; (*status)++)
        if (letters[*status] && span_chop(text, letters[*status]))
            return true;
    return false;
}

static bool split_at_percent(struct span text, size_t at, struct progress_line *found)
{
    struct span after = span_from(text, at + 1);
    struct span before = span_head(text, at);
    if (!is_digit(span_last(before)) || (after.length && !span_skip(&after, " ")))
        return false;
    const size_t length = after.length;
    while (span_starts(after, "\xE2\x96"))
        after = span_from(after, strlen(TICK));
    *found = (struct progress_line){.output = span_trim_start(after), .has_bar = after.length < length};
    while (is_digit(span_last(before)))
        before.length--;
    const bool is_indented = before.length >= LEAST_INDENT;
    const struct span shown = span_trim(before);
    struct span name = shown;
    enum tg_status status;
    for (bool has_chopped = true; has_chopped;)
        has_chopped = chop_letter(&name, &status) || span_chop(&name, "R");
    found->letters = span_from(shown, name.length);
    found->name = span_trim_end(name);
    if (!name.length)
        return found->has_bar || is_indented;
    return found->letters.length && span_last(name) == ' ' && span_contains(name, ".") &&
           (found->has_bar || text.start[0] == ' ' || span_contains(found->letters, TICK));
}

static bool split_progress(struct span text, struct progress_line *found)
{
    for (size_t at = 0, tries = 0; tries < MOST_PERCENT_SIGNS && (at = span_find(text, at, "%")) != NOT_FOUND;
         at++, tries++)
        if (split_at_percent(text, at, found))
            return true;
    return false;
}

const struct shape *sugar_find_progress(struct span text, struct extent *extent)
{
    struct progress_line found;
    if (!split_progress(text, &found))
        return NULL;
    extent->end = text.length - found.output.length;
    return &pytest_shapes[found.has_bar && span_contains(found.name, ".py") ? SUGAR_FIRST_PROGRESS : SUGAR_PROGRESS];
}

static void read_test(struct session *session, const struct progress_line *found, enum tg_status status, size_t index)
{
    const size_t file_end = span_find(found->name, 0, "::");
    struct buffer id = {0};
    node_from_title(&id, span_head(found->name, file_end), span_from(found->name, file_end + strlen("::")));
    const size_t earlier =
        session->last != NOT_FOUND && span_is(buffer_span(&id), session->builder->tests[session->last]->id)
            ? session->last
            : NOT_FOUND;
    session->last =
        pytest_test_for(session, earlier, buffer_span(&id), &(struct outcome){WORD_ALONE, .status = status}, index);
    buffer_free(&id);
    session->style = STYLE_VERBOSE;
    if (session->last == NOT_FOUND)
        return;
    for (size_t retries = span_count_leading(found->letters, "R"); retries; retries--)
        pytest_add_report(session, session->last, &(struct outcome){.kind = REPORT_OF_RETRY, .duration = -1}, index);
    pytest_add_report(session, session->last, &(struct outcome){.status = status, .duration = -1}, index);
    range_mark(session->range, index, ROLE_RESULT, session->builder->tests[session->last]->id);
}

void sugar_read_progress(struct session *session)
{
    const struct range *range = session->range;
    for (size_t i = range->start; i < session->first_part; i++) {
        struct progress_line found;
        enum tg_status status = TG_PASSED;
        if (range_sign(range, i) != SIGN_DOTS || !split_progress(range_text(range, i), &found))
            continue;
        struct span letters = found.letters;
        session->death.from = i + 1;
        if (!chop_letter(&letters, &status))
            continue;
        if (span_contains(found.name, "::")) {
            read_test(session, &found, status, i);
        } else if (session->style != STYLE_VERBOSE) {
            /* Only the last letter is new, and a failure can wipe one out before it is drawn. */
            pytest_note_file(session, span_starts(found.name, "...") ? NO_SPAN : found.name);
            session->style = STYLE_DOTS;
            session->death.dots[status]++;
            session->death.dots_are_mixed = true;
            range_mark(range, i, ROLE_DOTS, NULL);
        }
    }
    session->last = NOT_FOUND;
}

/* Where no traceback was printed, only its list under the count of failures tells them from the errors. */
static bool is_listed_as_failed(struct session *session, struct table *failed, struct span id)
{
    const struct range *range = session->range;
    for (size_t i = range->closing, was_read = failed->count; !was_read && i < range->end; i++) {
        size_t *count = range_shape(range, i) == &pytest_shapes[SUGAR_FAILED_TEST]
                            ? table_at(failed, builder_group(session->builder, i, "title"))
                            : NULL;
        if (count)
            *count = *count == NOT_FOUND ? 1 : *count + 1;
    }
    struct buffer *title = &session->builder->assembly->scratch;
    node_title(title, id);
    size_t *count = table_has(failed, buffer_span(title)) ? table_at(failed, buffer_span(title)) : NULL;
    return count && *count && (*count)--;
}

/* The sections are in the order of the summary's failures. A test has passed when all its phases have. */
void sugar_correct_summary(struct session *session)
{
    enum { PHASES = 3 };
    const struct builder *builder = session->builder;
    struct table failed = {0};
    struct table passes = {0};
    size_t next = 0;
    size_t kept = 0;
    for (size_t i = 0; i < session->listed_count; i++) {
        struct listed listed = session->listed[i];
        while (next < builder->section_count &&
               (builder->sections[next].kind & OF_FILE || builder->sections[next].status == TG_PASSED))
            next++;
        size_t *count = listed.outcome.status == TG_PASSED ? table_at(&passes, listed.id) : NULL;
        if (count && (*count = *count == NOT_FOUND ? 1 : *count + 1) != PHASES)
            continue;
        const bool is_file = !span_contains(listed.id, "::");
        if (listed.outcome.status == TG_FAILED && !is_file && next < builder->section_count)
            listed.outcome.status = builder->sections[next++].status;
        else if (listed.outcome.status == TG_FAILED && (is_file || (session->counts.statuses[TG_ERRORED] &&
                                                                    !is_listed_as_failed(session, &failed, listed.id))))
            listed.outcome.status = TG_ERRORED;
        session->listed[kept++] = listed;
    }
    session->listed_count = kept;
    table_free(&failed);
    table_free(&passes);
}

/* Its counts have no place for files, nor for an expected failure that was not run. */
void sugar_correct_counts(struct session *session, size_t file_errors)
{
    session->found[TG_ERRORED] -= file_errors;
    if (session->found[TG_XFAILED] > session->counts.statuses[TG_XFAILED])
        session->found[TG_XFAILED] = session->counts.statuses[TG_XFAILED];
    session->builder->run->declared_failure |= file_errors || session->collected[TG_ERRORED];
}
