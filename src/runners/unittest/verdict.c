#include "runners/unittest/verdict.h"

#include "base/memory.h"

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

bool verdict_chop_duration(struct span *text, double *seconds)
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
static bool find_quoted_skip(struct span text, struct verdict *verdict)
{
    const char quote = span_last(text);
    if (quote != '\'' && quote != '"')
        return false;
    for (size_t at = 0; (at = span_find(text, at, "skipped ")) != NOT_FOUND; at++) {
        struct span reason = span_from(text, at + strlen("skipped "));
        span_skip(&reason, "u");
        if (reason.length >= 2 && reason.start[0] == quote) {
            verdict->before = span_head(text, at);
            verdict->reason = span_from(span_head(reason, reason.length - 1), 1);
            verdict->reason_is_quoted = true;
            return true;
        }
    }
    return false;
}

/* nose's "SKIP: why" and nose2's "skipped why"; xmlrunner's "skip" and PyTorch's "skip: why". Only a duration makes
 * these safe to look for after other text. */
static bool find_plain_skip(struct span text, struct verdict *verdict)
{
    const size_t at = verdict->has_duration ? span_find(text, 0, "skip") : 0;
    struct span rest = span_from(text, at);
    const bool has_word = span_skip(&rest, "skipped") || span_skip(&rest, "skip") || span_skip(&rest, "SKIP");
    const bool has_reason = span_skip(&rest, ":") || span_starts(span_from(text, at), "skipped ");
    if (has_word && (!rest.length || (has_reason && rest.start[0] == ' '))) {
        verdict->before = span_head(text, at);
        verdict->reason = span_trim_start(rest);
        return true;
    }
    if (!verdict->has_duration || !span_chop(&text, "skip"))
        return false;
    verdict->before = text;
    return true;
}

static const struct word *word_at_end(struct span text)
{
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_last(text) == span_last(words[i].text) && span_ends_span(text, words[i].text))
            return &words[i];
    return NULL;
}

struct verdict verdict_read(struct span text)
{
    struct verdict verdict = {.status = TG_SKIPPED, .before = NO_SPAN, .reason = NO_SPAN};
    text = span_trim_end(text);
    verdict.has_duration = verdict_chop_duration(&text, &verdict.duration);
    const struct word *word = word_at_end(text);
    const bool is_skip = (!word || word->text.length < text.length) &&
                         (find_quoted_skip(text, &verdict) || find_plain_skip(text, &verdict)) &&
                         !(word && verdict.before.length);
    if (!is_skip && word) {
        verdict.status = word->status;
        verdict.before = span_head(text, text.length - word->text.length);
        verdict.reason = NO_SPAN;
    }
    if (is_skip || word) {
        verdict.fit = verdict.before.length ? FIT_END : FIT_WHOLE;
    } else if (span_starts(text, "KNOWNFAIL") || (verdict.has_duration && span_is(text, "OK"))) {
        /* NumPy's nose plugin, and xmlrunner before version 2. */
        verdict.fit = FIT_WHOLE;
        verdict.status = span_is(text, "OK") ? TG_PASSED : TG_XFAILED;
    } else if (span_starts(text, "ok")) {
        verdict.fit = FIT_START;
        verdict.status = TG_PASSED;
    }
    return verdict;
}

void verdict_add_reason(struct buffer *out, const struct verdict *verdict)
{
    struct span rest = verdict->reason;
    while (rest.length) {
        const size_t plain = verdict->reason_is_quoted ? span_find_byte(rest, '\\') : NOT_FOUND;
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
