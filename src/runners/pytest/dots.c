#include "runners/pytest/dots.h"

/* The first six are in the order of enum tg_status. The rest are for reruns and subtests. */
#define LETTERS ".FEsxXRuyY,-"

/* Before its last line, pytest fills the width of the terminal. Another program's progress bar does not. */
enum { NARROWEST = 30 };

/* Takes "tests/test_a.py " off the start. */
static struct span take_file(struct span *text)
{
    const size_t python = span_find(*text, 0, ".py ");
    const struct span file =
        span_head(*text, python == NOT_FOUND ? span_find_byte(*text, ' ') : python + strlen(".py"));
    const size_t dot = span_find_last_byte(file, '.');
    if (dot == NOT_FOUND || !is_letter(span_at(file, dot + 1)) || span_count_leading(file, LETTERS) == file.length ||
        span_contains(file, ":") || span_at(file, 0) == ' ')
        return NO_SPAN;
    *text = span_from(*text, file.length + 1);
    return file;
}

struct dots_line dots_line_read(struct span text)
{
    struct dots_line line = {.letters = span_trim_end(text)};
    line.marker = marker_chop(&line.letters);
    line.file = take_file(&line.letters);
    line.is_clean = span_count_leading(line.letters, LETTERS) == line.letters.length;
    return line;
}

size_t dots_line_count(const struct dots_line *line, size_t statuses[STATUS_COUNT])
{
    size_t count = 0;
    for (size_t i = 0; line->is_clean && i < line->letters.length; i++) {
        const size_t status = span_find_byte(span_of(LETTERS), line->letters.start[i]);
        if (status <= TG_XPASSED)
            statuses[status]++;
        count += status <= TG_XPASSED;
    }
    return count;
}

size_t dots_line_start(struct span text)
{
    struct span before = text;
    const struct marker marker = marker_chop(&before);
    if (marker.percent == NOT_FOUND)
        return NOT_FOUND;
    const size_t end = before.length;
    while (before.length && strchr(LETTERS, span_last(before)))
        before.length--;
    const bool has_letters = before.length < end && (!before.length || span_last(before) == ' ');
    if (has_letters && span_chop(&before, ".py "))
        return span_find_last_byte(before, ' ') + 1;
    const size_t width = span_trim_end(text).length - before.length;
    return (has_letters && (marker.percent == 100 || width >= NARROWEST || span_contains(text, "F"))) ||
                   (!end && width >= NARROWEST)
               ? before.length
               : NOT_FOUND;
}
