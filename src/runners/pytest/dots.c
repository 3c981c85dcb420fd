#include "runners/pytest/dots.h"

#define LETTERS ".FEsxXRuyY,-"

/* Takes "tests/test_a.py " off the start. */
static struct span take_file(struct span *text)
{
    const size_t python = span_find(*text, 0, ".py ");
    const struct span file = span_head(*text, python == NOT_FOUND ? span_find_byte(*text, ' ') : python + 3);
    const size_t dot = span_find_last_byte(file, '.');
    if (dot == NOT_FOUND || !is_letter(span_at(file, dot + 1)) || span_count_leading(file, LETTERS) == file.length ||
        span_contains(file, ":") || span_at(file, 0) == ' ')
        return NO_SPAN;
    *text = span_from(*text, file.length + 1);
    return file;
}

bool dots_recognise(struct span text, size_t *percent)
{
    if (span_last(span_trim_end(text)) != ']')
        return false;
    *percent = marker_chop(&text).percent;
    if (*percent == NOT_FOUND)
        return false;
    const struct span file = take_file(&text);
    return (!file.length || (span_ends(file, ".py") && !span_contains(file, " "))) && text.length &&
           span_count_leading(text, LETTERS) == text.length;
}

bool dots_read(struct session *session, struct span text)
{
    struct span letters = span_trim_end(text);
    const struct marker marker = marker_chop(&letters);
    const struct span file = take_file(&letters);
    const bool is_clean =
        span_count_leading(letters, LETTERS) == letters.length && text.length &&
        (marker.is_present || span_ends(file, ".py") || (session->style == STYLE_DOTS && !file.length));
    /* Under -s any output can follow the file's name, so the line must come where the runner's would. */
    const bool names_file = is_clean ? file.length : span_ends(file, ".py") && !span_contains(file, " ");
    if (names_file && (marker.is_present || session->selected != NOT_FOUND)) {
        session->file_count += !session->file || !span_is(file, session->file);
        session->file = arena_text(session->gleaning->arena, file);
        session->style = STYLE_DOTS;
    }
    if (!is_clean || (!marker.is_present && session->style != STYLE_DOTS)) {
        session->is_mid_line &= !names_file && span_trim(text).length == 0;
        const bool is_preamble = session->style != STYLE_DOTS && !span_count_leading(text, LETTERS);
        session->dots_are_clean &= is_preamble || !text.length || span_starts(text, "scheduling ");
        session->dots_are_clean &= !marker.is_present;
        return false;
    }
    session->style = STYLE_DOTS;
    session->is_mid_line = file.length && !marker.is_present && letters.length;
    session->percent = marker.is_present ? marker.percent : session->percent;
    for (size_t i = 0; i < letters.length; i++)
        session->dots += letters.start[i] == '.';
    /* Letters alone may as well be a later run of unittest's. */
    const bool is_certain = marker.is_present || file.length;
    session->dots_show_failure |= is_certain && (span_contains(letters, "F") || span_contains(letters, "E"));
    return is_certain;
}

static const char collected_pattern[] = "^(?:collecting \\.\\.\\. )?collected (?<items>\\d++) items?"
                                        "(?: / (?<errors>\\d++) errors?)?(?: / (?<deselected>\\d++) deselected)?"
                                        "(?: / (?<skipped>\\d++) skipped)?";
static const char workers_pattern[] = "^(?:\\d++ workers? \\[(?=\\d++ item)|gw0 \\[)(?<items>\\d++)";

static size_t count_in(const struct pattern *match, const char *group)
{
    struct span digits = pattern_group(match, group);
    size_t count = 0;
    span_take_count(&digits, &count);
    return count;
}

bool dots_is_workers_start(struct span text)
{
    return span_is(span_trim_end(text), "bringing up nodes...");
}

void preamble_read(struct session *session, struct span text)
{
    struct gleaning *gleaning = session->gleaning;
    const struct pattern *match = NULL;
    if (span_skip(&text, "rootdir: ")) {
        session->root = arena_text(gleaning->arena, span_head(text, span_find(text, 0, ", ")));
    } else if (span_starts(text, "scheduling tests via ") || dots_is_workers_start(text)) {
        session->is_distributed = true;
    } else if (span_starts(text, "collect") && (match = gleaning_match(gleaning, collected_pattern, text))) {
        session->selected = count_in(match, "items") - count_in(match, "deselected");
        session->collection_skips = count_in(match, "skipped");
        session->collection_errors = count_in(match, "errors");
    } else if ((span_starts(text, "gw0 [") || span_last(span_trim_end(text)) == ']') &&
               (match = gleaning_match(gleaning, workers_pattern, text))) {
        session->selected = count_in(match, "items");
        session->is_distributed = true;
    }
}
