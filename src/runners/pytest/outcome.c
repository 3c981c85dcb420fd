#include "runners/pytest/outcome.h"

#include "base/memory.h"

enum { LONGEST_MARKER = 24 };

static bool read_fraction(struct span text, struct marker *marker)
{
    size_t done = 0;
    size_t total = 100;
    text = span_trim(text);
    if (!span_take_count(&text, &done) || done > UINT32_MAX)
        return false;
    text = span_trim_start(text);
    if (span_skip(&text, "/")) {
        text = span_trim_start(text);
        if (!span_take_count(&text, &total) || text.length)
            return false;
    } else if (!span_is(text, "%")) {
        return false;
    }
    *marker = (struct marker){true, total ? done * 100 / total : 100, -1};
    return true;
}

/* "705.0us", "1.204s", "2m 3s", "1h 5m" */
static bool take_time(struct span *text, struct marker *marker)
{
    struct span rest = *text;
    double first = 0;
    size_t second = 0;
    if (!span_take_decimal(&rest, &first))
        return false;
    const bool has_point = span_contains(span_head(*text, text->length - rest.length), ".");
    double seconds = -1;
    if (has_point)
        seconds = span_skip(&rest, "us")   ? first / 1e6
                  : span_skip(&rest, "ms") ? first / 1e3
                  : span_skip(&rest, "s")  ? first
                                           : -1;
    else if (span_skip(&rest, "m "))
        seconds = span_take_count(&rest, &second) && span_skip(&rest, "s") ? first * 60 + (double)second : -1;
    else if (span_skip(&rest, "h "))
        seconds = span_take_count(&rest, &second) && span_skip(&rest, "m") ? first * 3600 + (double)second * 60 : -1;
    if (seconds < 0)
        return false;
    *marker = (struct marker){true, NOT_FOUND, seconds};
    *text = rest;
    return true;
}

struct marker marker_chop(struct span *text)
{
    struct marker marker = {false, NOT_FOUND, -1};
    const struct span line = span_trim_end(*text);
    const size_t least = line.length > LONGEST_MARKER ? line.length - LONGEST_MARKER : 0;
    const char last = span_last(line);
    if (last == ']') {
        const size_t open = span_find_last_byte(span_from(line, least), '[');
        const struct span before = span_head(line, least + open);
        if (open != NOT_FOUND && span_last(before) == ' ' &&
            read_fraction(span_from(span_head(line, line.length - 1), before.length + 1), &marker))
            *text = span_trim_end(before);
    }
    for (size_t at = least + 1; (last == 's' || last == 'm') && !marker.is_present && at < line.length; at++) {
        struct span rest = span_from(line, at);
        struct marker time = marker;
        if (line.start[at - 1] == ' ' && take_time(&rest, &time) && !rest.length) {
            marker = time;
            *text = span_trim_end(span_head(line, at));
        }
    }
    return marker;
}

struct marker marker_take(struct span *text)
{
    struct marker marker = {false, NOT_FOUND, -1};
    const size_t close = span_find_byte(span_head(*text, LONGEST_MARKER), ']');
    if (span_starts(*text, "[") && close != NOT_FOUND && read_fraction(span_from(span_head(*text, close), 1), &marker))
        *text = span_from(*text, close + 1);
    else
        take_time(text, &marker);
    *text = span_trim_start(*text);
    return marker;
}

/* A word stands before any that it starts with. */
static const struct status_word {
    const char *text;
    enum report_kind kind;
    enum tg_status status;
} words[] = {
    {"PASSED", REPORT_OF_TEST, TG_PASSED},
    {"SKIPPED", REPORT_OF_TEST, TG_SKIPPED},
    {"FAILED", REPORT_OF_TEST, TG_FAILED},
    {"ERROR", REPORT_OF_TEST, TG_ERRORED},
    {"XFAIL", REPORT_OF_TEST, TG_XFAILED},
    {"XPASS", REPORT_OF_TEST, TG_XPASSED},
    {"xfail", REPORT_OF_TEST, TG_XFAILED}, /* pytest 3 */
    /* The subtest's description follows straight after the word. The shorter ones are pytest-subtests'. */
    {"SUBPASSED", REPORT_OF_SUBTEST, TG_PASSED},
    {"SUBFAILED", REPORT_OF_SUBTEST, TG_FAILED},
    {"SUBSKIPPED", REPORT_OF_SUBTEST, TG_SKIPPED},
    {"SUBXFAIL", REPORT_OF_SUBTEST, TG_XFAILED},
    {"SUBXPASS", REPORT_OF_SUBTEST, TG_XPASSED},
    {"SUBPASS", REPORT_OF_SUBTEST, TG_PASSED},
    {"SUBFAIL", REPORT_OF_SUBTEST, TG_FAILED},
    {"SUBSKIP", REPORT_OF_SUBTEST, TG_SKIPPED},
    /* pytest-rerunfailures, pytest-retry, and PyTorch's conftest, which prints the whole tuple. */
    {"RERUN", REPORT_OF_RETRY, TG_FAILED},
    {"RETRY", REPORT_OF_RETRY, TG_FAILED},
    {"('RERUN', {'yellow': True})", REPORT_OF_RETRY, TG_FAILED},
};

bool outcome_take_word(struct span text, struct outcome *outcome)
{
    for (size_t i = 0; text.length && i < COUNT_OF(words); i++) {
        if (text.start[0] != words[i].text[0] || !span_skip(&text, words[i].text))
            continue;
        *outcome = (struct outcome){.kind = words[i].kind, .status = words[i].status, .duration = -1};
        struct span rest = text;
        double seconds = 0;
        if (span_skip(&rest, " [") && span_take_decimal(&rest, &seconds) && span_skip(&rest, "s]")) {
            outcome->duration = seconds;
            text = rest;
        }
        outcome->after = text;
        return (words[i].text[0] != 'x' && !span_is(span_of(words[i].text), "RETRY")) || !text.length ||
               text.start[0] == ' ';
    }
    return false;
}

bool outcome_find_word(struct span text, struct outcome *outcome)
{
    for (struct span word; span_split(&text, ' ', &word);)
        if (outcome_take_word(word, outcome) && !is_word(span_at(outcome->after, 0)))
            return true;
    return false;
}

static bool is_balanced(struct span text)
{
    ptrdiff_t depth = 0;
    for (size_t i = span_find_byte(text, '('); i < text.length; i++)
        depth += (text.start[i] == '(') - (text.start[i] == ')');
    return depth <= 0;
}

/* What follows "[message] (i=0, j=1)", or either half of that. */
static struct span after_description(struct span text)
{
    for (size_t at = 1; (at = span_find(text, at, " (")) != NOT_FOUND; at++) {
        size_t end = at + 2;
        while (is_word(span_at(text, end)))
            end++;
        if (span_starts_among(span_from(text, at - 1), "])") && span_at(text, end) != '=')
            return span_from(text, at);
    }
    return NO_SPAN;
}

bool outcome_take_tail(struct outcome *outcome)
{
    struct span rest = span_trim_end(outcome->after);
    const bool has_reason =
        outcome->status != TG_PASSED && outcome->status != TG_FAILED && outcome->status != TG_ERRORED;
    if (outcome->kind == REPORT_OF_SUBTEST && span_starts_among(rest, "[("))
        rest = has_reason ? after_description(rest) : NO_SPAN;
    if (has_reason && span_skip(&rest, " (")) {
        outcome->reason_goes_on = span_last(rest) != ')' || !is_balanced(span_head(rest, rest.length - 1));
        outcome->reason = rest;
        rest = NO_SPAN;
    }
    if (!rest.length)
        outcome->after = NO_SPAN;
    return !rest.length;
}

bool outcome_is_alone(struct span text)
{
    struct outcome outcome;
    return outcome_take_word(text, &outcome) && outcome_take_tail(&outcome);
}

bool outcome_take_described_word(struct span text, struct outcome *outcome)
{
    if (!span_starts_among(text, "[("))
        return false;
    for (size_t at = 0; (at = span_find(text, at, " SUB")) != NOT_FOUND; at++)
        if (span_starts_among(span_from(text, at - 1), "])") && outcome_take_word(span_from(text, at + 1), outcome))
            return true;
    return false;
}

static enum word_place place_at_start(const struct outcome *outcome)
{
    const char next = span_at(outcome->after, 0);
    /* A line of logging: "ERROR:root:why", "ERROR    root:a.py:3 why". */
    if (outcome->status == TG_ERRORED && (next == ':' || next == ' '))
        return WORD_NONE;
    return next == ' ' || next == ':' ? WORD_FIRST : WORD_AT_START;
}

struct outcome outcome_read(struct span text)
{
    struct outcome best = {.duration = -1};
    struct outcome found;
    if (outcome_take_described_word(text, &found)) {
        found.place = outcome_take_tail(&found) ? WORD_ALONE : WORD_AT_START;
        return found;
    }
    for (size_t at = 0; at < text.length && best.place < WORD_AT_START; at++) {
        if ((text.start[at] < 'E' || text.start[at] > 'X') && at)
            continue;
        if (!outcome_take_word(span_from(text, at), &found))
            continue;
        if (outcome_is_alone(found.after))
            continue;
        if (outcome_take_tail(&found))
            found.place = at ? WORD_AT_END : WORD_ALONE;
        else if (place_at_start(&found) == WORD_AT_START)
            found.place = at ? WORD_WITHIN : WORD_AT_START;
        else
            found.place = at ? WORD_NONE : place_at_start(&found);
        if (found.place > best.place)
            best = found;
    }
    return best;
}
