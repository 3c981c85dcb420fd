#include "runners/unittest/dots.h"

#include "runners/crash.h"

/* In the order of enum tg_status. nose writes a skip as "S". */
static const char letters[] = ".FEsxuS";

static void add_letters(struct span dots, struct counts *counts)
{
    for (size_t i = 0; i < dots.length; i++)
        counts->statuses[dots.start[i] == 'S' ? TG_SKIPPED : strchr(letters, dots.start[i]) - letters]++;
    counts->tests += dots.length;
}

bool unittest_dots_read(struct event_sink *sink, const struct line *line)
{
    const struct span text = span_trim_end(line->text);
    const struct span dots = span_head(text, span_count_leading(text, letters));
    const struct span rest = span_from(text, dots.length);
    if (!dots.length || (rest.length && (dots.length < 2 || !span_equal(crash_cause(rest), rest))))
        return false;
    struct counts counts = {0};
    add_letters(dots, &counts);
    return EMIT(sink, EVENT_DOTS, CONFIDENCE_FIRST_WORD, .traits = line->unfinished ? TRAIT_CUT : 0,
                .rule = RULE("unittest.dots"), .output = rest, .counts = &counts);
}

bool unittest_dots_count_leading(struct span text, struct counts *counts)
{
    if (!span_starts_among(text, ".FEsx"))
        return false;
    struct span dots = span_head(text, span_count_leading(text, letters));
    /* The last letters may begin a word, and the last dots a path. */
    const char next = span_at(text, dots.length);
    while (next >= 'a' && next <= 'z' && is_letter(span_last(dots)) &&
           !span_starts_among(span_from(text, dots.length), "FES"))
        dots.length--;
    if (span_find_byte(dots, '.') == NOT_FOUND ||
        (next && span_count_leading(dots, ".") == dots.length && !crash_cause(text).length))
        return false;
    add_letters(dots, counts);
    return true;
}
