#include "analysis/traceback_text.h"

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

bool is_error_line(struct span line)
{
    return span_is(line, "E") || span_starts(line, "E ");
}

struct span without_error_mark(struct span line)
{
    return is_error_line(line) ? span_trim_start(span_from(line, 1)) : line;
}

static struct span without_margin(const struct traceback_text *text, struct span line)
{
    struct span inner = span_trim_start(line);
    return text->has_group && (span_skip(&inner, "| ") || (span_skip(&inner, "|") && !inner.length)) ? inner : line;
}

/* The indented line that follows a place, unless it is the next place. */
static struct span next_statement(const struct traceback_text *text)
{
    const struct span line = without_margin(text, span_head(text->rest, span_find_byte(text->rest, '\n')));
    struct frame next;
    return span_starts(line, "  ") && !parse_python_place(line, &next) ? span_trim(line) : NO_SPAN;
}

static enum traceback_line_kind kind_of(struct traceback_text *text, struct traceback_line *line)
{
    const struct span content = line->text;
    const struct span trimmed = span_trim_start(content);
    bool is_before = true;
    if (span_starts(content, "During handling of the above") || span_starts(content, "The above exception was"))
        return TRACEBACK_CHAIN;
    if (text->has_group && (span_starts(trimmed, "+-+-------") || span_starts(trimmed, "+---------")))
        return TRACEBACK_MEMBER;
    if (span_starts(content, "FAIL: ") || span_starts(content, "ERROR: "))
        return TRACEBACK_HEADING;
    if (is_error_line(content))
        return text->follows_error_line ? TRACEBACK_TEXT : TRACEBACK_EXCEPTION;
    if (parse_python_place(content, &line->frame) || parse_pytest_place(content, &line->frame, &is_before)) {
        line->frame.statement = is_before ? next_statement(text) : text->marked;
        text->marked = NO_SPAN;
        text->awaits_exception = trimmed.length < content.length;
        return TRACEBACK_FRAME;
    }
    if (span_starts(content, "> "))
        text->marked = span_trim(span_from(content, 1));
    /* An exception that was never raised has no frames. pytest starts with "name = value". */
    const struct span word = span_head(content, span_find_byte(content, ' '));
    const bool names_one = is_word(span_at(word, 0)) && (span_last(word) == ':' || word.length == content.length);
    return text->awaits_exception && names_one ? TRACEBACK_EXCEPTION : TRACEBACK_TEXT;
}

struct traceback_text traceback_text_open(const char *details)
{
    const struct span all = span_of(details);
    return (struct traceback_text){
        .rest = all, .has_group = span_contains(all, "+-+-------"), .awaits_exception = true};
}

bool traceback_text_next(struct traceback_text *text, struct traceback_line *line)
{
    *line = (struct traceback_line){0};
    if (!span_split(&text->rest, '\n', &line->text))
        return false;
    line->text = without_margin(text, line->text);
    line->kind = kind_of(text, line);
    text->follows_error_line = is_error_line(line->text);
    if (line->kind != TRACEBACK_TEXT && line->kind != TRACEBACK_FRAME)
        text->awaits_exception = line->kind != TRACEBACK_EXCEPTION;
    return true;
}
