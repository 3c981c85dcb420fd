#include "runners/unittest/result.h"

#include "base/memory.h"
#include "runners/unittest/dialects/dialects.h"

static const struct word {
    struct span text;
    enum tg_status status;
} words[] = {
    {{"ok", 2}, TG_PASSED},
    {{"FAIL", 4}, TG_FAILED},
    {{"ERROR", 5}, TG_ERRORED},
    {{"expected failure", 16}, TG_XFAILED},
    {{"unexpected success", 18}, TG_XPASSED},
};

bool result_chop_duration(struct span *text, double *seconds)
{
    if (!span_ends(*text, "s)"))
        return false;
    size_t start = text->length - 2;
    while (start && (is_digit(text->start[start - 1]) || text->start[start - 1] == '.'))
        start--;
    struct span lead = span_head(*text, start);
    struct span number = span_from(*text, start);
    if (!span_chop(&lead, "(") || !span_take_decimal(&number, seconds) || !span_is(number, "s)"))
        return false;
    *text = span_trim_end(lead);
    return true;
}

/* unittest's "skipped 'why'", anywhere in the line. */
static bool find_quoted_skip(struct span text, struct result *result)
{
    const char quote = span_last(text);
    if (quote != '\'' && quote != '"')
        return false;
    for (size_t at = 0; (at = span_find(text, at, "skipped ")) != NOT_FOUND; at++) {
        struct span reason = span_from(text, at + strlen("skipped "));
        span_skip(&reason, "u");
        if (reason.length >= 2 && reason.start[0] == quote) {
            result->before = span_head(text, at);
            result->reason = span_from(span_head(reason, reason.length - 1), 1);
            result->reason_is_quoted = true;
            return true;
        }
    }
    return false;
}

static const struct word *word_at_end(struct span text)
{
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_last(text) == span_last(words[i].text) && span_ends_span(text, words[i].text))
            return &words[i];
    return NULL;
}

/* Another thread can write between "ok" and its line break. But "token" is no sign of that. The search is for the
 * rarer letter. */
static bool has_ok_within(struct span text)
{
    for (size_t k = 2; (k = span_find(text, k, "k")) != NOT_FOUND; k++) {
        const char next = span_at(text, k + 1);
        if (text.start[k - 1] == 'o' && (!is_word(text.start[k - 2]) || !(next == '_' || (next >= 'a' && next <= 'z'))))
            return true;
    }
    return false;
}

struct result result_read(struct span text)
{
    struct result result = {.status = TG_SKIPPED, .before = NO_SPAN, .reason = NO_SPAN, .duration = -1};
    text = span_trim_end(text);
    result_chop_duration(&text, &result.duration);
    const struct word *word = word_at_end(text);
    struct result other = result;
    /* A reason can end in a word too. */
    if ((!word || word->text.length < text.length) &&
        (find_quoted_skip(text, &other) || nose_read_result(text, &other) || xmlrunner_read_result(text, &other)) &&
        !(word && other.before.length)) {
        result = other;
        result.may_be_pass = word && word->status == TG_PASSED;
    } else if (word) {
        result.status = word->status;
        result.before = span_head(text, text.length - word->text.length);
    } else {
        result.status = TG_PASSED;
        result.duration = -1;
        result.place = span_starts(text, "ok") ? RESULT_AT_START : has_ok_within(text) ? RESULT_WITHIN : RESULT_NONE;
        return result;
    }
    result.place = result.before.length ? RESULT_AT_END : RESULT_ALONE;
    return result;
}

void result_add_reason(struct buffer *out, const struct result *result)
{
    struct span rest = result->reason;
    while (rest.length) {
        const size_t plain = result->reason_is_quoted ? span_find_byte(rest, '\\') : NOT_FOUND;
        buffer_add(out, span_head(rest, plain));
        rest = span_from(rest, plain);
        const char escaped = span_at(rest, 1);
        if (escaped == 'n' || escaped == 'r' || escaped == 't')
            buffer_add_byte(out, ' ');
        else if (escaped == '\\' || escaped == '\'')
            buffer_add_byte(out, escaped);
        else
            buffer_add(out, span_head(rest, 2));
        rest = span_from(rest, 2);
    }
}
