#include "runners/pytest/dots.h"

#include "runners/crash.h"
#include "runners/pytest/outcome.h"

/* The first six are in the order of enum tg_status. The rest are for reruns and subtests. */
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

bool pytest_dots_are_letters(struct span text)
{
    return text.length && span_count_leading(text, LETTERS) == text.length;
}

size_t pytest_dots_percent(struct span text)
{
    if (span_last(span_trim_end(text)) != ']')
        return NOT_FOUND;
    const size_t percent = marker_chop(&text).percent;
    if (percent == NOT_FOUND)
        return NOT_FOUND;
    const struct span file = take_file(&text);
    const bool is_dots =
        (!file.length || (span_ends(file, ".py") && !span_contains(file, " "))) && pytest_dots_are_letters(text);
    return is_dots ? percent : NOT_FOUND;
}

static struct counts count_letters(struct span letters)
{
    struct counts counts = {0};
    for (size_t i = 0; i < letters.length; i++) {
        const size_t status = span_find_byte(span_of(LETTERS), letters.start[i]);
        if (status <= TG_XPASSED)
            counts.statuses[status]++;
    }
    return counts;
}

/* Under -s any output can follow the file's name, and a crash can follow the dots. */
static void read_mixed(struct pytest *parser, struct event_sink *sink, struct span file, struct span rest)
{
    const struct span cause = crash_cause(rest);
    const struct span letters = span_head(rest, cause.length ? (size_t)(cause.start - rest.start) : 0);
    const struct counts counts =
        count_letters(span_count_leading(letters, LETTERS) == letters.length ? letters : NO_SPAN);
    if (file.length)
        parser->progress = PROGRESS_DOTS;
    if (parser->progress == PROGRESS_DOTS && (file.length || letters.length))
        EMIT(sink, EVENT_DOTS, CONFIDENCE_FIRST_WORD, .traits = TRAIT_MIXED, .rule = RULE("pytest.dots-amid-output"),
             .text = file, .counts = &counts);
    if (cause.length && !(sink->view.traits & TRAIT_PARALLEL) && (parser->dots || file.length))
        parser->dots = DOTS_CRASHED;
    else if (file.length || (parser->dots == DOTS_MID_LINE && rest.length))
        parser->dots = DOTS_AFTER_MARKER;
}

void pytest_dots_read(struct pytest *parser, struct event_sink *sink, struct span text)
{
    struct span letters = span_trim_end(text);
    const struct marker marker = marker_chop(&letters);
    const struct span file = take_file(&letters);
    const bool is_under_way = parser->progress == PROGRESS_DOTS;
    /* The line must come where the runner's would. */
    const bool may_name_file = marker.is_present || parser->has_collected;
    const bool is_clean = span_count_leading(letters, LETTERS) == letters.length && text.length &&
                          (marker.is_present || (span_ends(file, ".py") && (may_name_file || is_under_way)) ||
                           (is_under_way && !file.length));
    parser->failure_shown = span_last(letters) == 'F' ? TG_FAILED : span_last(letters) == 'E' ? TG_ERRORED : TG_PASSED;
    if (span_ends(file, ".py") && (is_clean || may_name_file))
        buffer_set(&parser->dots_file, file);
    if (!is_clean) {
        const bool is_preamble = !is_under_way && !span_count_leading(text, LETTERS);
        const bool names_file = may_name_file && span_ends(file, ".py") && !span_contains(file, " ");
        read_mixed(parser, sink, names_file ? file : NO_SPAN, letters);
        EMIT(sink, EVENT_OUTPUT, .traits = marker.is_present || (!is_preamble && text.length) ? TRAIT_MIXED : 0,
             .text = text);
        return;
    }
    parser->progress = PROGRESS_DOTS;
    if (file.length || parser->dots)
        parser->dots = file.length && !marker.is_present && letters.length ? DOTS_MID_LINE : DOTS_AFTER_MARKER;
    parser->percent = marker.is_present ? marker.percent : parser->percent;
    const struct counts counts = count_letters(letters);
    /* Letters alone may as well be a later run of unittest's. */
    EMIT(sink, EVENT_DOTS, marker.is_present || file.length ? CONFIDENCE_CERTAIN : CONFIDENCE_FIRST_WORD,
         .traits = marker.is_present ? TRAIT_MARKED : 0, .rule = RULE("pytest.dots"), .text = file, .counts = &counts,
         .percent = marker.percent);
}

static const char collected_pattern[] = "^(?:collecting \\.\\.\\. )?collected (?<items>\\d++) items?"
                                        "(?: / (?<errors>\\d++) errors?)?(?: / (?<deselected>\\d++) deselected)?"
                                        "(?: / (?<skipped>\\d++) skipped)?";

static size_t count_in(const struct pattern *match, const char *group)
{
    struct span digits = pattern_group(match, group);
    size_t count = 0;
    span_take_count(&digits, &count);
    return count;
}

bool pytest_preamble_read(struct pytest *parser, struct event_sink *sink, struct span text)
{
    if (span_skip(&text, "rootdir: "))
        return EMIT(sink, EVENT_ROOT, .rule = RULE("pytest.rootdir"),
                    .text = span_head(text, span_find(text, 0, ", ")));
    const struct pattern *match =
        span_starts(text, "collect") ? patterns_match(sink->patterns, collected_pattern, text) : NULL;
    if (!match)
        return false;
    const struct counts counts = {
        count_in(match, "items") - count_in(match, "deselected"),
        .statuses = {[TG_ERRORED] = count_in(match, "errors"), [TG_SKIPPED] = count_in(match, "skipped")}};
    parser->has_collected = true;
    return EMIT(sink, EVENT_COLLECTED, .rule = RULE("pytest.collected"), .counts = &counts);
}
