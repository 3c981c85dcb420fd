#include "write/excerpt.h"

#include "analysis/cause_text.h"
#include "base/memory.h"

struct frame {
    struct span file;
    size_t line;
    struct span statement;
};

/* Python's '  File "cart.py", line 12, in total' */
static bool parse_python_place(struct span line, struct frame *frame)
{
    line = span_trim_start(line);
    if (!span_skip(&line, "File \""))
        return false;
    const size_t end = span_find(line, 0, "\", line ");
    frame->file = span_head(line, end);
    line = span_from(line, end);
    return span_skip(&line, "\", line ") && span_take_count(&line, &frame->line);
}

/* pytest's "cart.py:12: in total" before a statement, or "cart.py:12: KeyError" after one. */
static bool parse_pytest_place(struct span line, struct frame *frame, bool *is_before)
{
    const size_t extension = span_find(line, 0, ".py:");
    if (extension == NOT_FOUND || span_starts_among(line, " >") || span_starts(line, "E ") ||
        span_contains(span_head(line, extension), " = ") || span_contains(span_head(line, extension), ": "))
        return false;
    frame->file = span_head(line, extension + strlen(".py"));
    line = span_from(line, extension + strlen(".py:"));
    if (!span_take_count(&line, &frame->line) || !span_skip(&line, ":"))
        return false;
    *is_before = span_starts(line, " in ");
    return true;
}

/* The indented line that follows a place, unless it is the next place. */
static struct span statement_at(struct span rest)
{
    struct span line = NO_SPAN;
    struct frame next;
    span_split(&rest, '\n', &line);
    return span_starts(line, "  ") && !parse_python_place(line, &next) ? span_trim(line) : NO_SPAN;
}

static bool is_place_of(const struct frame *frame, const struct tg_test *test)
{
    const struct span file = span_of(test->file);
    return frame->line == test->extra->file_line &&
           (span_ends_span(frame->file, file) || span_ends_span(file, frame->file));
}

static bool is_pytest_error(struct span line)
{
    return span_is(line, "E") || span_starts(line, "E ");
}

/* Whether the line gives the test's own exception, and not another of its chain. */
static bool gives_reason(struct span line, const struct tg_test *test)
{
    if (is_pytest_error(line))
        line = span_trim_start(span_from(line, 1));
    const struct span message = span_of(test->extra->message);
    const size_t colon = span_find(line, 0, ": ");
    if (!message.length)
        return test->extra->exception && span_is(line, test->extra->exception);
    return span_equal(span_trim_end(line), message) ||
           (!span_starts(line, " ") && span_equal(span_trim(span_from(span_from(line, colon), 2)), message));
}

static bool starts_next_traceback(struct span line)
{
    static const char *const openings[] = {
        "Traceback (", "During handling of", "The above exception", "FAIL: ", "ERROR: ", "Stdout:", "Stderr:"};
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (span_starts(line, openings[i]))
            return true;
    return false;
}

/* pytest indents the message as it does the reason, and adds advice that says nothing of the failure. */
static void take_comparison(struct excerpt *excerpt, struct span reason, struct span rest)
{
    const bool is_pytest = is_pytest_error(reason);
    const size_t margin = is_pytest ? 1 + span_count_leading(span_from(reason, 1), " ") : 0;
    for (struct span line; span_split(&rest, '\n', &line);) {
        if (is_pytest ? !is_pytest_error(line) : starts_next_traceback(line))
            break;
        line = span_trim_end(span_from(line, margin));
        if (!span_trim(line).length || span_starts(span_trim(line), "Use -v to get"))
            continue;
        if (excerpt->comparison_count < MOST_COMPARISON_LINES)
            excerpt->comparison[excerpt->comparison_count] = line;
        excerpt->comparison_count++;
    }
}

struct excerpt excerpt_of(const struct tg_test *test)
{
    struct excerpt excerpt = {0};
    struct frame raising = {0};
    struct span marked = NO_SPAN; /* pytest's latest "> statement", whose place is still to come */
    const struct span behind = cause_behind_import(test);
    bool has_reason = false;
    struct span rest = span_of(test->extra->details);
    for (struct span line; (!has_reason || marked.length) && span_split(&rest, '\n', &line);) {
        struct frame frame = {0};
        bool is_before = true;
        if (span_starts(line, "> ") && !has_reason) {
            marked = span_trim(span_from(line, 1));
        } else if (parse_python_place(line, &frame) || parse_pytest_place(line, &frame, &is_before)) {
            frame.statement = is_before ? statement_at(rest) : marked;
            marked = NO_SPAN;
            raising = frame;
            if (is_place_of(&frame, test))
                excerpt.statement = frame.statement;
        } else if (!has_reason && (behind.length ? line.start == behind.start : gives_reason(line, test))) {
            has_reason = true;
            take_comparison(&excerpt, line, rest);
        }
    }
    /* That unittest's assert methods raise is no news. */
    if (has_reason && raising.line && !is_place_of(&raising, test) && !span_ends(raising.file, "unittest/case.py")) {
        excerpt.raised_file = raising.file;
        excerpt.raised_line = raising.line;
        excerpt.raising_statement = raising.statement;
    }
    return excerpt;
}
